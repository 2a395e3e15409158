use super::{Action, ColumnSpec, Kind, Panel, Table, replicas};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::gates;
use crate::kube::health::Health;
use crate::kube::pod::{PodStatus, Readiness};
use crate::kube::resources::{NODES, PODS};
use crate::kube::views::{NonEmpty, Pod};
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: PODS,
    title: Label("Pods", "容器组"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(Pod::of(object)) }),
    row_actions: &[Action::Containers, Action::Edit, Action::Yaml, Action::Delete],
    batch_actions: &[Action::Evict, Action::Delete],
    detail_actions: &[
        Action::RemoveGates,
        Action::Containers,
        Action::Evict,
        Action::Edit,
        Action::Yaml,
        Action::Delete,
    ],
    panels: &[Panel::Containers, Panel::Ports, Panel::Usage, Panel::Sections],
    ..Kind::GENERIC
};

/// Pods as "Pod scheduling readiness" lists them.
pub const GATED: Kind = Kind {
    row_actions: &[Action::RemoveGates, Action::Edit, Action::Yaml, Action::Delete],
    batch_actions: &[Action::RemoveGates],
    ..KIND
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("ready", "Ready", "就绪"),
    ColumnSpec::new("restarts", "Restarts", "重启次数"),
    ColumnSpec::new("ip", "Pod IP", "容器组 IP"),
    ColumnSpec::new("node", "Node", "节点"),
    ColumnSpec::new("node-ip", "Node IP", "节点 IP").hidden(),
    ColumnSpec::new(gates::COLUMN, "Gates", "调度门").hidden(),
    replicas::IMAGES.hidden(),
    ColumnSpec::new(Readiness::COLUMN, "Readiness", "就绪状态").hidden().unsearched(),
];

fn summarize(pod: Pod) -> Summary {
    let status = PodStatus::of(pod);
    let node = pod.spec().node_name().non_empty();
    let restarted = status.restarts > 0 && !status.last_restart.is_empty();
    let cells = vec![
        Cell::Status(status.health, status.reason.as_str().into()),
        Cell::ratio(Health::Neutral, status.ready, status.total),
        Cell::count(status.restarts, restarted.then_some(&status.last_restart)),
        Cell::text(pod.status().pod_ip()),
        Cell::link(node.unwrap_or_default(), NODES),
        Cell::text(pod.status().host_ip()),
        Cell::list(gates::of(pod).into_iter()),
        replicas::images(pod.spec()),
        Cell::text(Readiness::of(pod).word()),
    ];
    Summary { health: status.health, cells, node: node.map(str::to_owned), owner: None }
}
