//! The compact row that is cached in the place of an object.

use std::collections::HashSet;
use std::sync::Arc;

use kubridge_model::base::natural::Natural;
use kubridge_model::kinds::facts::Facts;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::views::{NonEmpty, Object};
use kubridge_model::list::row::{Cell, Row, Summary};

#[derive(Debug)]
pub struct CachedRow {
    /// Empty for an object that has none.
    pub namespace: Arc<str>,
    pub name: Arc<str>,
    pub uid: Box<str>,
    pub created: Arc<str>,
    pub deleting: bool,
    pub health: Health,
    pub cells: Box<[Cell]>,
    pub labels: Box<[(Arc<str>, Arc<str>)]>,
    pub owner: Option<Arc<str>>,
    pub node: Option<Arc<str>>,
    pub facts: Facts,
}

impl CachedRow {
    pub(super) fn new(object: Object, summary: Summary, facts: Facts, interner: &mut Interner) -> Self {
        let metadata = object.metadata();
        let labels = metadata.labels().iter().map(|(key, value)| (interner.get(key), interner.get(value))).collect();
        let cells = summary.cells.into_iter().map(|cell| match cell {
            Cell::Text(text) => Cell::Text(interner.get(&text)),
            Cell::Status(health, word) => Cell::Status(health, interner.get(&word)),
            Cell::Link(name, resource) => Cell::Link(interner.get(&name), interner.get(&resource)),
            Cell::Object(kind, name) => Cell::Object(interner.get(&kind), interner.get(&name)),
            other => other,
        });
        Self {
            cells: cells.collect(),
            labels,
            namespace: interner.get(metadata.namespace()),
            name: metadata.name().into(),
            uid: metadata.uid().into(),
            created: interner.get(metadata.creation_timestamp()),
            deleting: metadata.is_deleting(),
            health: summary.health,
            owner: summary.owner.as_deref().or(metadata.controller().uid().non_empty()).map(|uid| interner.get(uid)),
            node: summary.node.map(|node| interner.get(&node)),
            facts,
        }
    }

    /// Tells it from the other rows of its store.
    pub(super) fn place(&self) -> (Natural<&str>, Natural<&str>) {
        (Natural(&self.namespace), Natural(&self.name))
    }

    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.iter().find(|(found, _)| **found == *key).map(|(_, value)| &**value)
    }

    pub fn row(&self, cluster: &str) -> Row {
        Row {
            cluster: cluster.to_owned(),
            namespace: (!self.namespace.is_empty()).then(|| self.namespace.to_string()),
            name: self.name.to_string(),
            uid: self.uid.to_string(),
            created: self.created.to_string(),
            deleting: self.deleting,
            health: self.health,
            cells: self.cells.to_vec(),
        }
    }
}

/// Strings that many rows repeat, each held once.
#[derive(Default)]
pub(super) struct Interner(HashSet<Arc<str>>);

impl Interner {
    fn get(&mut self, word: &str) -> Arc<str> {
        self.0.get(word).cloned().unwrap_or_else(|| {
            let word: Arc<str> = word.into();
            self.0.insert(word.clone());
            word
        })
    }

    pub fn drop_unused(&mut self) {
        self.0.retain(|word| Arc::strong_count(word) > 1);
    }
}
