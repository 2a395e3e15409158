//! A viewer's hold on cached rows. Each read checks the viewer's right, so no reader can forget to.

use std::ops::Deref;
use std::sync::Arc;

use kubridge_model::list::Freshness;
use tokio::sync::watch;
use tokio::time::Instant;

use super::RowStore;
use super::shared::{SharedRows, empty_store};
use crate::cluster::access::AccessLease;

#[derive(Clone)]
pub struct Rows {
    shared: Arc<SharedRows>,
    changed: watch::Receiver<()>,
    lease: Option<AccessLease>,
    /// Whether the watch goes on for a while after it.
    lingers: bool,
}

/// A store as one viewer may see it.
pub struct View<'a> {
    store: &'a RowStore,
    /// In the place of the store's own, which knows nothing of the viewer.
    pub freshness: Freshness,
}

impl Deref for View<'_> {
    type Target = RowStore;

    fn deref(&self) -> &RowStore {
        self.store
    }
}

impl Rows {
    pub(super) fn new(shared: &Arc<SharedRows>, lease: Option<AccessLease>) -> Self {
        Self { shared: shared.clone(), changed: shared.changed.subscribe(), lease, lingers: true }
    }

    pub(super) fn unattended(shared: &Arc<SharedRows>) -> Self {
        Self { shared: shared.clone(), changed: shared.changed.subscribe(), lease: None, lingers: false }
    }

    /// The watch waits for `look`, so keep it short. A viewer whose lease has expired sees the rows, as stale,
    /// only while they are as they were then. That keeps a list on show through an outage.
    pub fn read<T>(&self, look: impl FnOnce(&View) -> T) -> T {
        let store = self.shared.store.read();
        let Some(expired) = self.expired() else {
            return look(&View { store: &store, freshness: store.freshness.clone() });
        };
        let error = expired.error(&store.collection.cluster);
        let unchanged = *self.shared.edited.lock() <= expired.expires;
        let freshness = match &store.freshness {
            Freshness::Stale { .. } if unchanged => store.freshness.clone(),
            Freshness::Live if unchanged => expired.staleness(&store.collection.cluster),
            _ => return look(&View { store: &empty_store(&store.collection), freshness: Freshness::Failed(error) }),
        };
        look(&View { store: &store, freshness })
    }

    pub(crate) fn is_confirmed(&self) -> bool {
        self.expired().is_none()
    }

    /// Waits until the store changes or the viewer's lease expires.
    pub(crate) async fn changed(&mut self) {
        // The sender lives in `shared`, so this cannot fail.
        let changed = self.changed.changed();
        match &self.lease {
            Some(lease) => _ = tokio::time::timeout_at(lease.expires, changed).await,
            None => _ = changed.await,
        }
    }

    fn expired(&self) -> Option<&AccessLease> {
        self.lease.as_ref().filter(|lease| lease.has_expired())
    }
}

impl Drop for Rows {
    fn drop(&mut self) {
        if self.lingers {
            *self.shared.last_viewed.lock() = Some(Instant::now());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use kubridge_model::base::error::Error;
    use kubridge_model::base::resource::ObjectRef;

    use super::*;
    use crate::cache::store::tests::item;
    use crate::cluster::watch::Change;

    fn seen(rows: &Rows) -> (usize, Freshness) {
        rows.read(|view| (view.entries().len(), view.freshness.clone()))
    }

    #[test]
    fn an_unconfirmed_viewer_keeps_old_rows_and_gets_no_new_one() {
        let shared = Arc::new(SharedRows::new(
            &ObjectRef { resource: "daemonsets.apps".into(), ..Default::default() },
            Default::default(),
        ));
        shared.apply(Change::Applied(vec![item("old", 3, "x")]));
        shared.apply(Change::Became(Freshness::Live));
        let expires = Instant::now() - Duration::from_secs(1);
        *shared.edited.lock() = expires;
        let unconfirmed = Rows::new(&shared, Some(AccessLease { expires, failure: None }));
        assert!(matches!(seen(&unconfirmed), (1, Freshness::Stale { .. })));

        let outage = Freshness::Stale { since: String::new(), error: Error::internal("down") };
        shared.apply(Change::Became(outage.clone()));
        assert_eq!(seen(&unconfirmed), (1, outage));

        shared.apply(Change::Applied(vec![item("new", 3, "x")]));
        assert!(matches!(seen(&unconfirmed), (0, Freshness::Failed(_))));
        shared.apply(Change::Became(Freshness::Live));
        assert!(matches!(seen(&unconfirmed), (0, Freshness::Failed(_))));
        assert_eq!(seen(&Rows::new(&shared, Some(AccessLease::now()))), (2, Freshness::Live));
    }
}
