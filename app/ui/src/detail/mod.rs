//! The one detail page, for every kind: metadata and events, then the panels of the kind's registry entry.

mod data;
mod events;
mod metadata;
mod related;

use std::sync::Arc;

use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::kinds::{self, Panel};
use kubridge_model::kube::health::Health;
use kubridge_model::kube::json::Fields;
use kubridge_model::list::Freshness;
use kubridge_model::topics::ObjectState;
use leptos::prelude::*;
use serde_json::Value;

use self::data::Data;
use self::events::Events;
use self::metadata::Metadata;
use crate::actions::{ActionButtons, more};
use crate::features::home;
use crate::features::rollouts::coverage::CoveragePanel;
use crate::features::rollouts::{DescriptionPanel, HistoryPanel, RolloutPanel};
use crate::features::workloads::{OwnedPods, PodContainers};
use crate::runtime::language::Say;
use crate::runtime::live;
use crate::runtime::live::Feed;
use crate::widgets::{ErrorScreen, FreshnessBadge, Loading, Notice, StaleNotice, Tone, copy_button, status};

/// The object that a page is about. Another object of the same name gets a new page.
#[derive(Clone)]
pub struct Subject {
    pub target: Target,
    pub object: Memo<Arc<Value>>,
}

fn panel(panel: Panel, subject: Subject) -> AnyView {
    match panel {
        Panel::Pods => {
            let owners = Signal::stored(Some(vec![subject.target.uid]));
            view! { <OwnedPods within=subject.target.object owners=owners /> }.into_any()
        }
        Panel::DeploymentPods => related::deployment_pods(subject.target),
        Panel::NodePods => related::node_pods(subject.target),
        Panel::Jobs => related::jobs(subject.target),
        Panel::Usage => crate::features::usage::panel(subject),
        Panel::Sheet => related::sheet(subject.target),
        Panel::Data => view! { <Data subject=subject /> }.into_any(),
        Panel::Overview => home::overview(subject.target.object.cluster, vec![subject.target.object.name], false),
        Panel::Containers => view! { <PodContainers pod=subject.object /> }.into_any(),
        Panel::Rollout => view! { <RolloutPanel subject=subject /> }.into_any(),
        Panel::Allocation => crate::features::devices::diagnosis(subject.target.object),
        Panel::Coverage => view! { <CoveragePanel subject=subject /> }.into_any(),
        Panel::History => view! { <HistoryPanel subject=subject /> }.into_any(),
        Panel::Description => view! { <DescriptionPanel subject=subject /> }.into_any(),
    }
}

#[component]
pub fn DetailPage(object: ObjectRef) -> impl IntoView {
    let feed = live::follow_object(object.clone());
    let uid = Memo::new(move |_| match feed.get() {
        Feed::Loading => None,
        Feed::Failed(error) => Some(Err(error)),
        Feed::Ready(state) => Some(Ok(state.object.string("metadata.uid").to_owned())),
    });
    move || match uid.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(uid)) => view! { <Detail target=Target { object: object.clone(), uid } feed=feed /> }.into_any(),
    }
}

#[component]
fn Detail(target: Target, feed: Memo<Feed<ObjectState>>) -> impl IntoView {
    let kind = kinds::kind(&target.object.resource);
    let object = Memo::new(move |last: Option<&Arc<Value>>| {
        feed.get().ready().map(|state| Arc::new(state.object.clone())).or(last.cloned()).unwrap_or_default()
    });
    let freshness = Memo::new(move |_| feed.get().ready().map_or(Freshness::Live, |state| state.freshness.clone()));
    let deleted = Memo::new(move |_| feed.get().ready().is_some_and(|state| state.deleted));
    let health = move || {
        let health = kind.table.map(|table| (table.summarize)(&object.get()).health);
        let health = health.filter(|health| *health != Health::Neutral && !deleted.get())?;
        Some(status(health, health.label().say()))
    };
    let ending = Memo::new(move |_| {
        let object = object.get();
        let finalizers =
            object.items("metadata.finalizers").iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
        match (deleted.get(), object.filled("metadata.deletionTimestamp")) {
            (true, _) => Some(t!(
                "This object has been deleted. It is shown as it last was.",
                "此对象已被删除，以下是它最后的状态。"
            )),
            (_, Some(_)) if finalizers.is_empty() => Some(t!("This object is being deleted.", "此对象正在删除中。")),
            (_, Some(_)) => Some(t!(
                "This object is being deleted, and waits for: {finalizers}",
                "此对象正在删除中，等待：{finalizers}"
            )),
            _ => None,
        }
    });
    let subject = Subject { target: target.clone(), object };
    let about = subject.clone();
    let panels = |on_top| {
        let chosen = kind.panels.iter().filter(|one| matches!(one, Panel::Rollout | Panel::Allocation) == on_top);
        chosen.map(|one| panel(*one, about.clone())).collect_view()
    };
    let name = target.object.name.clone();
    let actions = move || {
        (!deleted.get())
            .then(|| view! { <ActionButtons target=target.clone() actions=kind.detail_actions object=object more=more::menu(target.object.clone(), object) /> })
    };
    view! {
        <div class="page">
            <header class="page-header">
                <div class="copyable"><h1>{name.clone()}</h1>{copy_button(name.clone(), name)}</div>
                <span class="badge">{object.get_untracked().string("kind").to_owned()}</span>
                {health}
                <span class="spacer"></span>
                {actions}
            </header>
            {move || view! { <StaleNotice freshness=freshness.get() /> }}
            {move || ending.get().map(|words| view! { <Notice tone=Tone::Warning>{words}</Notice> })}
            {panels(true)}
            <div class="detail-columns">
                <Metadata subject=subject.clone() aside=view! { <FreshnessBadge sources=Signal::derive(move || vec![freshness.get()]) /> }.into_any() />
                <Events target=subject.target.clone() />
            </div>
            {panels(false)}
        </div>
    }
}
