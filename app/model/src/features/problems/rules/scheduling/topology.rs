//! Where a pod may go, given where other pods are: affinity, anti-affinity and spread.

use std::collections::{HashMap, HashSet};

use super::occupancy::Occupancy;
use crate::cache::snapshot::Rows;
use crate::features::problems::context::Row;
use crate::features::problems::facts::{AffinityTerm, PodFacts};
use crate::features::problems::rules::troubled_pod::TroubledPod;
use crate::kube::placement::{NodeFacts, Placement};
use crate::kube::resources::NAMESPACES;
use crate::kube::selector::{Requirement, Selector};
use crate::kube::views::TopologySpreadConstraint;

/// How a node fails one of these demands. Selectors are as kubectl spells them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TopologyFailure {
    NoLabel {
        key: String,
    },
    Affinity {
        selector: String,
        key: String,
    },
    AntiAffinity {
        selector: String,
        key: String,
    },
    /// By the anti-affinity of a pod that is there.
    Repelled {
        selector: String,
        key: String,
    },
    Spread {
        selector: String,
        key: String,
        max_skew: i64,
    },
}

/// The values of one topology key in which a pod may not be, or must be.
struct Domains {
    failure: TopologyFailure,
    key: String,
    /// `None` admits any value.
    values: Option<HashSet<String>>,
    is_required: bool,
}

pub struct Topology(Vec<Domains>);

impl Topology {
    pub fn of(pod: &TroubledPod, nodes: &Rows, placement: &Placement, occupancy: &Occupancy) -> Self {
        let peers = Peers { pod, nodes, occupancy };
        let mut all = peers.affinity();
        all.extend(peers.anti_affinity());
        all.extend(peers.spread(placement));
        Self(all)
    }

    pub fn failure(&self, node: &NodeFacts) -> Option<TopologyFailure> {
        self.0.iter().find_map(|domains| match (node.label(&domains.key), &domains.values) {
            (None, _) => domains.is_required.then(|| TopologyFailure::NoLabel { key: domains.key.clone() }),
            (Some(value), Some(values)) if values.contains(value) != domains.is_required => {
                Some(domains.failure.clone())
            }
            _ => None,
        })
    }
}

struct Peers<'a> {
    pod: &'a TroubledPod<'a>,
    nodes: &'a Rows,
    occupancy: &'a Occupancy,
}

impl Peers<'_> {
    /// Whether a term of a pod in namespace `home` is about another pod.
    fn matches(&self, term: &AffinityTerm, home: &str, other: &Row) -> bool {
        let is_selected = |selector: &Selector| {
            let namespace = || self.pod.context.list(NAMESPACES)?.named(&other.namespace).cloned();
            selector.0.is_empty() || namespace().is_some_and(|row| selector.matches(|key| row.label(key)))
        };
        term.selects(&other.labels)
            && match (&term.namespaces[..], &term.namespace_selector) {
                ([], None) => *other.namespace == *home,
                (named, selector) => {
                    named.iter().any(|one| **one == *other.namespace) || selector.as_ref().is_some_and(is_selected)
                }
            }
    }

    fn domain_of(&self, pod: &Row, key: &str) -> Option<String> {
        self.nodes.named(pod.node.as_deref()?)?.label(key).map(str::to_owned)
    }

    /// A pod counts only if it matches every term. The first of a group that wants its own kind may go anywhere.
    fn affinity(&self) -> Vec<Domains> {
        let (terms, home) = (AffinityTerm::all_of(self.pod.spec().affinity().pod_affinity()), &*self.pod.row.namespace);
        let is_local =
            |term: &AffinityTerm| term.namespace_selector.is_none() && term.namespaces.iter().all(|one| one == home);
        if terms.is_empty() || !(self.occupancy.is_complete || terms.iter().all(is_local)) {
            return Vec::new();
        }
        let matches_all = |other: &&Row| terms.iter().all(|term| self.matches(term, home, other));
        let wanted: Vec<_> = self.occupancy.pods.iter().filter(matches_all).collect();
        let values = |term: &AffinityTerm| {
            wanted.iter().filter_map(|other| self.domain_of(other, &term.topology_key)).collect::<HashSet<_>>()
        };
        let is_first = matches_all(&self.pod.row) && terms.iter().all(|term| values(term).is_empty());
        let domains = terms.iter().map(|term| Domains {
            failure: TopologyFailure::Affinity { selector: spell(term), key: term.topology_key.clone() },
            key: term.topology_key.clone(),
            values: (!is_first).then(|| values(term)),
            is_required: true,
        });
        domains.collect()
    }

    fn anti_affinity(&self) -> Vec<Domains> {
        let barred = |failure, term: &AffinityTerm, values| Domains {
            failure,
            key: term.topology_key.clone(),
            values: Some(values),
            is_required: false,
        };
        let own = self.pod.facts.spec.anti_affinity.iter().map(|term| {
            let avoided = self.occupancy.pods.iter().filter(|other| self.matches(term, &self.pod.row.namespace, other));
            let values = avoided.filter_map(|other| self.domain_of(other, &term.topology_key)).collect();
            barred(
                TopologyFailure::AntiAffinity { selector: spell(term), key: term.topology_key.clone() },
                term,
                values,
            )
        });
        let mut theirs = Vec::<(&AffinityTerm, HashSet<String>)>::new();
        for other in &self.occupancy.repelling {
            let terms = other.facts::<PodFacts>().into_iter().flat_map(|facts| facts.spec.anti_affinity.iter());
            for term in terms.filter(|term| self.matches(term, &other.namespace, self.pod.row)) {
                let index = theirs.iter().position(|(known, _)| *known == term).unwrap_or(theirs.len());
                theirs.extend((index == theirs.len()).then(|| (term, HashSet::new())));
                theirs[index].1.extend(self.domain_of(other, &term.topology_key));
            }
        }
        let theirs = theirs.into_iter().map(|(term, values)| {
            barred(TopologyFailure::Repelled { selector: spell(term), key: term.topology_key.clone() }, term, values)
        });
        own.chain(theirs).collect()
    }

    fn spread(&self, placement: &Placement) -> Vec<Domains> {
        let constraints = self.pod.spec().topology_spread_constraints().iter();
        let constraints: Vec<_> = constraints.filter(|one| one.when_unsatisfiable() == "DoNotSchedule").collect();
        let has_keys = |node: &NodeFacts| constraints.iter().all(|one| node.label(one.topology_key()).is_some());
        let domains = |constraint: &TopologySpreadConstraint| {
            let (key, own) = (constraint.topology_key(), self.pod.row);
            let is_counted = |node: &NodeFacts| {
                has_keys(node)
                    && (constraint.node_affinity_policy() == "Ignore" || placement.mismatch(node).is_none())
                    && (constraint.node_taints_policy() != "Honor" || placement.untolerated(node).is_none())
            };
            let nodes = self.nodes.with::<NodeFacts>().filter(|(_, node)| is_counted(node));
            let domain_of: HashMap<_, _> =
                nodes.filter_map(|(row, node)| Some((&*row.name, node.label(key)?))).collect();
            let mut selector = Selector::of(constraint.label_selector());
            let own_labels =
                constraint.match_label_keys().iter().filter_map(|key| Some(Requirement::equals(key, own.label(key)?)));
            let missing: Vec<_> = own_labels.filter(|one| !selector.0.contains(one)).collect();
            selector.0.extend(missing);
            let selects = |pod: &Row| constraint.label_selector().exists() && selector.matches(|key| pod.label(key));
            let mut counts: HashMap<&str, i64> = domain_of.values().map(|domain| (*domain, 0)).collect();
            let is_peer = |pod: &&Row| {
                pod.namespace == own.namespace && !pod.is_deleting() && !selector.0.is_empty() && selects(pod)
            };
            for domain in
                self.occupancy.pods.iter().filter(is_peer).filter_map(|pod| domain_of.get(pod.node.as_deref()?))
            {
                *counts.entry(domain).or_default() += 1;
            }
            let least = counts
                .values()
                .min()
                .filter(|_| counts.len() as i64 >= constraint.min_domains())
                .copied()
                .unwrap_or_default();
            let fits = |count: i64| count + i64::from(selects(own)) - least <= constraint.max_skew();
            let all = self.nodes.iter().filter_map(|node| node.label(key));
            let values =
                all.filter(|domain| fits(counts.get(domain).copied().unwrap_or_default())).map(str::to_owned).collect();
            let failure = TopologyFailure::Spread {
                selector: selector.to_string(),
                key: key.to_owned(),
                max_skew: constraint.max_skew(),
            };
            Domains { failure, key: key.to_owned(), values: Some(values), is_required: true }
        };
        constraints.iter().map(domains).collect()
    }
}

fn spell(term: &AffinityTerm) -> String {
    term.pods.as_ref().map(Selector::to_string).unwrap_or_default()
}
