//! Questions about devices: who holds them, and which match.

mod claims;
mod inventory_analysis;

use std::future::ready;
use std::pin::pin;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::cache::analysis::{Analysis, Gap, Outcome, Scope};
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::detail::Section;
use kubridge_model::features::devices::claim::RequestedDevices;
use kubridge_model::features::devices::inventory::{self, InventorySnapshot};
use kubridge_model::features::devices::matching::Matcher;
use kubridge_model::features::devices::reason::Reason;
use kubridge_model::features::devices::report::{Inventory, InventoryQuery, WorkloadClaimsQuery};
use kubridge_model::features::devices::{draft, sections};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::dra::{CLASSES, SLICES};
use kubridge_model::kube::views::{ExactDeviceRequest, ObjectList};
use kubridge_model::list::Freshness;
use serde_json::Value;

use self::claims::{TemplateUsers, WorkloadClaims};
use self::inventory_analysis::InventoryAnalysis;
use crate::base::pool::{Pool, stopwatch};
use crate::features::problems;
use crate::{Call, Connection, analysis, detail, live};

/// A form's costly selector holds up no page of the inventory.
static DRAFTS: Pool = Pool::new(2);
static PAGES: Pool = Pool::new(2);

/// Half of the rows would give a wrong answer, so it waits for them all.
fn follow_snapshot(
    connection: Connection,
    wanted: InventoryAnalysis,
) -> impl Stream<Item = Result<(Arc<InventorySnapshot>, Arc<[Gap]>), Error>> + Send {
    let whole = |outcome: Outcome<Option<_>>| {
        Option::clone(&outcome.report).filter(|_| outcome.is_settled()).zip(Some(outcome.gaps))
    };
    analysis::follow(connection, wanted).filter_map(move |answer| ready(answer.map(whole).transpose()))
}

fn stale(gaps: &[Gap]) -> Option<Freshness> {
    gaps.iter().map(|gap| &gap.freshness).find(|one| matches!(one, Freshness::Stale { .. })).cloned()
}

pub fn follow_inventory(
    connection: Connection,
    query: InventoryQuery,
) -> impl Stream<Item = Result<Inventory, Error>> + Send {
    follow_snapshot(connection, InventoryAnalysis::with_pods(&query.namespaces)).then(move |answer| {
        let query = query.clone();
        async move {
            let (inventory, gaps) = answer?;
            let page = PAGES.run_blocking(move || inventory::page(&query, &inventory)).await??;
            Ok(Inventory { stale: stale(&gaps), ..page })
        }
    })
}

/// Whether the user can see a DeviceClass or a ResourceSlice, which makes the DRA entries worth offering.
pub async fn has_devices(connection: &Connection) -> bool {
    let Ok(discovery) = connection.discovery().await else { return false };
    for resource in [CLASSES, SLICES] {
        let first = Call::new(Verb::List, &connection.collection(resource, None)).parameter("limit", 1);
        if discovery.find(connection.cluster_id(), resource).is_ok()
            && connection.send(first).await.is_ok_and(|list| !ObjectList::of(&list.body).items().is_empty())
        {
            return true;
        }
    }
    false
}

/// How many devices a form's draft matches. It is a request, or the spec of a class if it names none.
pub async fn count_matches(
    connection: &Connection,
    namespace: Option<String>,
    draft: Value,
) -> Result<Vec<Reason>, Error> {
    let requested = RequestedDevices::of(String::new(), ExactDeviceRequest::of(&draft));
    draft::check_size(&requested).map_err(Error::invalid)?;
    let first =
        pin!(follow_snapshot(connection.clone(), InventoryAnalysis::of_slices(namespace.as_slice()))).next().await;
    let (inventory, gaps) = first.ok_or_else(|| Error::internal("the rows of devices ended"))??;
    if let Some(Freshness::Stale { error, .. }) = stale(&gaps) {
        return Err(error);
    }
    DRAFTS.run_blocking(move || draft::count(requested, &Matcher::new(&inventory.snapshot, &stopwatch()))).await
}

pub fn follow_class_sections(
    connection: Connection,
    class: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let (name, snapshots) =
        (class.name.clone(), follow_snapshot(connection.clone(), InventoryAnalysis::of_slices(&[])));
    let related =
        snapshots.map(move |answer| answer.map(|(inventory, gaps)| vec![sections::of_class(&name, &inventory, &gaps)]));
    detail::follow_sections_arranged(connection, class, related, after_own)
}

pub fn follow_template_sections(
    connection: Connection,
    template: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let users = TemplateUsers { scope: Scope::around(template.namespace.as_deref()), name: template.name.clone() };
    let related = follow_judged(connection.clone(), users, |(uses, workloads), verdicts, gaps| {
        vec![sections::generated_claims(uses, verdicts, gaps), sections::workloads(workloads, gaps)]
    });
    detail::follow_sections_arranged(connection, template, related, after_own)
}

pub fn follow_workload_claims(
    connection: Connection,
    WorkloadClaimsQuery(workload, entries): WorkloadClaimsQuery,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let scope = Scope::around(workload.object.namespace.as_deref());
    let claims = WorkloadClaims { scope, resource: workload.object.resource, uid: workload.uid, entries };
    follow_judged(connection, claims, |uses, verdicts, gaps| vec![sections::workload_claims(uses, verdicts, gaps)])
}

fn follow_judged<A: Analysis>(
    connection: Connection,
    analysis: A,
    sections: fn(&A::Report, &Verdicts, &[Gap]) -> Vec<Section>,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let verdicts = problems::follow_verdicts(connection.clone(), analysis.scope().clone());
    let settled = analysis::follow(connection, analysis)
        .filter(|answer| ready(answer.as_ref().map_or(true, Outcome::is_settled)));
    live::with_latest(settled, verdicts).map(move |(answer, verdicts)| {
        answer.map(|outcome| sections(&outcome.report, &verdicts.unwrap_or_default(), &outcome.gaps))
    })
}

fn after_own(
    _: &Value,
    own: Vec<Section>,
    related: Option<Result<Vec<Section>, Error>>,
) -> Result<Vec<Section>, Error> {
    Ok([own, related.transpose()?.unwrap_or_default()].concat())
}

#[cfg(test)]
mod tests {
    use kubridge_model::features::devices::budget::Budget;

    use super::*;
    use crate::base::pool::tests::abandoned;

    #[tokio::test]
    async fn a_budget_ends_with_its_viewer_on_any_thread() {
        let is_exhausted = || {
            let budget = Budget::for_devices(0, stopwatch());
            std::thread::spawn(move || budget.is_exhausted()).join().unwrap()
        };
        assert!(!is_exhausted());
        assert!(abandoned(is_exhausted).await);
    }
}
