use super::{Action, ColumnSpec, Kind, Panel, Table, replicas};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::features::rollouts::WorkloadKind;
use crate::kube::resources::DAEMON_SETS;
use crate::kube::views::DaemonSet;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: DAEMON_SETS,
    title: Label("DaemonSets", "守护进程集"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(DaemonSet::of(object)) }),
    row_actions: &[Action::Containers, Action::Edit, Action::Yaml, Action::Delete],
    batch_actions: &[Action::SetImages, Action::Restart, Action::Delete],
    detail_actions: &[
        Action::Containers,
        Action::SetImages,
        Action::Restart,
        Action::Expose,
        Action::Edit,
        Action::Yaml,
        Action::Delete,
    ],
    panels: &[
        Panel::Rollout,
        Panel::Pods,
        Panel::Exclusions,
        Panel::Claims,
        Panel::Coverage,
        Panel::History,
        Panel::Network,
        Panel::Description,
    ],
    delete_warning: Some(Label(
        "A DaemonSet usually runs an agent that every node relies on. Nothing recreates its pods once it is gone.",
        "守护进程集通常运行各节点依赖的 Agent。删除之后，它的容器组不会再被创建。",
    )),
    ..Kind::GENERIC
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("ready", "Ready", "就绪").keeping_colours(),
    ColumnSpec::new("current", "Current", "当前"),
    ColumnSpec::new("updated", "Updated", "已更新"),
    ColumnSpec::new("available", "Available", "可用"),
    ColumnSpec::new("node-selector", "NodeSelector", "节点选择器"),
    replicas::ROLLOUT,
    replicas::IMAGES.hidden(),
];

fn summarize(daemon_set: DaemonSet) -> Summary {
    let status = daemon_set.status();
    let (ready, desired) = (status.number_ready(), status.desired_number_scheduled());
    let cells = vec![
        Cell::ready(ready, desired),
        Cell::Number(status.current_number_scheduled()),
        Cell::Number(status.updated_number_scheduled()),
        Cell::Number(status.number_available()),
        Cell::pairs(daemon_set.spec().template().spec().node_selector()),
        replicas::rollout(WorkloadKind::DaemonSet, *daemon_set),
        replicas::images(daemon_set.spec().template().spec()),
    ];
    let (health, _) = replicas::rolling_readiness(WorkloadKind::DaemonSet, *daemon_set, ready, desired);
    Summary { health, cells, ..Summary::default() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::health::Health;
    use k8s_openapi::api::apps::v1::{DaemonSet, DaemonSetSpec, DaemonSetStatus};
    use k8s_openapi::api::core::v1::{PodSpec, PodTemplateSpec};

    #[test]
    fn each_column_reads_its_field_of_the_api_type() {
        let node_selector = Some([("job".into(), "monitor".into()), ("disk".into(), "ssd".into())].into());
        let template = PodTemplateSpec { spec: Some(PodSpec { node_selector, ..Default::default() }), metadata: None };
        let status = DaemonSetStatus {
            desired_number_scheduled: 5,
            current_number_scheduled: 4,
            number_ready: 3,
            updated_number_scheduled: Some(2),
            number_available: Some(1),
            ..Default::default()
        };
        let spec = Some(DaemonSetSpec { template, ..Default::default() });
        let object = serde_json::json!(DaemonSet { spec, status: Some(status), ..Default::default() });
        let summary = summarize(super::DaemonSet::of(&object));
        let ready = Cell::Ratio(Health::Converging, 3, 5);
        let selector = Cell::text("disk=ssd, job=monitor");
        assert_eq!(summary.cells[..5], [ready, Cell::Number(4), Cell::Number(2), Cell::Number(1), selector]);
    }
}
