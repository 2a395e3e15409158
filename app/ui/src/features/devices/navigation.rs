//! The navigation's entries for devices.

use kubridge_model::base::cluster::ClusterInfo;
use kubridge_model::base::resource::{self, ApiResource};
use kubridge_model::base::route::Route;
use kubridge_model::kube::{dra, gates};
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::runtime::{console, discovery};
use crate::shell::{Entry, Served};

/// Adds the kinds that only some clusters have, or leaves nothing once every cluster is known to lack the API.
/// A cluster that was never selected is not contacted to find out.
pub fn with_served_kinds(mut entries: Vec<Entry>, served: Served) -> Vec<Entry> {
    let of_devices = |one: &ApiResource| resource::split(&one.resource).1 == dra::GROUP;
    for all in served.get() {
        for one in all.iter().filter(|one| [gates::SUPPOSED_KIND, "PodSchedulingContext"].contains(&&*one.kind)) {
            let entry = (Route::List(one.resource.clone()), one.kind.clone());
            if !entries.contains(&entry) {
                entries.push(entry);
            }
        }
    }
    let lacks = |cluster: &ClusterInfo| matches!(discovery::known(&cluster.id), Some(Feed::Ready(all)) if !all.iter().any(of_devices));
    if console::info().clusters.iter().all(lacks) { Vec::new() } else { entries }
}
