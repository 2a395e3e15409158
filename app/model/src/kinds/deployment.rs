use serde_json::Value;

use super::replicas::{self, AVAILABLE, IMAGES, READY, ROLLOUT, UPDATED};
use super::{Kind, Panel, Section, Table};
use crate::actions::Action;
use crate::base::text::Label;
use crate::features::rollouts::Workload;
use crate::kube::json::Fields;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: "deployments.apps",
    title: Label("Deployments", "部署"),
    section: Some(Section::Workloads),
    form: Some(&crate::features::workloads::forms::DEPLOYMENT),
    table: Some(Table { columns: &[READY, UPDATED, AVAILABLE, IMAGES, ROLLOUT], summarize }),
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
    panels: &[Panel::Rollout, Panel::History, Panel::DeploymentPods, Panel::Description],
    ..Kind::EDITABLE
};

fn summarize(object: &Value) -> Summary {
    let (health, ready) = replicas::rolling_readiness(Workload::Deployment, object);
    let cells = vec![
        ready,
        Cell::Number(object.integer("status.updatedReplicas")),
        Cell::Number(object.integer("status.availableReplicas")),
        replicas::images(object.at("spec.template.spec")),
        replicas::rollout(Workload::Deployment, object),
    ];
    Summary { health, cells, ..Summary::default() }
}
