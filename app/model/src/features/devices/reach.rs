//! Which nodes reach a device, and whether they take pods.

use std::collections::HashMap;

use super::slice::NodeAccess;
use crate::base::text::Label;
use crate::cache::snapshot::Rows;
use crate::kube::placement::{CORDON, NodeFacts};

/// Why an ordinary pod cannot run where a device is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stranded {
    Cordoned,
    NotReady,
    NoSuchNode,
    NoNodeSelected,
    /// Its node reaches an invalid pool, on which the scheduler may give a pod up.
    BesideInvalidPool,
    /// The nodes cannot be read, or there are too many node selectors to try.
    Unknown,
}

impl Stranded {
    /// Other taints do not count: a pod that wants a node's devices is written to tolerate them.
    pub fn of(node: &NodeFacts) -> Option<Self> {
        let has = |key: &str| node.taints.iter().any(|taint| taint.key == key);
        let is_down = has("node.kubernetes.io/not-ready") || has("node.kubernetes.io/unreachable");
        is_down.then_some(Self::NotReady).or(has(CORDON).then_some(Self::Cordoned))
    }

    pub fn label(self) -> Label {
        match self {
            Self::Cordoned => Label("Cordoned", "已暂停调度"),
            Self::NotReady => Label("Not ready", "未就绪"),
            Self::NoSuchNode => Label("No such node", "节点不存在"),
            Self::NoNodeSelected => Label("No node that takes pods reaches it", "没有可调度的节点能访问它"),
            Self::BesideInvalidPool => Label("Has an invalid pool", "存在无效的设备池"),
            Self::Unknown => Label("Its nodes are not known", "无法得知其节点"),
        }
    }
}

/// Tells of many devices whether they are stranded.
pub struct NodeIndex<'a> {
    /// `None` if they cannot be read.
    by_name: Option<HashMap<&'a str, &'a NodeFacts>>,
    open: Vec<&'a NodeFacts>,
    invalid: ByNode<'a, ()>,
    /// How many more times a selector may be tried on a node.
    tries: usize,
    /// The devices of one slice often have equal selectors.
    last: Option<(NodeAccess, Option<Stranded>)>,
}

impl<'a> NodeIndex<'a> {
    const TRIES: usize = 2_000_000;

    /// `invalid` are the reaches of the invalid pools.
    pub fn new(nodes: Option<&'a Rows>, invalid: &'a [NodeAccess]) -> Self {
        let all = || nodes.into_iter().flat_map(Rows::with::<NodeFacts>).map(|(_, node)| node);
        let by_name = nodes.map(|_| all().map(|node| (&*node.name, node)).collect());
        Self {
            by_name,
            open: all().filter(|node| Stranded::of(node).is_none()).collect(),
            invalid: invalid.iter().map(|reach| (reach, ())).collect(),
            tries: Self::TRIES,
            last: None,
        }
    }

    pub fn stranded(&mut self, reach: &NodeAccess) -> Option<Stranded> {
        match (reach, &self.by_name, &self.last) {
            (_, None, _) => Some(Stranded::Unknown),
            (NodeAccess::Node(name), Some(all), _) => all.get(&**name).map_or(Some(Stranded::NoSuchNode), |node| {
                Stranded::of(node).or_else(|| self.invalid.at(node, true).next().map(|_| Stranded::BesideInvalidPool))
            }),
            (_, _, Some((last, stranded))) if last == reach => *stranded,
            _ if self.tries == 0 => Some(Stranded::Unknown),
            _ => {
                let first = self.open.iter().position(|node| reach.includes(node));
                self.tries = self.tries.saturating_sub(first.unwrap_or(self.open.len()));
                self.last.insert((reach.clone(), first.is_none().then_some(Stranded::NoNodeSelected))).1
            }
        }
    }
}

/// Things that each have a [`NodeAccess`], found by node.
pub struct ByNode<'a, T> {
    local: HashMap<&'a str, Vec<T>>,
    others: Vec<(&'a NodeAccess, Vec<T>)>,
}

impl<'a, T> FromIterator<(&'a NodeAccess, T)> for ByNode<'a, T> {
    fn from_iter<I: IntoIterator<Item = (&'a NodeAccess, T)>>(items: I) -> Self {
        let mut all = Self { local: HashMap::new(), others: Vec::new() };
        for (reach, item) in items {
            match (reach, all.others.last_mut()) {
                (NodeAccess::Node(name), _) => all.local.entry(name).or_default().push(item),
                (_, Some((last, items))) if *last == reach => items.push(item),
                _ => all.others.push((reach, vec![item])),
            }
        }
        all
    }
}

impl<T> ByNode<'_, T> {
    /// Each with whether it is certain. Without the node's labels, a node selector may or may not pick it.
    pub fn at(&self, node: &NodeFacts, has_labels: bool) -> impl Iterator<Item = (&T, bool)> {
        let local = self.local.get(&*node.name).into_iter().flatten().map(|item| (item, true));
        let others = self.others.iter().filter(move |(reach, _)| !has_labels || reach.includes(node));
        local.chain(others.flat_map(move |(reach, items)| {
            items.iter().map(move |item| (item, has_labels || **reach == NodeAccess::AllNodes))
        }))
    }

    /// How many node selectors [`at`](Self::at) tries.
    pub fn selectors(&self) -> usize {
        self.others.len()
    }

    pub fn is_empty(&self) -> bool {
        self.local.is_empty() && self.others.is_empty()
    }
}
