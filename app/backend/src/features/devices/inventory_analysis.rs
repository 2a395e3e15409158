//! The analysis that gathers a cluster's devices and their holders.

use std::sync::Arc;

use kubridge_model::cache::analysis::{Analysis, ClusterState, Scope};
use kubridge_model::cache::snapshot::{Rows, Snapshot};
use kubridge_model::features::devices::facts::DeviceFacts;
use kubridge_model::features::devices::inventory::{InventorySnapshot, PodUse, Pods};
use kubridge_model::features::devices::rows::{DeviceRows, everywhere_or_in};
use kubridge_model::features::devices::selectors::SelectorCache;
use kubridge_model::features::problems::facts::PodFacts;
use kubridge_model::kube::placement::NodeFacts;
use kubridge_model::kube::resources::PODS;

use crate::cache::CachedRow;

const MAX_NAMESPACES: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InventoryAnalysis {
    /// Where to look for claims and pods when they cannot be read everywhere.
    namespaces: Vec<String>,
    /// Only extended resources and the count of waiting pods need them.
    reads_pods: bool,
}

impl InventoryAnalysis {
    pub fn with_pods(namespaces: &[String]) -> Self {
        Self { namespaces: namespaces.iter().take(MAX_NAMESPACES).cloned().collect(), reads_pods: true }
    }

    pub fn of_slices(namespaces: &[String]) -> Self {
        Self { reads_pods: false, ..Self::with_pods(namespaces) }
    }
}

fn pod_use(row: &Arc<CachedRow>) -> Option<PodUse> {
    let pod = row.facts::<PodFacts>().filter(|pod| !pod.finished)?;
    let resources: Vec<_> = pod.spec.extended_requests().map(|(name, amount)| (name.to_owned(), amount)).collect();
    let uses = pod.consumer.iter().filter(|_| row.node.is_none()).flat_map(|consumer| &consumer.uses);
    let claims: Vec<_> = uses.map(|used| used.claim.clone()).collect();
    (!resources.is_empty() || !claims.is_empty()).then(|| PodUse { row: row.clone(), resources, claims })
}

fn has_use_for_pods(rows: &DeviceRows) -> bool {
    rows.nodes.iter().flat_map(Rows::with::<NodeFacts>).any(|(_, node)| !node.extended.is_empty())
        || rows.claims.iter().flat_map(Rows::with).any(|(_, claim)| matches!(claim, DeviceFacts::Pending(_)))
}

impl Analysis for InventoryAnalysis {
    type Memo = Arc<SelectorCache>;
    /// `None` while its rows are on their way.
    type Part = Option<Arc<InventorySnapshot>>;
    type Report = Self::Part;

    fn scope(&self) -> &Scope {
        &Scope::ClusterObjects
    }

    fn memo(cluster: &impl ClusterState) -> Self::Memo {
        cluster.shared()
    }

    fn is_change(before: &CachedRow, after: &CachedRow) -> bool {
        let used = |row: &CachedRow| {
            let pod = row
                .facts::<PodFacts>()
                .filter(|pod| pod.consumer.is_some() || pod.spec.extended_requests().next().is_some())?;
            Some((row.node.clone(), row.is_deleting(), pod.finished, pod.consumer.clone()))
        };
        if after.is(PODS) { used(before) != used(after) } else { before != after }
    }

    fn part(&self, snapshot: &dyn Snapshot, selectors: &Self::Memo, _: &str) -> Self::Part {
        let rows = DeviceRows::read(snapshot, &self.namespaces);
        let pods =
            (self.reads_pods && has_use_for_pods(&rows)).then(|| everywhere_or_in(snapshot, PODS, &self.namespaces));
        if snapshot.is_waiting() {
            return None;
        }
        let pods = pods.map(|(all, unseen)| Pods {
            all: all.iter().flat_map(|rows| rows.iter()).filter_map(pod_use).collect(),
            unseen,
        });
        let devices = rows.snapshot(selectors.clone(), &snapshot.stopwatch());
        Some(Arc::new(InventorySnapshot::of(devices, &rows.claims, pods.unwrap_or_default(), &snapshot.stopwatch())))
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.first().copied().cloned().flatten()
    }
}
