use super::replicas::{self, AVAILABLE, IMAGES, READY, ROLLOUT, UPDATED};
use super::{Action, Kind, Panel, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::features::rollouts::WorkloadKind;
use crate::kube::resources::DEPLOYMENTS;
use crate::kube::views::Deployment;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: DEPLOYMENTS,
    title: Label("Deployments", "部署"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table {
        columns: &[READY, UPDATED, AVAILABLE, IMAGES, ROLLOUT],
        summarize: |object| summarize(Deployment::of(object)),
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
    panels: &[Panel::Rollout, Panel::DeploymentPods, Panel::Claims, Panel::History, Panel::Network, Panel::Description],
    ..Kind::GENERIC
};

fn summarize(deployment: Deployment) -> Summary {
    let (ready, desired) = (deployment.status().ready_replicas(), deployment.spec().replicas());
    let (health, ready) = replicas::rolling_readiness(WorkloadKind::Deployment, *deployment, ready, desired);
    let cells = vec![
        ready,
        Cell::Number(deployment.status().updated_replicas()),
        Cell::Number(deployment.status().available_replicas()),
        replicas::images(deployment.spec().template().spec()),
        replicas::rollout(WorkloadKind::Deployment, *deployment),
    ];
    Summary { health, cells, ..Summary::default() }
}
