//! The row cache of one cluster: one watch for each resource and scope, started on demand and stopped when idle.

mod by_place;
mod filter;
mod interner;
mod journal;
mod order;
mod query;
mod rows;
mod shared;
mod store;
mod verdicts;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use futures::StreamExt;
use kubridge_model::base::resource::{ObjectRef, Target};
pub use kubridge_model::cache::row::CachedRow;
use kubridge_model::kinds;
use kubridge_model::list::Freshness;
use parking_lot::Mutex;

pub(crate) use self::journal::{Edit, JournalPosition};
pub(crate) use self::query::{Matches, Search};
pub use self::rows::Rows;
use self::shared::SharedRows;
pub use self::store::RowStore;
use crate::Connection;
use crate::cluster::access::Grant;
use crate::cluster::watch::{Change, Format, Scope, watch_shared};

/// How long rows that nobody looks at are kept current, so that coming back to a list is instant.
const LINGER: Duration = Duration::from_secs(5 * 60);
const HOUSEKEEPING: Duration = Duration::from_secs(20);

#[derive(Default)]
pub(crate) struct Cache(Mutex<HashMap<ObjectRef, Arc<SharedRows>>>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheSize {
    pub watches: usize,
    pub rows: usize,
}

/// Starts the watch, unless it runs already.
pub(crate) fn rows(connection: &Connection, grant: &Grant) -> Rows {
    Rows::new(watched(connection, &mut connection.shared::<Cache>().0.lock(), grant), grant.lease().cloned())
}

/// For an analysis, which keeps to the grant's namespace and whose readers check their own leases. It gets the rows
/// of all namespaces if those are live anyway.
pub(crate) fn rows_covering(connection: &Connection, grant: &Grant) -> Rows {
    let cache = connection.shared::<Cache>();
    let mut lists = cache.0.lock();
    let everywhere = lists.get(&ObjectRef { namespace: None, ..grant.collection().clone() });
    match everywhere.filter(|shared| shared.store.read().freshness == Freshness::Live) {
        Some(shared) => Rows::unattended(shared),
        None => Rows::unattended(watched(connection, &mut lists, grant)),
    }
}

/// Whether a first list is under way.
pub(crate) fn is_syncing(connection: &Connection) -> bool {
    let cache = connection.shared::<Cache>();
    let lists = cache.0.lock();
    lists.values().any(|shared| matches!(shared.store.read().freshness, Freshness::Syncing(_)))
}

fn watched<'a>(
    connection: &Connection,
    lists: &'a mut HashMap<ObjectRef, Arc<SharedRows>>,
    grant: &Grant,
) -> &'a Arc<SharedRows> {
    let collection = grant.collection();
    if !lists.contains_key(collection) {
        let interner = lists.values().next().map(|other| other.store.read().interner.clone()).unwrap_or_default();
        let format = match kinds::kind(&collection.resource).table {
            Some(_) => Format::Objects,
            None if kinds::facts::needs_objects(&collection.resource) => Format::TableWithObjects,
            None => Format::Table,
        };
        let (shared, changes) = (
            Arc::new(SharedRows::new(collection, interner)),
            watch_shared(connection, grant, Scope::default(), format),
        );
        tokio::spawn(keep_current(connection.clone(), collection.clone(), changes, shared.clone()));
        lists.insert(collection.clone(), shared);
    }
    &lists[collection]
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

    fn remove_if_idle(&self, collection: &ObjectRef, shared: &SharedRows) -> bool {
        // Viewers subscribe under this lock, so none can join a watch that is stopping.
        let mut lists = self.0.lock();
        let idle = shared.changed.receiver_count() == 0
            && shared.last_viewed.lock().is_none_or(|then| then.elapsed() > LINGER);
        idle && lists.remove(collection).is_some()
    }
}

async fn keep_current(
    connection: Connection,
    collection: ObjectRef,
    changes: impl Stream<Item = Change>,
    shared: Arc<SharedRows>,
) {
    let (mut changes, retired) = (std::pin::pin!(changes), connection.retired());
    let interner = shared.store.read().interner.clone();
    let mut housekeeping = tokio::time::interval(HOUSEKEEPING);
    loop {
        tokio::select! {
            () = retired.cancelled() => return,
            Some(change) = changes.next() => shared.apply(change),
            _ = housekeeping.tick() => {
                if connection.shared::<Cache>().remove_if_idle(&collection, &shared) {
                    return;
                }
                interner.drop_unused(HOUSEKEEPING);
            }
        }
    }
}
