//! Panels that list the pods or Jobs of an object.

use kubridge_model::base::resource::Target;
use kubridge_model::kube::resources::{JOBS, PODS, REPLICA_SETS};
use kubridge_model::list::row::Cell;
use kubridge_model::list::{ListQuery, MAX_PAGE_SIZE};
use leptos::prelude::*;

use super::owned::OwnedPods;
use crate::list;
use crate::list::placeholder;
use crate::runtime::live;
use crate::widgets::Card;

/// One more than a Deployment keeps by default.
const RECENT_SETS: usize = 11;

pub fn jobs(Target { object, uid }: Target) -> AnyView {
    let all = ListQuery::of(JOBS, &object.cluster, object.namespace.as_deref());
    list::embedded(ListQuery { owners: Some(vec![uid]), sort: "age".to_owned(), ..all })
}

pub fn node_pods(Target { object, .. }: Target) -> AnyView {
    list::embedded(ListQuery { node: Some(object.name), ..ListQuery::of(PODS, &object.cluster, None) })
}

/// A Deployment owns ReplicaSets, and they own the pods.
pub fn deployment_pods(Target { object, uid }: Target) -> AnyView {
    let all = ListQuery::of(REPLICA_SETS, &object.cluster, object.namespace.as_deref());
    let query = ListQuery { owners: Some(vec![uid]), sort: "-current".to_owned(), size: MAX_PAGE_SIZE, ..all };
    let sets = live::follow_list(Signal::stored(Some(query)));
    let owners = Memo::new(move |_| {
        let page = sets.get().ready().filter(|page| !page.syncing() && page.failure().is_none())?;
        // The uids travel in the stream's URL. Of the empty ReplicaSets, only recent ones can have pods that are ending.
        let mut kept = Vec::new();
        for row in &page.rows {
            let revision = page.cell(row, "revision");
            let newer = page.rows.iter().filter(|other| page.cell(other, "revision") > revision).count();
            if newer < RECENT_SETS || *page.cell(row, "current") != Cell::Number(0) {
                kept.insert(kept.partition_point(|uid| *uid < row.uid), row.uid.clone());
            }
        }
        Some(kept)
    });
    let known = Memo::new(move |_| owners.with(Option::is_some));
    let view = move || match known.get() {
        true => view! { <OwnedPods within=object.clone() owners=owners.into() /> }.into_any(),
        false => view! { <Card title=t!("Pods", "容器组")>{placeholder::state(sets, String::new())}</Card> }.into_any(),
    };
    view.into_any()
}

pub fn pods(Target { object, uid }: Target) -> AnyView {
    let owners = Signal::stored(Some(vec![uid]));
    view! { <OwnedPods within=object owners=owners /> }.into_any()
}
