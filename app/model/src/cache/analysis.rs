//! A report that is worked out from cached rows, one namespace at a time, and shared by readers with the same rights.

use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::row::CachedRow;
use super::snapshot::Snapshot;
use crate::base::resource::ApiResource;
use crate::base::text::{Label, Text};
use crate::list::Freshness;
use crate::text;

/// Equal values share one report.
pub trait Analysis: Clone + Eq + Hash + Send + Sync + 'static {
    /// Work that the parts share.
    type Memo: Default + Send;
    type Part: PartialEq + Send;
    type Report: Send + Sync;

    /// The least time between two reports.
    const PACE: Duration = Duration::from_millis(100);

    fn scope(&self) -> &Scope;

    fn memo(_cluster: &impl ClusterState) -> Self::Memo {
        Self::Memo::default()
    }

    /// A subject is watched from the start, and any change to it renews the part of its namespace.
    fn is_subject(&self, _resource: &ApiResource) -> bool {
        false
    }

    /// Whether a change to a row can change a part.
    fn is_change(before: &CachedRow, after: &CachedRow) -> bool {
        before != after
    }

    /// Forgets what holds for one round of parts only.
    fn begin(_memo: &mut Self::Memo) {}

    /// An empty `namespace` stands for the objects that have none.
    fn part(&self, snapshot: &dyn Snapshot, memo: &Self::Memo, namespace: &str) -> Self::Part;

    fn report(&self, parts: &[&Self::Part]) -> Self::Report;
}

/// What the server keeps for a cluster, whoever asks.
pub trait ClusterState {
    /// Made on first use.
    fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T>;
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    Everything,
    Namespace(String),
    /// The objects that have no namespace.
    ClusterObjects,
}

impl Scope {
    /// Each of these namespaces has watches of its own. More are picked out of everything.
    const MAX_NAMESPACES: usize = 10;

    /// What covers these namespaces, or all if there are none.
    pub fn covering(namespaces: &[String]) -> Vec<Self> {
        match namespaces.len() {
            1..=Self::MAX_NAMESPACES => namespaces.iter().cloned().map(Self::Namespace).collect(),
            _ => vec![Self::Everything],
        }
    }

    /// The narrowest that holds an object of this namespace, or of none.
    pub fn around(namespace: Option<&str>) -> Self {
        namespace.map_or(Self::ClusterObjects, |namespace| Self::Namespace(namespace.to_owned()))
    }
}

/// A report, and how far it can be trusted.
#[derive(Debug)]
pub struct Outcome<Report> {
    pub report: Arc<Report>,
    /// The resources that it needs and that are not live.
    pub gaps: Arc<[Gap]>,
    /// Whether any subject could be read.
    pub has_subjects: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gap {
    /// Empty for all of them.
    pub resource: String,
    pub freshness: Freshness,
}

impl Gap {
    pub const STILL_READING: Label = Label("Still reading the cluster…", "仍在读取集群…");

    /// What to say below a list that was made with these gaps.
    pub fn note(gaps: &[Self]) -> Option<Text> {
        Some(match &gaps.first()?.freshness {
            Freshness::Failed(error) => {
                text!("This may be incomplete.", "此列表可能不完整。").then(error.message.clone())
            }
            Freshness::Stale { error, .. } => {
                text!("This may be out of date.", "此列表可能已过时。").then(error.message.clone())
            }
            _ => Self::STILL_READING.into(),
        })
    }
}

impl<Report> Clone for Outcome<Report> {
    fn clone(&self) -> Self {
        Self { report: self.report.clone(), gaps: self.gaps.clone(), has_subjects: self.has_subjects }
    }
}

impl<Report> Outcome<Report> {
    pub fn has_failed(&self, resource: &str) -> bool {
        self.gaps.iter().any(|gap| gap.resource == resource && matches!(gap.freshness, Freshness::Failed(_)))
    }

    pub fn is_settled(&self) -> bool {
        !self.gaps.iter().any(|gap| matches!(gap.freshness, Freshness::Syncing(_)))
    }
}
