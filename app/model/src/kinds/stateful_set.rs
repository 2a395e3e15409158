use super::replicas::{self, IMAGES, READY, ROLLOUT, UPDATED};
use super::{Action, ColumnSpec, Kind, Panel, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::features::rollouts::WorkloadKind;
use crate::kube::resources::{SERVICES, STATEFUL_SETS};
use crate::kube::views::StatefulSet;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: STATEFUL_SETS,
    title: Label("StatefulSets", "有状态副本集"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table {
        columns: &[READY, UPDATED, SERVICE, IMAGES, ROLLOUT],
        summarize: |object| summarize(StatefulSet::of(object)),
    }),
    row_actions: &[Action::Containers, Action::Scale, Action::Edit, Action::Yaml, Action::Delete],
    batch_actions: &[Action::Scale, Action::SetImages, Action::Restart, Action::Delete],
    detail_actions: &[
        Action::Containers,
        Action::Scale,
        Action::SetImages,
        Action::Restart,
        Action::Expose,
        Action::Edit,
        Action::Yaml,
        Action::Delete,
    ],
    delete_warning: Some(Label(
        "Its volume claims stay, with their data, unless its retention policy says to delete them.",
        "除非保留策略要求删除，它的存储卷声明及其中的数据将被保留。",
    )),
    panels: &[Panel::Rollout, Panel::Pods, Panel::Claims, Panel::History, Panel::Network, Panel::Description],
    ..Kind::GENERIC
};

const SERVICE: ColumnSpec = ColumnSpec::new("service", "Service", "服务");

fn summarize(set: StatefulSet) -> Summary {
    let (ready, desired) = (set.status().ready_replicas(), set.spec().replicas());
    let (health, ready) = replicas::rolling_readiness(WorkloadKind::StatefulSet, *set, ready, desired);
    let cells = vec![
        ready,
        Cell::Number(set.status().updated_replicas()),
        Cell::link(set.spec().service_name(), SERVICES),
        replicas::images(set.spec().template().spec()),
        replicas::rollout(WorkloadKind::StatefulSet, *set),
    ];
    Summary { health, cells, ..Summary::default() }
}
