//! The number of problems, beside their entry in the navigation.

use kubridge_model::features::problems::ProblemsQuery;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use crate::runtime::{live, router, scope};

pub fn count() -> AnyView {
    let feed = live::follow(|| {
        let scope::Scope { clusters, namespaces } = scope::current();
        (!clusters.is_empty() && router::route().is_scoped()).then(|| ProblemsQuery {
            clusters,
            namespaces,
            ..Default::default()
        })
    });
    let shown = Memo::new(move |_| {
        let all = feed.get().ready().filter(|_| router::route().is_scoped())?;
        Some((all.problems.total, all.health?, all.unchecked.stale.is_some() || live::stale_since().is_some()))
    });
    let badge = move || {
        let (count, health, is_stale) = shown.get()?;
        let title = is_stale.then(|| t!("This count may be out of date.", "此数量可能已过时。"));
        Some(
            view! { " "<span class="problem-count" class:failing=health == Health::Failing class:stale=is_stale title=title>{count}</span> },
        )
    };
    badge.into_any()
}
