//! A few whole objects, watched once for all who have a grant for them.

use std::collections::HashMap;
use std::time::Duration;

use futures::{Stream, StreamExt};
use kubridge_model::list::Freshness;
use parking_lot::Mutex;
use tokio::sync::watch;

use super::objects::{Objects, mirror};
use crate::Connection;
use crate::cluster::access::{Grant, RECHECK};
use crate::cluster::watch::{Format, Scope, watch_shared};

/// A tab's stream starts again whenever its topics change.
const LINGER: Duration = Duration::from_secs(10);

#[derive(Default)]
struct Watches(Mutex<HashMap<Scope, watch::Sender<Option<Objects>>>>);

/// `scope` lies within the grant. The value is `None` until the first list has ended.
pub(crate) fn shared_objects(connection: &Connection, grant: &Grant, scope: Scope) -> watch::Receiver<Option<Objects>> {
    let watches = connection.shared::<Watches>();
    let mut all = watches.0.lock();
    if let Some(sender) = all.get(&scope) {
        return sender.subscribe();
    }
    let (sender, receiver) = watch::channel(None);
    all.insert(scope.clone(), sender.clone());
    let changes = watch_shared(connection, grant, scope.clone(), Format::Objects);
    let (objects, watches, retired) =
        (mirror(scope.collection.resource.clone(), changes), watches.clone(), connection.retired());
    tokio::spawn(async move {
        let forward = objects.for_each(async |objects| _ = sender.send_replace(Some(objects)));
        let abandoned = async {
            loop {
                sender.closed().await;
                tokio::time::sleep(LINGER).await;
                // Viewers subscribe under this lock.
                let mut all = watches.0.lock();
                if sender.is_closed() {
                    break drop(all.remove(&scope));
                }
            }
        };
        tokio::select! {
            () = forward => {}
            () = abandoned => {}
            () = retired.cancelled() => {}
        }
    });
    receiver
}

/// For as long as the cluster confirms the user's right to list and watch them.
pub(crate) fn follow_shared_objects(connection: Connection, scope: Scope) -> impl Stream<Item = Objects> + Send {
    let failed = |error| Objects { items: Vec::new(), freshness: Freshness::Failed(error) };
    async_stream::stream! {
        let ask = || connection.grant(&scope.collection.resource, scope.collection.namespace.as_deref());
        let (mut grant, mut shown) = (ask().await, None::<Objects>);
        loop {
            let mut recheck = std::pin::pin!(async {
                tokio::time::sleep(RECHECK).await;
                ask().await
            });
            let held = match grant {
                Ok(held) => held,
                Err(error) => {
                    shown = None;
                    yield failed(error);
                    grant = recheck.await;
                    continue;
                }
            };
            let mut objects = shared_objects(&connection, &held, scope.clone());
            grant = loop {
                if let Some(lease) = held.lease().filter(|lease| lease.has_expired()) {
                    let stale = |objects| Objects { freshness: lease.staleness(connection.cluster_id()), ..objects };
                    yield shown.clone().map_or_else(|| failed(lease.error(connection.cluster_id())), stale);
                    break recheck.await;
                }
                shown = objects.borrow_and_update().clone();
                if let Some(objects) = shown.clone() {
                    yield objects;
                }
                tokio::select! {
                    grant = &mut recheck => break grant,
                    Ok(()) = objects.changed() => {}
                    () = held.expiry() => {}
                }
            };
        }
    }
}
