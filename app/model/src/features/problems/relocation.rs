//! Whether the pods of some nodes would find room on the others, by the scheduler's filters.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::context::Context;
use super::facts::PodFacts;
use super::rules::scheduling::{Occupancy, place};
use crate::base::text::Text;
use crate::cache::analysis::{Analysis, Scope};
use crate::cache::interner::Interner;
use crate::cache::row::{CachedRow, Facts};
use crate::cache::snapshot::{Rows, Snapshot};
use crate::kube::placement::NodeFacts;
use crate::kube::resources::{NODES, PODS};
use crate::kube::views::{Object, Pod};
use crate::list::row::Summary;

/// The pods that are left after this long get no answer.
const BUDGET: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Relocation {
    pub leaving: Vec<String>,
    pub pods: Arc<[Value]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rescheduling {
    /// The scheduler may well choose another.
    On(String),
    Nowhere(Text),
}

impl Analysis for Relocation {
    type Memo = ();
    /// By a pod's uid. Empty for whoever may not read all nodes and pods.
    type Part = HashMap<String, Rescheduling>;
    type Report = Self::Part;

    fn scope(&self) -> &Scope {
        &Scope::Everything
    }

    /// The largest go first, and each takes its room from those after it.
    fn part(&self, snapshot: &dyn Snapshot, (): &(), _: &str) -> Self::Part {
        let (Ok(nodes), Ok(pods)) = (snapshot.list(NODES, None), snapshot.list(PODS, None)) else {
            return HashMap::new();
        };
        let stays = |pod: &&Arc<CachedRow>| !self.leaving.iter().any(|node| pod.node.as_deref() == Some(node));
        let mut occupancy = Arc::new(Occupancy::of(&pods.iter().filter(stays).cloned().collect::<Rows>(), true, false));
        let (mut interner, elapsed) = (Interner::default(), snapshot.stopwatch());
        let mut successors: Vec<_> = self.pods.iter().map(|pod| successor(pod, &mut interner)).collect();
        successors
            .sort_by_cached_key(|row| std::cmp::Reverse(row.facts::<PodFacts>().map(|pod| pod.spec.requests.clone())));
        let judge = |mut row: CachedRow| {
            let context = Context::new(snapshot, &row.namespace);
            let room = match place(&context, &Arc::new(row.clone()), &nodes, &self.leaving, &occupancy)? {
                Ok(node) => {
                    row.node = Some(node.as_str().into());
                    Arc::get_mut(&mut occupancy)?.add(&Arc::new(row.clone()));
                    // The filters do not know whether that node has the devices that it claims.
                    let (pod, facts) = (row.facts::<PodFacts>()?, nodes.named(&node)?.facts::<NodeFacts>()?);
                    let asks_a_class =
                        pod.spec.requests.iter().any(|(name, amount)| *amount > 0 && facts.allocatable(name) == 0);
                    (pod.consumer.is_none() && !asks_a_class).then_some(Rescheduling::On(node))?
                }
                Err(why) => Rescheduling::Nowhere(why),
            };
            Some((row.uid.to_string(), room))
        };
        successors.into_iter().take_while(|_| elapsed() < BUDGET).filter_map(judge).collect()
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.first().copied().cloned().unwrap_or_default()
    }
}

/// The pod as its controller would make it again.
fn successor(pod: &Value, interner: &mut Interner) -> CachedRow {
    let mut pod = pod.clone();
    (pod["spec"]["nodeName"], pod["status"]) = (Value::Null, Value::Null);
    let facts = Facts::new(PodFacts::of(Pod::of(&pod), interner));
    CachedRow::new(PODS, Object::of(&pod), Summary::default(), facts, interner)
}
