use serde_json::Value;

use super::replicas::{self, IMAGES, READY, ROLLOUT, UPDATED};
use super::{ColumnSpec, Kind, Panel, Section, Table};
use crate::actions::Action;
use crate::base::text::Label;
use crate::features::rollouts::Workload;
use crate::kube::json::Fields;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: "statefulsets.apps",
    title: Label("StatefulSets", "有状态副本集"),
    section: Some(Section::Workloads),
    form: Some(&crate::features::workloads::forms::STATEFUL_SET),
    table: Some(Table { columns: &[READY, UPDATED, SERVICE, IMAGES, ROLLOUT], summarize }),
    row_actions: &[Action::Containers, Action::Scale, Action::Edit, Action::Yaml, Action::Delete],
    batch_actions: &[Action::Scale, Action::SetImages, Action::Restart, Action::Delete],
    detail_actions: &[
        Action::Containers,
        Action::Scale,
        Action::SetImages,
        Action::Restart,
        Action::Edit,
        Action::Yaml,
        Action::Delete,
    ],
    delete_warning: Some(Label(
        "Its volume claims stay, with their data, unless its retention policy says to delete them.",
        "除非保留策略要求删除，它的存储卷声明及其中的数据将被保留。",
    )),
    panels: &[Panel::Rollout, Panel::History, Panel::Pods, Panel::Description],
    ..Kind::GENERIC
};

const SERVICE: ColumnSpec = ColumnSpec::new("service", "Service", "服务");

fn summarize(object: &Value) -> Summary {
    let (health, ready) = replicas::rolling_readiness(Workload::StatefulSet, object);
    let cells = vec![
        ready,
        Cell::Number(object.integer("status.updatedReplicas")),
        Cell::link(object.string("spec.serviceName"), "services"),
        replicas::images(object.at("spec.template.spec")),
        replicas::rollout(Workload::StatefulSet, object),
    ];
    Summary { health, cells, ..Summary::default() }
}
