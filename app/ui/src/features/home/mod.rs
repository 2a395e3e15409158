//! The home page: what is broken, and how each cluster's workloads fare right now. A namespace's page shows the same overview.

mod devices;
mod tile;

use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::home::OverviewQuery;
use kubridge_model::kube::resources::EVENTS;
use kubridge_model::list::Freshness;
use leptos::prelude::*;

use crate::features::problems;
use crate::list;
use crate::runtime::live::Feed;
use crate::runtime::scope::Scope;
use crate::runtime::{live, scope};
use crate::widgets::deferred::Deferred;
use crate::widgets::{FreshnessBadge, Loading, StaleNotice, sections};

/// Shown to a user who may read nothing in a cluster.
pub static ACCESS_REQUEST: Deferred<fn() -> AnyView> = Deferred::empty();

#[component]
pub fn HomePage() -> impl IntoView {
    let each = || {
        let Scope { clusters, namespaces } = scope::current();
        let (offer, problems) = (devices::offer(clusters.clone()), problems::summary(untrack(scope::current)));
        (
            offer,
            problems,
            clusters.into_iter().map(|cluster| overview(cluster, namespaces.clone(), true)).collect_view(),
        )
    };
    view! { <div class="page"><header class="page-header"><h1>{t!("Overview", "概览")}</h1></header>{each}</div> }
}

pub fn of_namespace(cluster: String, namespace: String) -> AnyView {
    let problems = problems::summary(Scope { clusters: vec![cluster.clone()], namespaces: vec![namespace.clone()] });
    (problems, overview(cluster, vec![namespace], false)).into_any()
}

/// `whole` adds what belongs to the cluster and not to the namespaces: its name, its nodes and its freshness.
fn overview(cluster: String, namespaces: Vec<String>, whole: bool) -> AnyView {
    let query = OverviewQuery(cluster.clone(), namespaces.clone(), whole);
    let feed = live::follow(move || Some(query.clone()));
    let tallies = Memo::new(move |_| feed.get().ready().map(|all| all.tallies.clone()).unwrap_or_default());
    let sources = Memo::new(move |_| tallies.get().into_iter().map(|tally| tally.freshness).collect::<Vec<_>>());
    // `None` while loading; an error if not one resource can be read.
    let state = Memo::new(move |_| match (feed.get(), sources.get()) {
        (Feed::Loading, _) => None,
        (Feed::Failed(error), _) => Some(Err(error)),
        (_, sources) => Some(match sources.get(1) {
            Some(Freshness::Failed(error)) if sources.iter().all(|one| matches!(one, Freshness::Failed(_))) => {
                Err(error.clone())
            }
            _ => Ok(()),
        }),
    });
    // A missing right is told on its tile. Other trouble tends to hit every resource alike, and is told once.
    let trouble = Memo::new(move |_| {
        sources.get().into_iter().find(|one| match one {
            Freshness::Failed(error) => error.kind != ErrorKind::Forbidden,
            other => matches!(other, Freshness::Stale { .. }),
        })
    });
    let place = if namespaces.is_empty() { t!("All namespaces", "全部名称空间") } else { namespaces.join(", ") };
    let heading = whole.then(|| {
        view! { <div class="row"><h2>{untrack(|| crate::runtime::console::cluster_name(&cluster))}</h2><span class="badge">{place}</span><FreshnessBadge sources=sources /></div> }
    });
    let (label, within) = (cluster.clone(), ObjectRef { cluster: cluster.clone(), ..ObjectRef::default() });
    let scope = Scope { clusters: vec![cluster], namespaces };
    let content = move || match state.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) if whole && error.kind == ErrorKind::Forbidden => {
            (list::error_screen(error), ACCESS_REQUEST.view(|draw| draw())).into_any()
        }
        Some(Err(error)) => list::error_screen(error),
        Some(Ok(())) => {
            let scope = scope.clone();
            let tiles = move || {
                let tallies = tallies.get();
                tallies.iter().filter(|one| one.resource != EVENTS).map(|one| tile::tile(one, &scope)).collect_view()
            };
            let found = Signal::derive(move || feed.get().ready().map(|all| all.sections.clone()).unwrap_or_default());
            view! {
                {move || trouble.get().map(|freshness| view! { <StaleNotice freshness=freshness /> })}
                <div class="tallies">{tiles}</div>
                {sections(found, within.clone())}
            }
            .into_any()
        }
    };
    view! { <section class="overview" aria-label=label>{heading}{content}</section> }.into_any()
}
