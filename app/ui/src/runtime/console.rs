//! What the server said of itself when the page started, and its clusters since.

use std::sync::LazyLock;

use kubridge_model::base::cluster::{ClusterInfo, ClusterList, ClusterListQuery};
use kubridge_model::base::error::Error;
use kubridge_model::shell::console::ConsoleInfo;
use leptos::prelude::*;

use crate::runtime::{live, router};

/// Each version is leaked, so that pages can borrow from it. A new one takes an administrator's change to a cluster.
static INFO: LazyLock<ArcRwSignal<&'static ConsoleInfo>> =
    LazyLock::new(|| ArcRwSignal::new(Box::leak(Box::default())));

pub(crate) async fn load() -> Result<(), Error> {
    let info = kubridge_api::shell::describe_console().await?;
    INFO.set(Box::leak(Box::new(info)));
    Ok(())
}

/// Keeps the clusters current, so that a new mark shows on pages that are already open.
pub(crate) fn follow_clusters() {
    let feed = live::follow(|| Some(ClusterListQuery));
    Effect::new(move || {
        let Some(ClusterList { clusters, default_cluster }) = feed.get().ready().as_deref().cloned() else { return };
        let next = ConsoleInfo { clusters, default_cluster, ..info().clone() };
        if next != *info() {
            INFO.set(Box::leak(Box::new(next)));
        }
    });
}

/// No page is drawn before it has loaded.
pub fn info() -> &'static ConsoleInfo {
    INFO.get_untracked()
}

/// Unlike [`info`], this is a signal.
pub fn clusters() -> &'static [ClusterInfo] {
    &INFO.get().clusters
}

pub fn cluster(id: &str) -> Option<&'static ClusterInfo> {
    clusters().iter().find(|found| found.id == id)
}

/// The label, or else the id.
pub fn cluster_name(id: &str) -> String {
    cluster(id).map_or(id, ClusterInfo::name).to_owned()
}

/// The namespace of a cluster's kubeconfig context.
pub fn usual_namespace(cluster: &str) -> Option<String> {
    info().clusters.iter().find(|found| found.id == cluster)?.namespace.clone()
}

/// Where a new object goes when nothing names a namespace.
pub fn default_namespace(cluster: &str) -> String {
    usual_namespace(cluster).unwrap_or_else(|| "default".to_owned())
}

/// The cluster and the namespace that a page creates in: those of the URL, or else the defaults.
pub fn destination() -> (Signal<String>, Signal<String>) {
    let (cluster, namespace) = (router::parameter("cluster"), router::parameter("namespace"));
    let given = |parameter: Memo<String>| Some(parameter.get()).filter(|value| !value.is_empty());
    // Read once: if the default cluster is removed, a draft must not move on to the next.
    let default = &info().default_cluster;
    let cluster = Signal::derive(move || given(cluster).or(default.clone()).unwrap_or_default());
    (cluster, Signal::derive(move || given(namespace).unwrap_or_else(|| default_namespace(&cluster.get()))))
}
