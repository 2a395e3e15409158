//! The compact row that is cached in the place of an object.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use arcstr::ArcStr;
use jiff::Timestamp;

use super::interner::{Interner, Labels};
use crate::base::natural::Natural;
use crate::base::resource::{ObjectRef, Target};
use crate::kube::conditions::second_of;
use crate::kube::health::Health;
use crate::kube::managed_fields::last_write;
use crate::kube::resources::{EVENTS, PODS};
use crate::kube::views::{NonEmpty, Object};
use crate::list::row::{Cell, Row, Summary};

#[derive(Clone, Debug)]
pub struct CachedRow {
    pub resource: ArcStr,
    /// Empty for an object that has none.
    pub namespace: ArcStr,
    pub name: ArcStr,
    pub uid: Box<str>,
    /// In seconds since the Unix epoch, or 0.
    pub created: i64,
    /// Its [`last_write`], if it [`is_dated`].
    pub written: i64,
    pub deletion: Option<Box<Deletion>>,
    /// As far as the object alone tells.
    pub health: Health,
    pub cells: Box<[Cell]>,
    pub labels: Labels,
    pub owner: Option<ArcStr>,
    pub node: Option<ArcStr>,
    facts: Facts,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deletion {
    /// When its grace period ends, in seconds since the Unix epoch.
    pub due: i64,
    pub finalizers: Vec<String>,
}

/// What features need of an object, beside its row. Its type depends on the kind.
#[derive(Clone, Debug, Default)]
pub struct Facts(Option<Arc<dyn AnyFacts>>);

trait AnyFacts: Any + Debug + Send + Sync {
    fn equals(&self, other: &dyn Any) -> bool;
}

impl<T: Any + Debug + Send + Sync + PartialEq> AnyFacts for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

impl Facts {
    pub fn new(facts: impl Any + Debug + Send + Sync + PartialEq) -> Self {
        Self(Some(Arc::new(facts)))
    }

    pub fn some(facts: Option<impl Any + Debug + Send + Sync + PartialEq>) -> Self {
        facts.map(Self::new).unwrap_or_default()
    }
}

impl PartialEq for Facts {
    fn eq(&self, other: &Self) -> bool {
        match (self.0.as_deref(), other.0.as_deref()) {
            (Some(one), Some(other)) => one.equals(other),
            (one, other) => one.is_none() && other.is_none(),
        }
    }
}

/// Whether rows tell when their objects were written. For the most numerous kinds that would cost too much.
pub fn is_dated(resource: &str) -> bool {
    resource != PODS && resource != EVENTS
}

impl CachedRow {
    pub fn new(resource: &str, object: Object, summary: Summary, facts: Facts, interner: &mut Interner) -> Self {
        let metadata = object.metadata();
        let cells = summary.cells.into_iter().map(|cell| match cell {
            Cell::Text(text) => Cell::Text(interner.word(&text)),
            Cell::Time(time) => Cell::Time(interner.word(&time)),
            Cell::Status(health, word) => Cell::Status(health, interner.word(&word)),
            Cell::Link(link) => {
                let link = (interner.word(&link.0), interner.word(&link.1));
                Cell::Link(interner.value(link))
            }
            Cell::Object(object) => Cell::Object(Box::new((interner.word(&object.0), interner.word(&object.1)))),
            other => other,
        });
        let deletion = |due| {
            let finalizers = metadata.finalizers().iter().map(str::to_owned).collect();
            Box::new(Deletion { due: second_of(due), finalizers })
        };
        Self {
            cells: cells.collect(),
            labels: interner.pairs(metadata.labels().iter()),
            resource: interner.word(resource),
            namespace: interner.word(metadata.namespace()),
            name: interner.word_if_held(metadata.name()),
            uid: metadata.uid().into(),
            created: second_of(metadata.creation_timestamp()),
            written: if is_dated(resource) { last_write(resource, object) } else { 0 },
            deletion: metadata.deletion_timestamp().non_empty().map(deletion),
            health: summary.health,
            owner: summary.owner.as_deref().or(metadata.controller().uid().non_empty()).map(|uid| interner.word(uid)),
            node: summary.node.map(|node| interner.word(&node)),
            facts,
        }
    }

    pub fn object_ref(&self, cluster: &str) -> ObjectRef {
        let namespace = self.namespace.non_empty().map(str::to_owned);
        ObjectRef {
            cluster: cluster.to_owned(),
            resource: self.resource.to_string(),
            namespace,
            name: self.name.to_string(),
        }
    }

    pub fn target(&self, cluster: &str) -> Target {
        Target { object: self.object_ref(cluster), uid: self.uid.to_string() }
    }

    /// Tells it from the other rows of its store.
    pub fn place(&self) -> (Natural<&str>, Natural<&str>) {
        (Natural(&self.namespace), Natural(&self.name))
    }

    pub fn is(&self, resource: &str) -> bool {
        *self.resource == *resource
    }

    pub fn is_deleting(&self) -> bool {
        self.deletion.is_some()
    }

    /// An RFC 3339 time, or nothing.
    pub fn creation_time(&self) -> String {
        Timestamp::from_second(self.created)
            .ok()
            .filter(|_| self.created != 0)
            .map(|time| time.to_string())
            .unwrap_or_default()
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key)
    }

    pub fn facts<T: Any>(&self) -> Option<&T> {
        (self.facts.0.as_deref()? as &dyn Any).downcast_ref()
    }

    pub fn row(&self, cluster: &str) -> Row {
        Row {
            cluster: cluster.to_owned(),
            namespace: self.namespace.non_empty().map(str::to_owned),
            name: self.name.to_string(),
            uid: self.uid.to_string(),
            created: self.creation_time(),
            deleting: self.is_deleting(),
            health: self.health,
            problem: None,
            cells: self.cells.to_vec(),
        }
    }
}

/// Leaves out the cells, which only lists read, and the time of its last write.
impl PartialEq for CachedRow {
    fn eq(&self, other: &Self) -> bool {
        (&self.uid, self.health, &self.deletion, &self.owner, &self.node, &self.labels, &self.facts)
            == (&other.uid, other.health, &other.deletion, &other.owner, &other.node, &other.labels, &other.facts)
    }
}
