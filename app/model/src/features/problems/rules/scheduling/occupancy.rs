//! What the pods on each node take of it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::Arc;

use arcstr::ArcStr;

use crate::cache::snapshot::Rows;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::facts::{PodFacts, Port};
use crate::kube::resources::PODS;

#[derive(Default)]
pub struct Occupancy {
    /// Whether it counts the pods of every namespace, and not only those of the reader's.
    pub is_complete: bool,
    nodes: HashMap<ArcStr, NodeLoad>,
    /// The pods that are on a node and have not ended.
    pub pods: Vec<Row>,
    /// Those of them that have a required anti-affinity.
    pub repelling: Vec<Row>,
    /// The terminating pods, if it does not count them.
    pub left_out: Vec<Row>,
}

#[derive(Default)]
struct NodeLoad {
    /// In thousandths.
    requested: HashMap<Box<str>, i128>,
    host_ports: Vec<(Port, Row)>,
    /// The pods that hold each extended resource.
    extended: Vec<(Box<str>, Row)>,
}

/// For one round of namespaces: the whole cluster's, as it is and as it will be once the terminating pods are gone.
#[derive(Default)]
pub struct OccupancyMemo([OnceCell<Arc<Occupancy>>; 2]);

impl OccupancyMemo {
    pub fn get(&self, context: &Context, with_terminating: bool) -> Arc<Occupancy> {
        let of = |pods: &Rows, is_complete| Arc::new(Occupancy::of(pods, is_complete, with_terminating));
        match context.snapshot.list(PODS, None) {
            Ok(pods) => self.0[usize::from(with_terminating)].get_or_init(|| of(&pods, true)).clone(),
            Err(_) => of(&context.each(PODS), false),
        }
    }
}

impl Occupancy {
    pub fn of(pods: &Rows, is_complete: bool, with_terminating: bool) -> Self {
        let mut all = Self { is_complete, ..Self::default() };
        for (row, _) in pods.with::<PodFacts>().filter(|(_, pod)| !pod.finished) {
            if row.is_deleting() && !with_terminating { all.left_out.push(row.clone()) } else { all.add(row) }
        }
        all
    }

    /// A pod without a node takes nothing.
    pub fn add(&mut self, row: &Row) {
        let (Some(node), Some(pod)) = (&row.node, row.facts::<PodFacts>()) else { return };
        let load = self.nodes.entry(node.clone()).or_default();
        for (name, amount) in pod.spec.requests.iter().map(|(name, amount)| (&**name, *amount)).chain([("pods", 1000)])
        {
            match load.requested.get_mut(name) {
                Some(sum) => *sum = sum.saturating_add(amount),
                None => _ = load.requested.insert(name.into(), amount),
            }
        }
        let extended = pod.spec.extended_requests().map(|(name, _)| (name.into(), row.clone()));
        load.extended.extend(extended);
        let taken = pod.spec.ports.iter().filter(|port| port.host_port != 0);
        load.host_ports.extend(taken.map(|port| (port.clone(), row.clone())));
        self.repelling.extend((!pod.spec.anti_affinity.is_empty()).then(|| row.clone()));
        self.pods.push(row.clone());
    }

    pub fn requested(&self, node: &str, resource: &str) -> i128 {
        self.nodes.get(node).and_then(|load| load.requested.get(resource)).copied().unwrap_or_default()
    }

    /// Nobody, unless it is an extended resource.
    pub fn holders_of(&self, node: &str, resource: &str) -> impl Iterator<Item = &Row> {
        let all = self.nodes.get(node).into_iter().flat_map(|load| &load.extended);
        all.filter(move |(name, _)| **name == *resource).map(|(_, pod)| pod)
    }

    pub fn holder_of(&self, node: &str, port: &Port) -> Option<&Row> {
        self.nodes.get(node)?.host_ports.iter().find(|(taken, _)| port.conflicts_with(taken)).map(|(_, pod)| pod)
    }
}
