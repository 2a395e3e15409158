//! The chosen clusters and namespaces, which follow the user from list to list.

use std::sync::LazyLock;

use kubridge_model::base::route::{Query, Route};
use kubridge_model::kube::resources::NAMESPACES;
use leptos::prelude::*;

use crate::runtime::{console, preferences, router};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub clusters: Vec<String>,
    /// None means all.
    pub namespaces: Vec<String>,
}

static CURRENT: LazyLock<ArcRwSignal<Scope>> = LazyLock::new(ArcRwSignal::default);

pub fn current() -> Scope {
    CURRENT.get()
}

/// The clusters that the page shows. A settings page shows none.
pub fn page_clusters() -> Signal<Vec<String>> {
    Signal::derive(|| match router::route() {
        Route::Object(object, _) | Route::Release(object) => vec![object.cluster],
        route if !route.is_scoped() => Vec::new(),
        _ => current().clusters,
    })
}

impl Scope {
    pub fn apply(&self, query: Query) -> Query {
        query.with_all("cluster", &self.clusters).with_all("namespace", &self.namespaces)
    }

    /// The URL of a page within this scope.
    pub fn href(&self, route: &Route) -> String {
        router::href(route, self.apply(Query::default()))
    }

    /// Shows the current list in this scope. From an object's page, that is the list of its kind.
    pub fn choose(&self) {
        match untrack(router::route) {
            route @ (Route::List(_) | Route::Home | Route::Page(_)) if route.is_scoped() => {
                router::update_query(|query| self.apply(query).with("page", ""))
            }
            other => router::go(&self.href(&other.list().unwrap_or(Route::Home))),
        }
    }

    /// An object's page keeps the scope that led to it, if the object lies within.
    fn after(&self, route: Route, query: &Query) -> Self {
        if let Route::Object(object, _) | Route::Release(object) = route {
            let in_namespace =
                object.namespace.as_ref().is_none_or(|one| self.namespaces.is_empty() || self.namespaces.contains(one));
            if in_namespace && self.clusters.contains(&object.cluster) {
                return self.clone();
            }
            return Self { clusters: vec![object.cluster], namespaces: object.namespace.into_iter().collect() };
        }
        let mut clusters = query.all("cluster");
        if !route.is_scoped() {
            // This is where clusters are removed.
            clusters.retain(|id| console::cluster(id).is_some());
        }
        if clusters.is_empty() && !console::clusters().is_empty() {
            clusters.extend(console::info().default_cluster.clone());
        }
        Self { clusters, namespaces: query.all("namespace") }
    }
}

/// The namespace that this user last looked at in this browser.
pub fn last_namespace(cluster: &str) -> Option<String> {
    preferences::get(&last_namespace_key(cluster))
}

fn last_namespace_key(cluster: &str) -> String {
    format!("namespace.{}.{cluster}", console::info().user.as_ref().map_or("", |user| &user.name))
}

fn remember_namespace(scope: &Scope, route: Route) {
    match (route, &scope.namespaces[..]) {
        (Route::Object(object, _), _) if object.resource == NAMESPACES => {
            preferences::set(&last_namespace_key(&object.cluster), &object.name)
        }
        (_, [namespace]) => {
            scope.clusters.iter().for_each(|cluster| preferences::set(&last_namespace_key(cluster), namespace))
        }
        _ => {}
    }
}

pub fn start() {
    let follow_address = || {
        let scope = CURRENT.get_untracked().after(router::route(), &router::query());
        remember_namespace(&scope, router::route());
        if CURRENT.get_untracked() != scope {
            CURRENT.set(scope);
        }
    };
    untrack(follow_address);
    Effect::new(follow_address);
}
