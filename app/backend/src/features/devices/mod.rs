//! Questions about devices: who holds them, and which match.

mod sources;

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::features::devices::budget::Budget;
use kubridge_model::features::devices::claim::RequestedDevices;
use kubridge_model::features::devices::matching::SelectorCache;
use kubridge_model::features::devices::report::{Inventory, InventoryQuery, Reason};
use kubridge_model::features::devices::snapshot::DeviceSnapshot;
use kubridge_model::features::devices::{draft, inventory, sections};
use kubridge_model::kube::dra::CLASSES;
use kubridge_model::kube::views::{DeviceClass, ExactDeviceRequest, Object};
use kubridge_model::list::Freshness;
use parking_lot::Mutex;
use serde_json::Value;

use self::sources::{Place, Sources, follow_sources, snapshot_places, template_places};
use crate::base::pool::{Pool, stopwatch};
use crate::{Connection, live};

/// Each answer looks at every device, so a busy cluster gets a rest between two.
const REST: Duration = Duration::from_millis(200);
static POOL: Pool = Pool::new(2);

/// An object, or `None` once it is deleted, with the rows around it.
type ObjectWithRows = (Option<Arc<Value>>, Sources);

/// Works out one viewer's answers in the pool, and keeps the selectors' outcomes from one to the next.
struct Evaluator(Arc<Mutex<SelectorCache>>);

impl Evaluator {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(SelectorCache::new(Budget::for_devices(0, stopwatch())))))
    }

    async fn run<T: Send + 'static>(
        &self,
        sources: Sources,
        work: impl FnOnce(&Sources, &DeviceSnapshot, &mut SelectorCache) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let cache = self.0.clone();
        POOL.run_blocking(move || {
            let (snapshot, mut cache) = (sources.snapshot(), cache.lock());
            cache.begin(&snapshot, stopwatch());
            work(&sources, &snapshot, &mut cache)
        })
        .await
    }
}

/// At least as long as the answer took, so that one costly page cannot keep a thread to itself.
fn rest_after(began: Instant) -> Duration {
    REST.max(began.elapsed())
}

pub fn follow_inventory(
    connection: Connection,
    query: InventoryQuery,
) -> impl Stream<Item = Result<Inventory, Error>> + Send {
    async_stream::stream! {
        let evaluator = Evaluator::new();
        for await sources in follow_sources(&connection, snapshot_places(&query.namespaces)) {
            let (query, stale, began) = (query.clone(), sources.stale(), Instant::now());
            let found = evaluator.run(sources, move |_, snapshot, cache| inventory::inventory(&query, snapshot, cache)).await;
            yield found.flatten().map(|inventory| Inventory { stale, ..inventory });
            tokio::time::sleep(rest_after(began)).await;
        }
    }
}

/// Of a class or a template.
pub fn follow_sections(
    connection: Connection,
    place: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let is_class = place.resource == CLASSES;
    let places = if is_class { snapshot_places(&[]) } else { template_places(place.namespace.clone()) };
    async_stream::stream! {
        let evaluator = Evaluator::new();
        for await next in follow_with(&connection, place.clone(), places) {
            // The page tells of an object that is gone or cannot be read, and keeps these as they were.
            let Ok((Some(object), sources)) = next else { continue };
            let (own, began) = (kubridge_model::kinds::details::sections(&place.resource, &object), Instant::now());
            let related = evaluator.run(sources, move |sources, snapshot, cache| {
                let mut related = match is_class {
                    true => vec![sections::of_class(DeviceClass::of(&object), snapshot, cache)],
                    false => sources.template_sections(Object::of(&object).metadata().name()),
                };
                sections::mark_stale(&mut related, sources.stale());
                related
            });
            yield related.await.map(|related| [own, related].concat());
            tokio::time::sleep(rest_after(began)).await;
        }
    }
}

/// How many devices a form's draft matches. It is a request, or the spec of a class if it names none.
pub async fn count_matches(
    connection: &Connection,
    namespace: Option<String>,
    draft: Value,
) -> Result<Vec<Reason>, Error> {
    let requested = RequestedDevices::of(String::new(), ExactDeviceRequest::of(&draft));
    draft::check_size(&requested).map_err(Error::invalid)?;
    let sources = pin!(follow_sources(connection, snapshot_places(namespace.as_slice()))).next().await;
    let sources = sources.ok_or_else(|| Error::internal("the rows of devices ended"))?;
    if let Some(Freshness::Stale { error, .. }) = sources.stale() {
        return Err(error);
    }
    Evaluator::new().run(sources, move |_, snapshot, cache| draft::count(&requested, snapshot, cache)).await
}

fn follow_with(
    connection: &Connection,
    object: ObjectRef,
    places: Vec<Place>,
) -> BoxStream<'static, Result<ObjectWithRows, Error>> {
    let (mut states, mut rows) =
        (live::follow_object(connection.clone(), object).boxed(), follow_sources(connection, places).boxed());
    let changes = async_stream::stream! {
        let (mut object, mut sources) = (None, None);
        loop {
            tokio::select! {
                Some(next) = states.next() => object = Some(next.map(|now| (!now.deleted).then(|| Arc::new(now.object)))),
                Some(next) = rows.next() => sources = Some(next),
                else => break,
            }
            if let Some((object, sources)) = object.clone().zip(sources.clone()) {
                yield object.map(|object| (object, sources));
            }
        }
    };
    changes.boxed()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::pool::tests::abandoned;

    #[tokio::test]
    async fn a_budget_ends_with_its_viewer_on_any_thread() {
        let is_exhausted = || {
            let budget = Budget::for_devices(0, stopwatch());
            std::thread::spawn(move || budget.is_exhausted()).join().unwrap()
        };
        assert!(!is_exhausted());
        assert!(abandoned(is_exhausted).await);
    }
}
