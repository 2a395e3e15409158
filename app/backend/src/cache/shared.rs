//! The rows that one watch writes and many viewers read.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kinds;
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;
use tokio::time::Instant;

use super::RowStore;
use super::interner::SharedInterner;
use crate::cluster::watch::Change;

pub(super) struct SharedRows {
    pub(super) store: RwLock<RowStore>,
    /// When a row last changed. It is set under the store's write lock.
    pub(super) edited: Mutex<Instant>,
    /// Its receivers are the viewers.
    pub(super) changed: watch::Sender<()>,
    /// `None` if only analyses have read it, which linger by themselves.
    pub(super) last_viewed: Mutex<Option<Instant>>,
}

impl SharedRows {
    pub(super) fn new(collection: &ObjectRef, interner: SharedInterner) -> Self {
        let (mut store, now) = (empty_store(collection), Instant::now());
        store.interner = interner;
        Self { store: store.into(), edited: now.into(), changed: watch::Sender::new(()), last_viewed: None.into() }
    }

    pub(super) fn apply(&self, change: Change) {
        match change {
            Change::Became(_) => self.store.write().apply(change),
            _ => self.edit(|store| store.apply(change)),
        }
        self.changed.send_replace(());
    }

    pub(super) fn edit(&self, edit: impl FnOnce(&mut RowStore)) {
        let mut store = self.store.write();
        edit(&mut store);
        *self.edited.lock() = Instant::now();
    }
}

pub(super) fn empty_store(collection: &ObjectRef) -> RowStore {
    RowStore::new(kinds::kind(&collection.resource).table, collection.clone())
}
