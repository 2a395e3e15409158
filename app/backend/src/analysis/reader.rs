//! The snapshot that one part is made from. It notes what is read.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use arcstr::ArcStr;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ApiResource;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::cache::snapshot::{Rows, Snapshot};
use kubridge_model::kube::conditions::second_of;
use kubridge_model::kube::failure;
use kubridge_model::list::Freshness;
use kubridge_model::{kinds, text};
use serde_json::Value;

use super::sources::{Changed, Collection, Sources, WholeKey};
use crate::base::pool;
use crate::cache::{CachedRow, RowStore};

/// What a part was made from, besides the subjects of its own namespace.
#[derive(Default)]
pub struct Reads {
    pub collections: HashMap<Collection, Read>,
    pub wholes: HashSet<WholeKey>,
    /// The second from which it would come out differently.
    pub due: Option<i64>,
    /// Something was still on its way.
    pub is_waiting: bool,
}

#[derive(Default)]
pub struct Read {
    /// Whether the viewer is told if it cannot be read.
    pub is_needed: bool,
    everywhere: bool,
    namespaces: HashSet<ArcStr>,
    owners: HashSet<ArcStr>,
}

impl Read {
    pub fn is_touched_by(&self, changed: &Changed) -> bool {
        changed.is_reset
            || self.everywhere
            || !self.namespaces.is_disjoint(&changed.namespaces)
            || !self.owners.is_disjoint(&changed.owners)
    }
}

/// Rows that were copied out of the cache, with the second at which they went stale. No error means not yet.
type Copied = Result<(Rows, Option<i64>), Option<Error>>;
/// By resource and namespace.
pub type Copies = RefCell<HashMap<Collection, Copied>>;

pub struct Reader<'a> {
    sources: &'a Sources,
    scope: &'a Scope,
    namespace: &'a str,
    /// Of whole collections, for all the parts of one round.
    shared: &'a Copies,
    own: Copies,
    /// The clock stands still at the time of the oldest stale rows that were read.
    now: Cell<i64>,
    began: i64,
    reads: RefCell<Reads>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources, scope: &'a Scope, namespace: &'a str, shared: &'a Copies) -> Self {
        let began = sources.connection.now().as_second();
        Self {
            sources,
            scope,
            namespace,
            shared,
            own: Copies::default(),
            now: Cell::new(began),
            began,
            reads: RefCell::default(),
        }
    }

    pub fn into_reads(self) -> Reads {
        self.reads.into_inner()
    }

    /// The collection to watch, and the namespace to pick from it.
    fn locate<'n>(&self, resource: &str, namespace: Option<&'n str>) -> Result<(Collection, Option<&'n str>), Error> {
        let served = self.resource(resource).ok_or_else(|| failure::not_served(self.cluster(), resource))?;
        let namespace = namespace.filter(|_| served.namespaced);
        Ok((
            (resource.to_owned(), namespace.filter(|_| *self.scope != Scope::Everything).map(str::to_owned)),
            namespace,
        ))
    }

    fn note(&self, collection: &Collection, is_needed: bool, add: impl FnOnce(&mut Read)) {
        let mut reads = self.reads.borrow_mut();
        let read = reads.collections.entry(collection.clone()).or_default();
        read.is_needed |= is_needed;
        add(read);
    }

    fn copy(&self, collection: &Collection, pick: impl FnOnce(&RowStore) -> Rows) -> Copied {
        let failure =
            |freshness: &Freshness| if let Freshness::Failed(error) = freshness { Some(error.clone()) } else { None };
        let source = self.sources.held.get(collection).ok_or_else(|| failure(&self.sources.freshness(collection)))?;
        source.rows.read(|store| match &store.freshness {
            // They came during this round, whose outcome still reports them as missing. Work on them would be done twice.
            _ if matches!(source.freshness, Freshness::Syncing(_)) => Err(None),
            Freshness::Live => Ok((pick(store), None)),
            Freshness::Stale { since, .. } => {
                Ok((pick(store), Some(second_of(since) + self.sources.connection.clock_offset().as_secs())))
            }
            other => Err(failure(other)),
        })
    }

    fn copy_namespace(&self, collection: &Collection, namespace: Option<&str>) -> Copied {
        let copies = if namespace.is_some() { &self.own } else { self.shared };
        let pick = |store: &RowStore| match namespace {
            Some(namespace) => store.in_namespace(namespace).cloned().collect(),
            None => store.entries().cloned().collect(),
        };
        let key = (collection.0.clone(), namespace.map(str::to_owned));
        copies.borrow_mut().entry(key).or_insert_with(|| self.copy(collection, pick)).clone()
    }

    fn take(&self, copied: Copied) -> Result<Rows, Error> {
        match copied {
            Ok((rows, stale_since)) => {
                self.now.set(stale_since.unwrap_or(i64::MAX).min(self.now.get()));
                Ok(rows)
            }
            Err(Some(error)) => Err(error),
            Err(None) => {
                self.reads.borrow_mut().is_waiting = true;
                Err(Error::new(ErrorKind::Unreachable, text!("They are still being read.", "仍在读取中。")))
            }
        }
    }

    fn read(&self, resource: &str, namespace: Option<&str>, is_needed: bool) -> Result<Rows, Error> {
        let (collection, namespace) = self.locate(resource, namespace)?;
        if namespace.unwrap_or_default() != self.namespace
            || !self.sources.subjects.contains(&collection)
            || (namespace.is_none() && self.is_namespaced(resource))
        {
            self.note(&collection, is_needed, |read| match namespace {
                Some(namespace) => _ = read.namespaces.insert(namespace.into()),
                None => read.everywhere = true,
            });
        }
        self.take(self.copy_namespace(&collection, namespace))
    }

    fn is_namespaced(&self, resource: &str) -> bool {
        self.resource(resource).is_some_and(|served| served.namespaced)
    }
}

impl Snapshot for Reader<'_> {
    fn cluster(&self) -> &str {
        self.sources.connection.cluster_id()
    }

    fn served(&self) -> &[ApiResource] {
        &self.sources.served
    }

    fn resource(&self, resource: &str) -> Option<&ApiResource> {
        self.sources.served_by_name.get(resource).map(|index| &self.sources.served[*index])
    }

    fn subjects(&self, namespace: &str) -> Vec<Rows> {
        let here = self.sources.subjects.iter().filter(|collection| {
            let has_rows = |source: &super::sources::Source| {
                source.rows.read(|store| store.in_namespace(namespace).next().is_some())
            };
            self.sources.held.get(*collection).is_some_and(has_rows)
        });
        let copies = here.filter_map(|collection| {
            self.copy_namespace(collection, Some(namespace).filter(|one| !one.is_empty())).ok()
        });
        copies.filter(|(rows, _)| !rows.is_empty()).filter_map(|copied| self.take(Ok(copied)).ok()).collect()
    }

    fn list(&self, resource: &str, namespace: Option<&str>) -> Result<Rows, Error> {
        self.read(resource, namespace, true)
    }

    fn peek(&self, resource: &str, namespace: Option<&str>) -> Option<Rows> {
        self.read(resource, namespace, false).ok()
    }

    fn is_waiting(&self) -> bool {
        self.reads.borrow().is_waiting
    }

    fn owned_by(&self, resource: &str, namespace: &str, uid: &str) -> Result<Rows, Error> {
        let (collection, _) = self.locate(resource, Some(namespace))?;
        if namespace != self.namespace || !self.sources.subjects.contains(&collection) {
            self.note(&collection, true, |read| _ = read.owners.insert(uid.into()));
        }
        self.take(self.copy(&collection, |store| {
            store.owned_by(uid).filter(|row| *row.namespace == *namespace).cloned().collect()
        }))
    }

    fn column(&self, resource: &str, id: &str) -> Option<usize> {
        kinds::kind(resource).table?.columns.iter().position(|column| column.id == id)
    }

    fn whole(&self, row: &CachedRow) -> Option<Arc<Value>> {
        let key = (self.locate(&row.resource, Some(&row.namespace)).ok()?.0, row.namespace.clone(), row.name.clone());
        let objects = self.sources.wholes.get(&key).map(|objects| objects.borrow().clone());
        let mut reads = self.reads.borrow_mut();
        reads.wholes.insert(key);
        objects.flatten()?.items.first().cloned()
    }

    fn now(&self) -> i64 {
        self.began
    }

    fn has_come(&self, second: i64) -> bool {
        let has_come = second <= self.now.get();
        // On a clock that stands still, the rows' return to life brings the next round.
        if !has_come && second > self.began {
            let mut reads = self.reads.borrow_mut();
            reads.due = Some(reads.due.map_or(second, |due| due.min(second)));
        }
        has_come
    }

    fn stopwatch(&self) -> Arc<dyn Fn() -> Duration + Send + Sync> {
        pool::stopwatch()
    }
}
