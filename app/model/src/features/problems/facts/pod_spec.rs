//! What is kept of every pod's spec and every template. Equal ones are held once, and so are the parts that
//! applications of one chart have in common.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::address::Address;
use crate::cache::interner::{Interner, Labels};
use crate::kube::pod::{Container, ContainerRole, containers};
use crate::kube::references::{self, ReadAtStart, Reference};
use crate::kube::requests::{Bound, demand, is_extended};
use crate::kube::selector::Selector;
use crate::kube::views::{LabelSelector, NonEmpty, Pod, PodAffinity, PodSpec};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PodSpecFacts {
    pub containers: Arc<Vec<ContainerFacts>>,
    pub ports: Arc<Vec<Port>>,
    /// What the scheduler reserves, in thousandths.
    pub requests: Arc<Vec<(Box<str>, i128)>>,
    pub references: Box<[Arc<Reference>]>,
    pub read_at_start: Box<[Arc<ReadAtStart>]>,
    /// Empty for a pod that has a controller, whose template has them.
    pub addresses: Box<[Address]>,
    /// It keeps other pods away too.
    pub anti_affinity: Arc<Vec<AffinityTerm>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ContainerFacts {
    pub name: Box<str>,
    list: &'static str,
    index: usize,
    /// Of CPU and memory, those for which a container that keeps running has neither a request nor a limit.
    pub unrequested: Box<[&'static str]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Port {
    pub name: Box<str>,
    pub number: i64,
    pub protocol: Box<str>,
    /// 0 if it takes none.
    pub host_port: i64,
    /// Empty for all of the node's addresses.
    pub host_ip: Box<str>,
}

/// A required term of a pod's affinity or anti-affinity.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AffinityTerm {
    /// `None` matches no pod.
    pub pods: Option<Selector>,
    pub namespaces: Vec<String>,
    pub namespace_selector: Option<Selector>,
    pub topology_key: String,
}

impl PodSpecFacts {
    pub fn of_pod(pod: Pod, interner: &mut Interner) -> Arc<Self> {
        Self::of(pod.spec(), !pod.metadata().controller().exists(), interner)
    }

    pub fn of_template(spec: PodSpec, interner: &mut Interner) -> Arc<Self> {
        Self::of(spec, true, interner)
    }

    fn of(spec: PodSpec, with_addresses: bool, interner: &mut Interner) -> Arc<Self> {
        let mut all = containers(spec);
        all.retain(|container| container.role != ContainerRole::Ephemeral);
        let lasting = all.iter().filter(|container| container.role != ContainerRole::Init);
        let ports = lasting.flat_map(|container| container.ports()).map(|port| Port {
            name: port.name().into(),
            number: port.container_port(),
            protocol: port.protocol().non_empty().unwrap_or("TCP").into(),
            host_port: port.host_port(),
            host_ip: port.host_ip().trim_start_matches("0.0.0.0").into(),
        });
        let requested =
            all.iter().map(|one| one.resources().requests()).chain([spec.resources().requests(), spec.overhead()]);
        let requested: BTreeSet<_> = requested.flat_map(|amounts| amounts.iter().map(|(name, _)| name)).collect();
        let container = |container: &Container| {
            let amounts =
                [container.resources().requests(), container.resources().limits(), spec.resources().requests()];
            let lacks = |name: &&str| {
                container.role != ContainerRole::Init && amounts.iter().all(|all| all.get(name).is_none())
            };
            let unrequested = ["cpu", "memory"].into_iter().filter(lacks).collect();
            ContainerFacts {
                name: container.name().into(),
                list: container.role.list(),
                index: container.index,
                unrequested,
            }
        };
        let facts = Self {
            containers: interner.value(all.iter().map(container).collect()),
            ports: interner.value(ports.collect()),
            requests: interner
                .value(requested.into_iter().map(|name| (name.into(), demand(spec, Bound::Requests, name))).collect()),
            references: interner.values(references::of(spec)),
            read_at_start: interner.values(all.iter().flat_map(|container| references::read_at_start(spec, container))),
            addresses: all.iter().filter(|_| with_addresses).flat_map(|one| Address::all_of(one, interner)).collect(),
            anti_affinity: interner.value(AffinityTerm::all_of(spec.affinity().pod_anti_affinity())),
        };
        interner.value(facts)
    }

    /// Below the pod's spec, in the API server's spelling.
    pub fn container_path(&self, name: &str) -> Option<String> {
        let container = self.containers.iter().find(|container| *container.name == *name)?;
        Some(format!("{}[{}]", container.list, container.index))
    }

    /// In thousandths.
    pub fn extended_requests(&self) -> impl Iterator<Item = (&str, i128)> {
        self.requests
            .iter()
            .map(|(name, amount)| (&**name, *amount))
            .filter(|(name, amount)| *amount > 0 && is_extended(name))
    }

    pub fn reference(&self, resource: &str, name: &str) -> Option<&Reference> {
        self.references.iter().find(|one| one.resource == resource && *one.name == *name).map(Arc::as_ref)
    }

    pub fn names_of(&self, resource: &str) -> impl Iterator<Item = &str> {
        self.references.iter().filter(move |one| one.resource == resource).map(|one| &*one.name)
    }
}

impl Port {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let same_address = self.host_ip.is_empty() || other.host_ip.is_empty() || self.host_ip == other.host_ip;
        self.host_port != 0 && (self.host_port, &self.protocol) == (other.host_port, &other.protocol) && same_address
    }
}

/// Like `http 8080/TCP`.
impl std::fmt::Display for Port {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let space = if self.name.is_empty() { "" } else { " " };
        write!(out, "{}{space}{}/{}", self.name, self.number, self.protocol)
    }
}

impl AffinityTerm {
    pub fn all_of(affinity: PodAffinity) -> Vec<Self> {
        let selector = |selector: LabelSelector| selector.exists().then(|| Selector::of(selector));
        let terms = affinity.required_during_scheduling_ignored_during_execution().iter().map(|term| Self {
            pods: selector(term.label_selector()),
            namespaces: term.namespaces().iter().map(str::to_owned).collect(),
            namespace_selector: selector(term.namespace_selector()),
            topology_key: term.topology_key().to_owned(),
        });
        terms.collect()
    }

    pub fn selects(&self, labels: &Labels) -> bool {
        self.pods.as_ref().is_some_and(|selector| selector.matches(|key| labels.get(key)))
    }
}
