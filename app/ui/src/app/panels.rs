//! What features add to detail pages. It is part of the second download.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Label;
use kubridge_model::kinds::Panel;
use leptos::prelude::*;

use crate::actions::MenuItem;
use crate::detail::{Data, DetailParts, Place, Subject, Tab, sections_panel};
use crate::features::rollouts::{
    COVERAGE_TAB, CoveragePanel, DescriptionPanel, HistoryPanel, RolloutPanel, exclusions,
};
use crate::features::workloads::{PodContainers, related};
use crate::features::{configuration, devices, helm, home, manifests, network, pipelines, problems, usage};

pub const DETAIL_PARTS: DetailParts = DetailParts {
    verdict: problems::verdict,
    banner: problems::banner,
    manager: helm::managed_by,
    panel,
    place,
    menu_items,
};

fn panel(panel: Panel, subject: Subject) -> AnyView {
    match panel {
        Panel::Pods => related::pods(subject.target),
        Panel::DeploymentPods => related::deployment_pods(subject.target),
        Panel::NodePods => related::node_pods(subject.target),
        Panel::Jobs => related::jobs(subject.target),
        Panel::Claims => devices::claims_panel(subject),
        Panel::Usage => usage::panel(subject),
        Panel::Sections => sections_panel(subject.target),
        Panel::Certificate => configuration::certificate::panel(subject),
        Panel::Readers => configuration::readers(subject),
        Panel::Data => view! { <Data subject=subject /> }.into_any(),
        Panel::Overview => home::of_namespace(subject.target.object.cluster, subject.target.object.name),
        Panel::Containers => view! { <PodContainers subject=subject /> }.into_any(),
        Panel::Rollout => view! { <RolloutPanel subject=subject /> }.into_any(),
        Panel::Traffic => network::traffic(subject.target.object),
        Panel::Network => network::workload_traffic(subject.target.object),
        Panel::Ports => network::ports::panel(subject),
        Panel::Exclusions => exclusions(subject),
        Panel::Coverage => view! { <CoveragePanel subject=subject /> }.into_any(),
        Panel::History => view! { <HistoryPanel subject=subject /> }.into_any(),
        Panel::Description => view! { <DescriptionPanel subject=subject /> }.into_any(),
    }
}

fn place(panel: Panel) -> Place {
    let tab = |id, en, zh| Place::Tab(Tab { id, title: Label(en, zh), parameters: &[] });
    match panel {
        Panel::Rollout => Place::Top,
        Panel::Pods | Panel::DeploymentPods | Panel::Containers => Place::Lead,
        Panel::Coverage => Place::Tab(COVERAGE_TAB),
        Panel::History => tab("history", "History", "历史"),
        Panel::Network => tab("network", "Network", "网络"),
        Panel::Description => tab("description", "Description", "详细描述"),
        _ => Place::Below,
    }
}

fn menu_items(object: &ObjectRef) -> Vec<MenuItem> {
    manifests::menu_items(object).into_iter().chain(pipelines::menu_item(object)).collect()
}
