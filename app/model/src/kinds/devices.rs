//! The four kinds of dynamic resource allocation.

use super::{Action, ColumnSpec, Kind, Panel, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::features::devices;
use crate::features::devices::slice::NodeAccess;
use crate::features::devices::{claim, details};
use crate::kube::dra;
use crate::kube::resources::NODES;
use crate::kube::views::{DeviceClaim, DeviceClass, NonEmpty, ResourceClaim, ResourceClaimTemplate, ResourceSlice};
use crate::list::row::{Cell, Summary};

/// A spec cannot be changed, so it is duplicated instead.
const ACTIONS: &[Action] = &[Action::Edit, Action::Duplicate, Action::Yaml, Action::Delete];

const REQUESTS: ColumnSpec = ColumnSpec::new("requests", "Requests", "请求数");
const CLASS_NAMES: ColumnSpec = ColumnSpec::new("classes", "Device classes", "设备类");
const DEVICES: ColumnSpec = ColumnSpec::new("devices", "Devices", "设备");
const NODE: ColumnSpec = ColumnSpec::new("node", "Node", "节点");

pub const CLAIMS: Kind = Kind {
    resource: dra::CLAIMS,
    title: Label("ResourceClaims", "资源声明"),
    navigation: Some(NavigationGroup::Devices),
    table: Some(Table {
        columns: &[ColumnSpec::new("state", "State", "状态"), REQUESTS, CLASS_NAMES, DEVICES, NODE],
        summarize: |claim| summarize_claim(ResourceClaim::of(claim)),
    }),
    row_actions: ACTIONS,
    detail_actions: ACTIONS,
    panels: &[Panel::Sections],
    ..Kind::GENERIC
};

pub const TEMPLATES: Kind = Kind {
    resource: dra::TEMPLATES,
    title: Label("ResourceClaimTemplates", "资源声明模板"),
    navigation: Some(NavigationGroup::Devices),
    table: Some(Table {
        columns: &[REQUESTS, CLASS_NAMES],
        summarize: |template| summarize_template(ResourceClaimTemplate::of(template)),
    }),
    row_actions: ACTIONS,
    detail_actions: ACTIONS,
    delete_warning: Some(Label(
        "Claims that were made from it stay. New pods that name it cannot start.",
        "已由它生成的声明会保留，但引用它的新容器组将无法启动。",
    )),
    ..Kind::GENERIC
};

pub const SLICES: Kind = Kind {
    resource: dra::SLICES,
    title: Label("ResourceSlices", "资源切片"),
    cluster_scoped: true,
    navigation: Some(NavigationGroup::Devices),
    table: Some(Table {
        columns: &[
            ColumnSpec::new("driver", "Driver", "驱动"),
            ColumnSpec::new("pool", "Pool", "设备池"),
            NODE,
            DEVICES,
        ],
        summarize: |slice| summarize_slice(ResourceSlice::of(slice)),
    }),
    row_actions: &[Action::Yaml, Action::Delete],
    detail_actions: &[Action::Yaml, Action::Delete],
    view_only: Some(Label(
        "ResourceSlices belong to their driver, which would undo any change.",
        "资源切片由驱动维护，任何修改都会被驱动还原。",
    )),
    delete_warning: Some(Label(
        "Its driver will recreate it. Until then, its devices cannot be allocated.",
        "驱动会重新创建它。在此之前，其中的设备无法被分配。",
    )),
    ..Kind::GENERIC
};

pub const CLASSES: Kind = Kind {
    resource: dra::CLASSES,
    title: Label("DeviceClasses", "设备类"),
    cluster_scoped: true,
    navigation: Some(NavigationGroup::Devices),
    table: Some(Table {
        columns: &[ColumnSpec::new("selectors", "Selectors", "选择器")],
        summarize: |class| summarize_class(DeviceClass::of(class)),
    }),
    delete_warning: Some(Label(
        "Allocated claims keep their devices. No other claim that names this class can be allocated.",
        "已分配的声明会保留其设备，其他引用此设备类的声明将无法分配。",
    )),
    ..Kind::GENERIC
};

fn summarize_claim(object: ResourceClaim) -> Summary {
    let mut cells = request_cells(object.spec().devices());
    cells.insert(0, claim::state_cell(object));
    cells.push(Cell::list(object.status().allocation().devices().results().iter().map(|result| result.device())));
    cells.push(Cell::link(claim::node(object).unwrap_or_default(), NODES));
    Summary { health: claim::health(object), cells, node: claim::node(object).map(str::to_owned), owner: None }
}

fn summarize_template(object: ResourceClaimTemplate) -> Summary {
    Summary { cells: request_cells(object.spec().spec().devices()), ..Summary::default() }
}

fn request_cells(devices: DeviceClaim) -> Vec<Cell> {
    let (requests, mut classes) = (devices.requests(), Vec::new());
    for request in requests {
        let alternatives =
            [*request, request.exactly()].into_iter().chain(request.first_available().iter().map(|one| *one));
        for class in alternatives.filter_map(|requested| requested.device_class_name().non_empty()) {
            if !classes.contains(&class) {
                classes.push(class);
            }
        }
    }
    vec![Cell::Number(requests.len() as i64), Cell::list(classes.into_iter())]
}

fn summarize_slice(object: ResourceSlice) -> Summary {
    let spec = object.spec();
    let cells = vec![
        Cell::text(spec.driver()),
        Cell::text(spec.pool().name()),
        details::reach(&NodeAccess::of(*spec)),
        Cell::Number(spec.devices().len() as i64),
    ];
    Summary { cells, node: spec.node_name().non_empty().map(str::to_owned), ..Summary::default() }
}

fn summarize_class(object: DeviceClass) -> Summary {
    Summary {
        cells: vec![Cell::text(&devices::expressions(object.spec().selectors()).join("; "))],
        ..Summary::default()
    }
}
