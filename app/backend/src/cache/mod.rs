//! The row cache of one cluster: one watch for each resource and scope, started on demand and stopped when idle.

mod cached_row;
mod journal;
mod order;
mod query;
mod rows;
mod shared;
mod store;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::Stream;
use futures::StreamExt;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::kinds;
use parking_lot::Mutex;

pub use self::cached_row::CachedRow;
pub(crate) use self::query::{Matches, Search};
pub use self::rows::Rows;
use self::shared::SharedRows;
pub use self::store::RowStore;
use crate::Connection;
use crate::cluster::access::Grant;
use crate::cluster::watch::{Change, watch_shared};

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
    let (cache, collection) = (connection.shared::<Cache>(), grant.collection());
    let mut lists = cache.0.lock();
    let shared = lists.entry(collection.clone()).or_insert_with(|| {
        let shared = Arc::new(SharedRows::new(collection));
        let changes = watch_shared(connection, grant, kinds::kind(&collection.resource).table.is_none());
        tokio::spawn(keep_current(connection.clone(), collection.clone(), changes, shared.clone()));
        shared
    });
    Rows::new(shared, grant.lease().cloned())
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
        let idle = shared.changed.receiver_count() == 0 && shared.last_viewed.lock().elapsed() > LINGER;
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
    let mut housekeeping = tokio::time::interval(HOUSEKEEPING);
    loop {
        tokio::select! {
            () = retired.cancelled() => return,
            Some(change) = changes.next() => shared.apply(change),
            _ = housekeeping.tick() => {
                if connection.shared::<Cache>().remove_if_idle(&collection, &shared) {
                    return;
                }
                shared.store.write().drop_unused_strings();
            }
        }
    }
}
