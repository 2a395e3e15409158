//! The row cache of one cluster: one watch for each resource and scope, started on demand and stopped when idle.

mod cached_row;
mod journal;
mod order;
mod query;
mod rank;
mod rows;
mod server_columns;
mod store;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::StreamExt;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::kinds;
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;

pub use self::cached_row::Entry;
pub(crate) use self::query::{Matches, Search};
pub use self::rows::Rows;
pub use self::store::Store;
#[cfg(test)]
pub(crate) use self::store::tests::store_of;
use crate::cluster::access::Grant;
use crate::cluster::watch::{Change, Scope};
use crate::{Connection, Principal};

/// How long rows that nobody looks at are kept current, so that coming back to a list is instant.
const LINGER: Duration = Duration::from_secs(5 * 60);
const HOUSEKEEPING: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<ObjectRef, Arc<Shared>>>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheSize {
    pub watches: usize,
    pub rows: usize,
}

struct Shared {
    store: RwLock<Store>,
    /// When a row last changed. It is set under the store's write lock.
    edited: Mutex<Instant>,
    /// Its receivers are the viewers.
    changed: watch::Sender<()>,
    last_viewed: Mutex<Instant>,
}

impl Shared {
    fn new(collection: &ObjectRef) -> Self {
        let (store, now) = (RwLock::new(empty_store(collection)), Instant::now());
        Self { store, edited: now.into(), changed: watch::Sender::new(()), last_viewed: now.into() }
    }

    fn apply(&self, change: Change) {
        match change {
            Change::Became(_) => self.store.write().apply(change),
            _ => self.edit(|store| store.apply(change)),
        }
        self.changed.send_replace(());
    }

    fn edit(&self, edit: impl FnOnce(&mut Store)) {
        let mut store = self.store.write();
        edit(&mut store);
        *self.edited.lock() = Instant::now();
    }
}

fn empty_store(collection: &ObjectRef) -> Store {
    Store::new(kinds::kind(&collection.resource).table, collection.clone())
}

impl Connection {
    pub(crate) fn cached(&self, grant: &Grant) -> Rows {
        let collection = grant.collection();
        let mut lists = self.cluster.cache.0.lock();
        let shared = lists.entry(collection.clone()).or_insert_with(|| {
            let shared = Arc::new(Shared::new(collection));
            let own = Self { principal: Principal::Console, ..self.clone() };
            tokio::spawn(keep_current(own, collection.clone(), shared.clone()));
            shared
        });
        Rows::new(shared, grant.confirmation().cloned())
    }
}

impl Cache {
    pub fn size(&self) -> CacheSize {
        let lists = self.0.lock();
        CacheSize { watches: lists.len(), rows: lists.values().map(|shared| shared.store.read().entries().len()).sum() }
    }

    pub fn forget(&self, target: &Target) {
        for (_, shared) in self.0.lock().iter().filter(|(collection, _)| collection.resource == target.object.resource)
        {
            shared.edit(|store| store.forget(target));
            shared.changed.send_replace(());
        }
    }

    fn remove_if_idle(&self, collection: &ObjectRef, shared: &Shared) -> bool {
        // Viewers subscribe under this lock, so none can join a watch that is stopping.
        let mut lists = self.0.lock();
        let idle = shared.changed.receiver_count() == 0 && shared.last_viewed.lock().elapsed() > LINGER;
        idle && lists.remove(collection).is_some()
    }
}

async fn keep_current(connection: Connection, collection: ObjectRef, shared: Arc<Shared>) {
    let as_table = kinds::kind(&collection.resource).table.is_none();
    let scope = Scope { collection: collection.clone(), ..Scope::default() };
    let mut changes = std::pin::pin!(crate::cluster::watch::watch(connection.clone(), scope, as_table));
    let mut housekeeping = tokio::time::interval(HOUSEKEEPING);
    loop {
        tokio::select! {
            () = connection.cluster.retired.cancelled() => return,
            Some(change) = changes.next() => shared.apply(change),
            _ = housekeeping.tick() => {
                if connection.cluster.cache.remove_if_idle(&collection, &shared) {
                    return;
                }
                shared.store.write().drop_unused_words();
            }
        }
    }
}
