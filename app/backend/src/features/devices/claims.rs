//! The analyses that find the claims of a workload's pods, and what uses a template.

use std::collections::HashSet;
use std::sync::Arc;

use kubridge_model::base::resource;
use kubridge_model::cache::analysis::{Analysis, Scope};
use kubridge_model::cache::snapshot::{Rows, Snapshot};
use kubridge_model::features::devices::sections::ClaimUse;
use kubridge_model::features::problems::facts::{PodFacts, WorkloadFacts};
use kubridge_model::kube::dra::{CLAIMS, TEMPLATES};
use kubridge_model::kube::resources::{CRON_JOBS, DAEMON_SETS, DEPLOYMENTS, JOBS, PODS, REPLICA_SETS, STATEFUL_SETS};
use kubridge_model::list::row::Cell;

use crate::cache::CachedRow;

/// A claim that several pods share is told with the first. One that is not made yet, or went with its pod, is left out.
fn uses<'a>(snapshot: &dyn Snapshot, namespace: &str, pods: impl Iterator<Item = &'a Arc<CachedRow>>) -> Vec<ClaimUse> {
    let (claims, mut seen, mut uses) = (snapshot.list(CLAIMS, Some(namespace)), HashSet::new(), Vec::new());
    for (pod, consumer) in pods.filter_map(|pod| Some((pod, pod.facts::<PodFacts>()?.consumer.as_ref()?))) {
        for used in consumer.uses.iter().filter(|used| !used.claim.is_empty() && seen.insert(&used.claim)) {
            let row = claims.as_ref().ok().and_then(|claims| claims.named(&used.claim)).cloned();
            if row.is_some() || claims.is_err() {
                let (pod, node) = (pod.name.to_string(), pod.node.as_deref().unwrap_or_default().to_owned());
                uses.push(ClaimUse { claim: used.claim.clone(), row, template: used.template.clone(), pod, node });
            }
        }
    }
    uses
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct WorkloadClaims {
    pub scope: Scope,
    pub resource: String,
    pub uid: String,
    /// The claim or the template of each entry in its pod template.
    pub entries: Vec<(String, String)>,
}

impl Analysis for WorkloadClaims {
    type Memo = ();
    type Part = Vec<ClaimUse>;
    type Report = Self::Part;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn part(&self, snapshot: &dyn Snapshot, (): &(), namespace: &str) -> Self::Part {
        let owned = |resource, uid: &str| snapshot.owned_by(resource, namespace, uid).unwrap_or_default();
        let through =
            |resource| owned(resource, &self.uid).iter().flat_map(|owner| owned(PODS, &owner.uid).to_vec()).collect();
        let pods: Rows = match self.resource.as_str() {
            DEPLOYMENTS => through(REPLICA_SETS),
            CRON_JOBS => through(JOBS),
            _ => owned(PODS, &self.uid),
        };
        let mut uses = uses(snapshot, namespace, pods.iter());
        for (claim, template) in &self.entries {
            if !uses.iter().any(|used| used.template == *template && (claim.is_empty() || used.claim == *claim)) {
                let row = snapshot.peek(CLAIMS, Some(namespace)).and_then(|claims| claims.named(claim).cloned());
                uses.push(ClaimUse { claim: claim.clone(), row, template: template.clone(), ..ClaimUse::default() });
            }
        }
        uses
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.first().copied().cloned().unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TemplateUsers {
    pub scope: Scope,
    pub name: String,
}

impl Analysis for TemplateUsers {
    type Memo = ();
    /// Its claims, and a row for each workload.
    type Part = (Vec<ClaimUse>, Vec<Vec<Cell>>);
    type Report = Self::Part;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn part(&self, snapshot: &dyn Snapshot, (): &(), namespace: &str) -> Self::Part {
        let all = |resource| snapshot.list(resource, Some(namespace)).unwrap_or_default();
        let (mut uses, mut workloads) = (uses(snapshot, namespace, all(PODS).iter()), Vec::new());
        uses.retain(|used| used.template == self.name);
        for resource in [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, JOBS, CRON_JOBS] {
            let (group, kind) =
                (resource::split(resource).1, snapshot.resource(resource).map_or("", |served| &served.kind));
            for (row, _) in all(resource)
                .with::<WorkloadFacts>()
                .filter(|(_, one)| one.spec.reference(TEMPLATES, &self.name).is_some())
            {
                workloads.push(vec![Cell::object(group, kind, "", &row.name), Cell::time(&row.creation_time())]);
            }
        }
        (uses, workloads)
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.first().copied().cloned().unwrap_or_default()
    }
}
