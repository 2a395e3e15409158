//! Following whole objects with the user's own credential, past the cache.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use futures::{Stream, StreamExt};
use jiff::Timestamp;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::natural::Natural;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::views::Object;
use kubridge_model::list::Freshness;
use kubridge_model::review::redact;
use kubridge_model::topics::ObjectState;
use serde_json::Value;

use crate::Connection;
use crate::cluster::watch;
use crate::cluster::watch::{Change, Format, Item, Scope};

/// For a user who may get an object but not watch it.
const POLL_INTERVAL: Duration = Duration::from_secs(3);
/// The most changes that are applied before the objects are handed on.
const BATCH: usize = 256;

#[derive(Clone, Debug)]
pub struct Objects {
    /// By namespace and name, as [`redact::for_display`] leaves them.
    pub items: Vec<Arc<Value>>,
    /// Never `Syncing`: nothing is yielded before the first list has ended.
    pub freshness: Freshness,
}

/// Holds each object whole, so `scope` should select few.
pub fn follow_objects(connection: Connection, scope: Scope) -> impl Stream<Item = Objects> + Send {
    mirror(scope.collection.resource.clone(), watch::watch(connection, scope, Format::Objects))
}

pub(super) fn mirror(
    resource: String,
    changes: impl Stream<Item = Change> + Send,
) -> impl Stream<Item = Objects> + Send {
    let mut mirror = ObjectStore { resource, ..ObjectStore::default() };
    changes.ready_chunks(BATCH).filter_map(move |changes| {
        changes.into_iter().for_each(|change| mirror.apply(change));
        let objects = |freshness| Objects { items: mirror.objects.values().cloned().collect(), freshness };
        std::future::ready(mirror.freshness.clone().map(objects))
    })
}

/// One object by name: after its deletion as it last was, until another takes the name.
pub fn follow_object(
    connection: Connection,
    object: ObjectRef,
) -> impl Stream<Item = Result<ObjectState, Error>> + Send {
    let scope = Scope { collection: object.clone(), fields: watch::named(&object.name), ..Scope::default() };
    async_stream::stream! {
        let mut last = None;
        for await Objects { items, freshness } in follow_objects(connection.clone(), scope) {
            match (items.first(), freshness) {
                (_, Freshness::Failed(error)) if error.kind == ErrorKind::Forbidden => break,
                (_, Freshness::Failed(error)) => yield Err(error),
                // The API server's answer to a get says best why there is nothing.
                (None, _) if last.is_none() => yield poll(&connection, &object, &mut last).await,
                (found, freshness) => {
                    last = found.map(|found| (Value::clone(found), Timestamp::now())).or(last);
                    let object = last.clone().map(|(object, _)| object).unwrap_or_default();
                    yield Ok(ObjectState { object, deleted: found.is_none(), freshness });
                }
            }
        }
        loop {
            yield poll(&connection, &object, &mut last).await;
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }
}

async fn poll(
    connection: &Connection,
    object: &ObjectRef,
    last: &mut Option<(Value, Timestamp)>,
) -> Result<ObjectState, Error> {
    let error = match connection.get(object).await {
        Ok(mut found) => {
            redact::for_display(&object.resource, &mut found);
            *last = Some((found.clone(), Timestamp::now()));
            return Ok(ObjectState { object: found, deleted: false, freshness: Freshness::Live });
        }
        Err(error) => error,
    };
    match (last.clone(), error.kind) {
        (Some((object, _)), ErrorKind::NotFound) => {
            Ok(ObjectState { object, deleted: true, freshness: Freshness::Live })
        }
        (Some((object, since)), ErrorKind::Unreachable | ErrorKind::Credentials) => Ok(ObjectState {
            object,
            deleted: false,
            freshness: Freshness::Stale { since: format!("{since:.0}"), error },
        }),
        _ => Err(error),
    }
}

/// Namespace and name.
type Key = [Natural<String>; 2];

#[derive(Default)]
struct ObjectStore {
    resource: String,
    objects: BTreeMap<Key, Arc<Value>>,
    unconfirmed: BTreeSet<Key>,
    freshness: Option<Freshness>,
}

impl ObjectStore {
    fn apply(&mut self, change: Change) {
        match change {
            Change::Listed { items, first, last, .. } => {
                if first {
                    self.unconfirmed = self.objects.keys().cloned().collect();
                }
                self.insert(items);
                if last {
                    self.objects.retain(|key, _| !self.unconfirmed.contains(key));
                }
            }
            Change::Applied(items) => self.insert(items),
            Change::Deleted(items) => items.iter().for_each(|item| drop(self.objects.remove(&key(item)))),
            Change::Became(freshness) => {
                if matches!(freshness, Freshness::Failed(_)) {
                    self.objects.clear();
                }
                self.freshness = Some(freshness);
            }
        }
    }

    fn insert(&mut self, items: Vec<Item>) {
        for mut item in items {
            redact::for_display(&self.resource, &mut item.object);
            self.unconfirmed.remove(&key(&item));
            self.objects.insert(key(&item), Arc::new(item.object));
        }
    }
}

fn key(Item { object, .. }: &Item) -> Key {
    let metadata = Object::of(object).metadata();
    [metadata.namespace(), metadata.name()].map(|part| Natural(part.to_owned()))
}
