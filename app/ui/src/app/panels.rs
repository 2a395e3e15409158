//! What features add to detail pages. It is part of the second download.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kinds::Panel;
use leptos::prelude::*;

use crate::actions::MenuItem;
use crate::detail::{Data, DetailParts, Subject, sections_panel};
use crate::features::rollouts::{CoveragePanel, DescriptionPanel, HistoryPanel, RolloutPanel};
use crate::features::workloads::{PodContainers, related};
use crate::features::{devices, home, network, pipelines, problems, usage};

pub const DETAIL_PARTS: DetailParts =
    DetailParts { verdict: problems::verdict, banner: problems::banner, panel, is_on_top, menu_items };

fn panel(panel: Panel, subject: Subject) -> AnyView {
    match panel {
        Panel::Pods => related::pods(subject.target),
        Panel::DeploymentPods => related::deployment_pods(subject.target),
        Panel::NodePods => related::node_pods(subject.target),
        Panel::Jobs => related::jobs(subject.target),
        Panel::Claims => devices::claims_panel(subject),
        Panel::Usage => usage::panel(subject),
        Panel::Sections => sections_panel(subject.target),
        Panel::Data => view! { <Data subject=subject /> }.into_any(),
        Panel::Overview => home::of_namespace(subject.target.object.cluster, subject.target.object.name),
        Panel::Containers => view! { <PodContainers pod=subject.object /> }.into_any(),
        Panel::Rollout => view! { <RolloutPanel subject=subject /> }.into_any(),
        Panel::Traffic => network::traffic(subject.target.object),
        Panel::Coverage => view! { <CoveragePanel subject=subject /> }.into_any(),
        Panel::History => view! { <HistoryPanel subject=subject /> }.into_any(),
        Panel::Description => view! { <DescriptionPanel subject=subject /> }.into_any(),
    }
}

fn is_on_top(panel: Panel) -> bool {
    matches!(panel, Panel::Rollout | Panel::Traffic)
}

fn menu_items(object: &ObjectRef) -> Vec<MenuItem> {
    Vec::from_iter(pipelines::menu_item(object))
}
