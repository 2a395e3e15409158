use super::replicas::{self, IMAGES, READY};
use super::{Action, ColumnSpec, Kind, Panel, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::resources::REPLICA_SETS;
use crate::kube::views::ReplicaSet;
use crate::kube::well_known::DEPLOYMENT_REVISION;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: REPLICA_SETS,
    title: Label("ReplicaSets", "副本集"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(ReplicaSet::of(object)) }),
    panels: &[Panel::Pods, Panel::Claims, Panel::Sections],
    row_actions: ACTIONS,
    detail_actions: ACTIONS,
    ..Kind::GENERIC
};

const ACTIONS: &[Action] = &[Action::Containers, Action::Edit, Action::Yaml, Action::Delete];

const COLUMNS: &[ColumnSpec] =
    &[READY, ColumnSpec::new("current", "Current", "当前"), ColumnSpec::new("revision", "Revision", "版本"), IMAGES];

fn summarize(set: ReplicaSet) -> Summary {
    let (health, ready) = replicas::readiness(set.status().ready_replicas(), set.spec().replicas());
    let revision = set.metadata().annotations().get(DEPLOYMENT_REVISION);
    let cells = vec![
        ready,
        Cell::Number(set.status().replicas()),
        revision.and_then(|revision| revision.parse().ok()).map_or(Cell::Empty, Cell::Number),
        replicas::images(set.spec().template().spec()),
    ];
    Summary { health, cells, ..Summary::default() }
}
