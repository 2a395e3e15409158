//! The scheduler's filters, each of which can rule a node out.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::occupancy::Occupancy;
use super::topology::{Topology, TopologyFailure};
use crate::cache::snapshot::Rows;
use crate::features::problems::context::Row;
use crate::features::problems::facts::{ClaimFacts, VolumeFacts};
use crate::features::problems::rules::troubled_pod::{ClassRequest, TroubledPod};
use crate::features::problems::rules::{storage, volumes};
use crate::kube::placement::{Exclusion, NodeFacts, Placement};
use crate::kube::resources::VOLUMES;

/// The first filter that a node fails. Nodes that fail alike have equal failures, and one that came further is greater.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FilterFailure {
    Excluded(Exclusion),
    Volume {
        claim: String,
        volume: String,
        exclusion: Exclusion,
    },
    HostPort {
        port: i64,
        protocol: String,
    },
    /// With the request, in thousandths.
    Resource {
        name: String,
        request: i128,
    },
    Topology(TopologyFailure),
}

/// A node that is ruled out.
pub struct RuledOut<'a> {
    pub node: &'a NodeFacts,
    /// For a resource, how much of it is free. If not every pod may be read, that is an upper bound.
    pub free: i128,
    pub is_exact: bool,
    /// The pods that have the port, or the extended resource.
    pub holders: Vec<Row>,
}

impl<'a> RuledOut<'a> {
    fn new(node: &'a NodeFacts) -> Self {
        Self { node, free: 0, is_exact: true, holders: Vec::new() }
    }
}

/// The nodes by the filter that they fail, or else a node that passes them all.
type FilterFailures<'a> = Result<BTreeMap<FilterFailure, Vec<RuledOut<'a>>>, &'a NodeFacts>;

pub struct Filters<'a> {
    pod: &'a TroubledPod<'a>,
    nodes: &'a Rows,
    occupancy: Box<dyn Fn() -> Arc<Occupancy> + 'a>,
    placement: Placement,
    /// For each claim, the volumes of which it needs one.
    volumes: Vec<(Row, Vec<Row>)>,
    /// A node that does not offer one of these may meet it from its slices.
    of_classes: Vec<ClassRequest<'a>>,
    /// Only a node that the pod could otherwise take makes it worth reading the cluster's pods.
    peers: OnceCell<(Arc<Occupancy>, Topology)>,
}

impl<'a> Filters<'a> {
    pub fn new(pod: &'a TroubledPod<'a>, nodes: &'a Rows, occupancy: impl Fn() -> Arc<Occupancy> + 'a) -> Self {
        let usable = |row: Row| {
            let claim: &ClaimFacts = row.facts()?;
            let volumes = match claim.is_bound() {
                true => vec![pod.context.list(VOLUMES)?.named(&claim.volume)?.clone()],
                false => storage::candidates(pod.context, &row, claim)?,
            };
            Some((row, volumes))
        };
        let volumes = volumes::claims(pod).into_iter().filter_map(usable).collect();
        Self {
            pod,
            nodes,
            occupancy: Box::new(occupancy),
            placement: Placement::of_pod(pod.spec()),
            volumes,
            of_classes: pod.class_requests(),
            peers: OnceCell::new(),
        }
    }

    /// The nodes named in `closed` are passed over.
    pub fn failures(&self, closed: &[String]) -> FilterFailures<'a> {
        self.misfits_of(self.considered().filter(|node| !closed.contains(&node.name)))
    }

    pub fn misfits_of(&self, nodes: impl Iterator<Item = &'a NodeFacts>) -> FilterFailures<'a> {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for node in nodes {
            let mut ruled_out = RuledOut::new(node);
            groups.entry(self.failure(&mut ruled_out).ok_or(node)?).or_default().push(ruled_out);
        }
        Ok(groups)
    }

    /// Those that pass them all.
    pub fn passed(&self) -> Vec<&'a NodeFacts> {
        self.considered().filter(|node| self.failure(&mut RuledOut::new(node)).is_none()).collect()
    }

    /// A DaemonSet's pod is made for one node.
    fn considered(&self) -> impl Iterator<Item = &'a NodeFacts> + use<'a> {
        let own = self.pod.facts.intended_node.as_deref().filter(|_| self.pod.row.owner.is_some());
        let considered = own.and_then(|name| self.nodes.named(name)).map_or(&self.nodes[..], std::slice::from_ref);
        considered.iter().filter_map(|row| row.facts())
    }

    fn failure(&self, ruled_out: &mut RuledOut) -> Option<FilterFailure> {
        let node = ruled_out.node;
        let exclusion = self.placement.exclusion(node).filter(Exclusion::is_certain);
        if let Some(failure) = exclusion.map(FilterFailure::Excluded).or_else(|| self.volume(node)) {
            return Some(failure);
        }
        let (occupancy, topology) = self.peers.get_or_init(|| {
            let occupancy = (self.occupancy)();
            let topology = Topology::of(self.pod, self.nodes, &self.placement, &occupancy);
            (occupancy, topology)
        });
        let spec = &self.pod.facts.spec;
        if let Some((port, holder)) =
            spec.ports.iter().find_map(|port| Some((port, occupancy.holder_of(&node.name, port)?)))
        {
            ruled_out.holders.push(holder.clone());
            return Some(FilterFailure::HostPort { port: port.host_port, protocol: port.protocol.to_string() });
        }
        for (name, request) in spec.requests.iter().map(|(name, amount)| (&**name, *amount)).chain([("pods", 1000)]) {
            let allocatable = node.allocatable(name);
            let free = allocatable.saturating_sub(occupancy.requested(&node.name, name)).max(0);
            if request > free && !(allocatable == 0 && self.of_classes.iter().any(|one| one.resource == name)) {
                ruled_out.holders.extend(occupancy.holders_of(&node.name, name).cloned());
                (ruled_out.free, ruled_out.is_exact) = (free, occupancy.is_complete);
                return Some(FilterFailure::Resource { name: name.to_owned(), request });
            }
        }
        topology.failure(node).map(FilterFailure::Topology)
    }

    fn volume(&self, node: &NodeFacts) -> Option<FilterFailure> {
        self.volumes.iter().find_map(|(claim, volumes)| {
            let exclusions = volumes.iter().map(|volume| volume.facts::<VolumeFacts>()?.reach.mismatch(node));
            let exclusion = exclusions.collect::<Option<Vec<_>>>()?.into_iter().next()?;
            Some(FilterFailure::Volume {
                claim: claim.name.to_string(),
                volume: volumes[0].name.to_string(),
                exclusion,
            })
        })
    }
}
