//! Which pods and templates a Service's selector picks.

use std::collections::HashMap;

use crate::base::nearest::{ALIKE, likeness};
use crate::base::text::Text;
use crate::cache::interner::Labels;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::facts::{PodFacts, PodSpecFacts, ServiceFacts, WorkloadFacts};
use crate::kube::resources::{PODS, SERVICES, WORKLOADS};
use crate::text;

/// How many labels are compared with the selectors of one namespace, in search of the nearest.
const MAX_COMPARISONS: usize = 200_000;

/// The labels that a pod has, or that a workload gives to its pods.
pub fn labels(row: &Row) -> &Labels {
    row.facts::<WorkloadFacts>().map_or(&row.labels, |workload| &workload.labels)
}

pub fn spec(row: &Row) -> Option<&PodSpecFacts> {
    row.facts::<PodFacts>().map(|pod| &*pod.spec).or(row.facts::<WorkloadFacts>().map(|workload| &*workload.spec))
}

/// Pods or workloads, by each of their [`labels`].
pub struct LabelIndex<'a> {
    rows: &'a [Row],
    by_pair: HashMap<(&'a str, &'a str), Vec<&'a Row>>,
    comparisons: std::cell::Cell<usize>,
}

impl<'a> LabelIndex<'a> {
    pub fn new(rows: &'a [Row]) -> Self {
        let mut by_pair = HashMap::<_, Vec<_>>::new();
        for row in rows {
            labels(row).iter().for_each(|pair| by_pair.entry(pair).or_default().push(row));
        }
        Self { rows, by_pair, comparisons: 0.into() }
    }

    /// An empty selector picks nothing.
    pub fn select(&self, selector: &'a Labels) -> Vec<&'a Row> {
        let sharing = selector.iter().map(|pair| self.by_pair.get(&pair).map_or(&[][..], Vec::as_slice));
        let fewest = sharing.min_by_key(|rows| rows.len()).unwrap_or_default();
        fewest.iter().copied().filter(|row| selector.selects(labels(row))).collect()
    }

    /// The row whose labels a selector most nearly picks, and how nearly, from 0 to 1.
    pub fn nearest(&self, selector: &Labels) -> Option<(f64, &'a Row)> {
        let score = |row: &Row| {
            self.comparisons.set(self.comparisons.get() + selector.iter().len() * labels(row).iter().len());
            let sum: f64 =
                selector.iter().map(|pair| counterpart(pair, labels(row)).map_or(0.0, |(score, _)| score)).sum();
            sum / selector.iter().len() as f64
        };
        let affordable = self.rows.iter().take_while(|_| self.comparisons.get() < MAX_COMPARISONS);
        let scored = affordable.map(|row| (score(row), row)).filter(|(score, _)| *score > 0.0);
        scored.min_by(|(one, _), (other, _)| other.total_cmp(one))
    }
}

/// The label that a selector's pair was most likely meant for. The same key counts for something, whatever its value.
pub fn counterpart<'l>((key, value): (&str, &str), labels: &'l Labels) -> Option<(f64, (&'l str, &'l str))> {
    let scored = labels.iter().filter_map(|own @ (own_key, own_value)| {
        let score = match (own_key == key, own_value == value) {
            (true, _) => 0.1 + 0.9 * likeness(value, own_value),
            (false, true) => ALIKE + 0.3 * likeness(key, own_key),
            _ => return None,
        };
        Some((score, own))
    });
    scored.max_by(|(one, _), (other, _)| one.total_cmp(other))
}

/// The workloads whose templates stand for themselves, and not those that another workload has made.
pub fn templates(context: &Context) -> Vec<Row> {
    let all = WORKLOADS.iter().flat_map(|resource| context.each(resource).to_vec());
    all.filter(|row| row.facts::<WorkloadFacts>().is_some() && context.owners(row).is_empty()).collect()
}

pub fn takes_requests(pod: &Row, service: &ServiceFacts) -> bool {
    service.sends_to_unready || (!pod.is_deleting() && pod.facts().is_some_and(PodFacts::is_ready))
}

/// Whether a Service has a pod to send to, with the Service. `None` if that is not known.
fn serving(context: &Context, namespace: &str, name: &str) -> Option<(Option<Row>, bool)> {
    let Some(row) = context.snapshot.peek(SERVICES, Some(namespace))?.named(name).cloned() else {
        return Some((None, false));
    };
    let service = row.facts::<ServiceFacts>().filter(|service| !service.selector.is_empty())?;
    let pods = context.snapshot.peek(PODS, Some(namespace))?;
    let is_served = pods.iter().any(|pod| service.selector.selects(&pod.labels) && takes_requests(pod, service));
    Some((Some(row.clone()), is_served))
}

pub fn is_served(context: &Context, namespace: &str, name: &str) -> bool {
    serving(context, namespace, name).is_some_and(|(_, is_served)| is_served)
}

/// Why a Service that the API server calls is known not to answer, with the Service if it exists.
pub fn unserved(context: &Context, namespace: &str, name: &str) -> Option<(Text, Option<Row>)> {
    Some(match serving(context, namespace, name).filter(|_| !name.is_empty())? {
        (_, true) => return None,
        (None, _) => {
            (text!("Its Service {namespace}/{name} does not exist.", "它的服务 {namespace}/{name} 不存在。"), None)
        }
        (row, _) => {
            (text!("Its Service {namespace}/{name} has no endpoints.", "它的服务 {namespace}/{name} 没有端点。"), row)
        }
    })
}
