//! On a workload's page: the claims of its pods.

use kubridge_model::features::devices::report::WorkloadClaimsQuery;
use kubridge_model::kube::pod_template;
use kubridge_model::kube::views::PodResourceClaim;
use leptos::prelude::*;

use crate::detail::Subject;
use crate::runtime::live;
use crate::widgets::sections;

/// Nothing for a workload whose pod template names none.
pub fn claims_panel(Subject { target, object }: Subject) -> AnyView {
    let resource = target.object.resource.clone();
    let entries = Memo::new(move |_| {
        let object = object.get();
        let entry = |one: PodResourceClaim| {
            (one.resource_claim_name().to_owned(), one.resource_claim_template_name().to_owned())
        };
        pod_template::spec(&resource, &object).resource_claims().iter().map(entry).collect::<Vec<_>>()
    });
    let place = target.object.clone();
    let feed = live::follow(move || {
        Some(WorkloadClaimsQuery(target.clone(), entries.try_get().filter(|all| !all.is_empty())?))
    });
    let shown =
        move || feed.get().ready().filter(|_| !entries.read().is_empty()).map(|all| all.to_vec()).unwrap_or_default();
    sections(Signal::derive(shown), place)
}
