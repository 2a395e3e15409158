//! The cached rows that a worker holds, and what has changed in them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::mem::discriminant;
use std::time::{Duration, Instant};

use arcstr::ArcStr;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::cache::analysis::{Analysis, Scope};
use kubridge_model::list::Freshness;
use tokio::sync::watch;

use crate::cache::{CachedRow, Edit, JournalPosition, Rows};
use crate::cluster::access::Grant;
use crate::cluster::watch::{self as watching, named};
use crate::live::Objects;
use crate::{Connection, cache, live};

/// A resource, in one namespace or in all.
pub type Collection = (String, Option<String>);
/// One object's collection, namespace and name.
pub type WholeKey = (Collection, ArcStr, ArcStr);

/// How long rows that no part reads any more are held, as a problem may come and go.
const UNREAD_LINGER: Duration = Duration::from_secs(60);
const MAX_WHOLE_OBJECTS: usize = 50;

pub struct Sources {
    pub connection: Connection,
    pub served: Vec<ApiResource>,
    pub served_by_name: HashMap<String, usize>,
    pub subjects: BTreeSet<Collection>,
    pub refused: BTreeMap<Collection, Error>,
    pub held: HashMap<Collection, Source>,
    pub wholes: HashMap<WholeKey, watch::Receiver<Option<Objects>>>,
}

pub struct Source {
    grant: Grant,
    /// They may be those of all namespaces.
    pub rows: Rows,
    pub freshness: Freshness,
    position: Option<JournalPosition>,
    last_wanted: Instant,
}

/// Where a collection has changed.
#[derive(Default)]
pub struct Changed {
    /// Anything may have. `namespaces` are then those that have rows.
    pub is_reset: bool,
    pub namespaces: HashSet<ArcStr>,
    pub owners: HashSet<ArcStr>,
}

impl Sources {
    pub fn new(connection: Connection, refused: BTreeMap<Collection, Error>) -> Self {
        let (served, served_by_name, subjects, held, wholes) = Default::default();
        Self { connection, served, served_by_name, subjects, refused, held, wholes }
    }

    /// Gives whether anything is new.
    pub fn discover(&mut self, analysis: &impl Analysis, served: Vec<ApiResource>) -> bool {
        if served == self.served {
            return false;
        }
        let collection = |one: &ApiResource| match analysis.scope() {
            Scope::Namespace(namespace) => one.namespaced.then(|| (one.resource.clone(), Some(namespace.clone()))),
            scope => (*scope == Scope::Everything || !one.namespaced).then(|| (one.resource.clone(), None)),
        };
        self.subjects = served.iter().filter(|one| analysis.is_subject(one)).filter_map(collection).collect();
        self.served_by_name = served.iter().enumerate().map(|(index, one)| (one.resource.clone(), index)).collect();
        self.served = served;
        true
    }

    pub fn accept(&mut self, grant: Grant) {
        let collection = (grant.collection().resource.clone(), grant.collection().namespace.clone());
        self.held.entry(collection).or_insert_with(|| {
            let rows = cache::rows_covering(&self.connection, &grant);
            Source { grant, rows, freshness: Freshness::Syncing(0), position: None, last_wanted: Instant::now() }
        });
    }

    /// Starts and stops watches, to match what the parts read.
    pub fn keep(&mut self, wanted: &BTreeSet<Collection>, wholes: &HashSet<&WholeKey>) {
        self.held.retain(|collection, source| {
            source.last_wanted = if wanted.contains(collection) { Instant::now() } else { source.last_wanted };
            // The console may have lost its right to all namespaces, and kept that to this one.
            let is_borrowed = || source.rows.read(|store| store.collection.namespace != collection.1);
            source.last_wanted.elapsed() < UNREAD_LINGER
                && !(matches!(source.freshness, Freshness::Failed(_)) && is_borrowed())
        });
        self.wholes.retain(|key, _| wholes.contains(key));
        for key @ (collection, namespace, name) in wholes.iter().copied() {
            if let Some(source) =
                self.held.get(collection).filter(|_| self.has_room() && !self.wholes.contains_key(key))
            {
                let scope = watching::Scope {
                    collection: self.connection.collection(&collection.0, Some(namespace)),
                    fields: named(name),
                    ..Default::default()
                };
                let mut objects = live::shared_objects(&self.connection, &source.grant, scope);
                objects.mark_changed();
                self.wholes.insert(key.clone(), objects);
            }
        }
    }

    fn has_room(&self) -> bool {
        self.wholes.len() < MAX_WHOLE_OBJECTS
    }

    pub fn freshness(&self, collection: &Collection) -> Freshness {
        let held = || self.held.get(collection).map_or(Freshness::Syncing(0), |source| source.freshness.clone());
        self.refused.get(collection).cloned().map_or_else(held, Freshness::Failed)
    }

    /// Since the last call.
    pub fn changes(
        &mut self,
        is_change: fn(&CachedRow, &CachedRow) -> bool,
    ) -> (HashMap<Collection, Changed>, HashSet<WholeKey>) {
        let rows =
            self.held.iter_mut().filter_map(|(collection, source)| Some((source.changes(is_change)?, collection)));
        let rows = rows.map(|(changed, collection)| (collection.clone(), changed)).collect();
        let wholes = self
            .wholes
            .iter_mut()
            .filter_map(|(key, objects)| objects.borrow_and_update().has_changed().then(|| key.clone()));
        (rows, wholes.collect())
    }
}

impl Source {
    fn changes(&mut self, is_change: fn(&CachedRow, &CachedRow) -> bool) -> Option<Changed> {
        let changed = self.rows.read(|store| {
            let is_same_state = discriminant(&store.freshness) == discriminant(&self.freshness);
            // A count of the rows so far could be that of all namespaces.
            self.freshness = if let Freshness::Syncing(_) = store.freshness { Freshness::Syncing(0) } else { store.freshness.clone() };
            let (position, mut changed) = (self.position.replace(store.journal.end()), Changed::default());
            if !matches!(store.freshness, Freshness::Live | Freshness::Stale { .. }) {
                return Changed { is_reset: !is_same_state, ..changed };
            }
            let Some(edits) = position.filter(|_| is_same_state).and_then(|position| store.journal.since(position)) else {
                let mut namespaces: Vec<_> = store.entries().map(|row| &row.namespace).collect();
                namespaces.dedup();
                return Changed { is_reset: true, namespaces: namespaces.into_iter().cloned().collect(), ..changed };
            };
            let mut edits = edits.peekable();
            while let Some(edit @ (Edit::Added(row) | Edit::Removed(row))) = edits.next() {
                let is_touch = |next: &&Edit| matches!((edit, next), (Edit::Removed(_), Edit::Added(new)) if new.uid == row.uid && !is_change(row, new));
                if edits.next_if(is_touch).is_none() {
                    changed.namespaces.insert(row.namespace.clone());
                    changed.owners.extend(row.owner.clone());
                }
            }
            changed
        });
        (changed.is_reset || !changed.namespaces.is_empty()).then_some(changed)
    }
}
