//! Questions about devices: who holds them, which match, and why a claim gets none.

mod budget;
mod cel;
mod details;
mod diagnosis;
mod driver;
mod inventory;
mod matching;
mod snapshot;
mod sources;
mod supply;
#[cfg(test)]
mod tests;

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::detail::Section;
use kubridge_model::features::devices::claim::Wish;
use kubridge_model::features::devices::report::{Cause, Diagnosis, Inventory, InventoryQuery, Reason};
use kubridge_model::features::devices::{CLASSES, claim};
use kubridge_model::list::Freshness;
use kubridge_model::text;
use parking_lot::Mutex;
use serde_json::Value;

use self::budget::Budget;
use self::matching::SelectorCache;
use self::snapshot::DeviceSnapshot;
use self::sources::{Place, Sources, follow_sources, snapshot_places};
use self::supply::Supply;
use crate::base::pool::Pool;
use crate::features::nodes;
use crate::live::Objects;
use crate::{Connection, live};

/// Each answer looks at every device, so a busy cluster gets a rest between two.
const REST: Duration = Duration::from_millis(200);
/// Kubernetes takes no more in one request.
const MAX_SELECTORS: usize = 32;
const MAX_TOLERATIONS: usize = 16;
const MAX_NAME_BYTES: usize = 253;

static POOL: Pool = Pool::new(2);

/// An object, or `None` once it is deleted, with the rows around it.
type ObjectWithRows = (Option<Arc<Value>>, Sources);

/// Works out one viewer's answers in the pool, and keeps the selectors' outcomes from one to the next.
struct Evaluator(Arc<Mutex<SelectorCache>>);

impl Evaluator {
    fn new() -> Self {
        Self(Arc::new(Mutex::new(SelectorCache::new(Budget::for_devices(0)))))
    }

    async fn run<T: Send + 'static>(
        &self,
        sources: Sources,
        work: impl FnOnce(&Sources, &DeviceSnapshot, &mut SelectorCache) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let cache = self.0.clone();
        POOL.run_blocking(move || {
            let (snapshot, mut cache) = (DeviceSnapshot::read(&sources), cache.lock());
            cache.begin(&snapshot);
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

pub fn follow_diagnosis(
    connection: Connection,
    place: ObjectRef,
) -> impl Stream<Item = Result<Diagnosis, Error>> + Send {
    let mut places = snapshot_places(place.namespace.as_slice());
    places.extend(["pods", "events"].map(|resource| (resource, place.namespace.clone())));
    let mut changes = follow_with(&connection, place, places).fuse();
    async_stream::stream! {
        let (evaluator, mut latest) = (Evaluator::new(), None::<Result<ObjectWithRows, Error>>);
        let (mut node, mut on_node, mut pods) = (None::<String>, None, follow_pods_on(&connection, None));
        loop {
            tokio::select! {
                Some(next) = changes.next() => latest = Some(next),
                Some(next) = pods.next() => on_node = Some(next),
                else => break,
            }
            let (claim, sources) = match latest.clone() {
                Some(Ok((Some(claim), sources))) => (claim, sources),
                other => {
                    yield other.transpose().map(|_| Diagnosis::default());
                    continue;
                }
            };
            let (allocated, stale, began) = (claim::is_allocated(&claim), sources.stale(), Instant::now());
            // The claim's own watch can lag behind the cache, where its pod would seem to keep it from its devices.
            if !allocated && stale.is_none() && diagnosis::is_cached_as_allocated(&claim, &sources) {
                continue;
            }
            let fault = allocated.then(|| driver::fault(&claim, &sources)).flatten();
            let suspect = fault.as_ref().and_then(|fault| fault.suspect.clone());
            if node.as_ref() != suspect.as_ref().map(|(node, _)| node) {
                node = suspect.as_ref().map(|(node, _)| node.clone());
                (on_node, pods) = (None, follow_pods_on(&connection, node.as_deref()));
            }
            let reasons = if allocated {
                let pod = suspect.zip(on_node.as_ref()).map(|((node, name), pods)| driver::pod_of(&name, &node, pods));
                Ok(fault.map(|fault| fault.reason).into_iter().chain(pod).collect())
            } else {
                evaluator.run(sources, move |all, snapshot, cache| diagnosis::unallocated(&claim, all, snapshot, cache)).await
            };
            yield reasons.map(|reasons| Diagnosis { allocated, reasons, stale });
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
    let places = if is_class { snapshot_places(&[]) } else { details::template_places(place.namespace.clone()) };
    async_stream::stream! {
        let evaluator = Evaluator::new();
        for await next in follow_with(&connection, place.clone(), places) {
            // The page tells of an object that is gone or cannot be read, and keeps these as they were.
            let Ok((Some(object), sources)) = next else { continue };
            let (own, began) = (kubridge_model::kinds::details::sections(&place.resource, &object), Instant::now());
            let related = evaluator.run(sources, move |sources, snapshot, cache| {
                let mut related = match is_class {
                    true => vec![details::of_class(&object, snapshot, cache)],
                    false => details::of_template(&object, sources),
                };
                details::mark_stale(&mut related, sources);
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
    let wish = Wish::of(String::new(), &draft);
    check_size(&wish).map_err(Error::invalid)?;
    let sources = pin!(follow_sources(connection, snapshot_places(namespace.as_slice()))).next().await;
    let sources = sources.ok_or_else(|| Error::internal("the rows of devices ended"))?;
    if let Some(Freshness::Stale { error, .. }) = sources.stale() {
        return Err(error);
    }
    Evaluator::new().run(sources, move |_, snapshot, cache| count(&wish, snapshot, cache)).await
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

fn follow_pods_on(connection: &Connection, node: Option<&str>) -> BoxStream<'static, Objects> {
    let Some(node) = node else { return futures::stream::pending().boxed() };
    nodes::follow_pods(connection.clone(), node).boxed()
}

/// No API server has judged a draft, so its limits are checked here.
fn check_size(wish: &Wish) -> Result<(), Text> {
    if wish.selectors.len() > MAX_SELECTORS {
        Err(text!("Use at most {MAX_SELECTORS} selectors.", "最多只能使用 {MAX_SELECTORS} 个选择器。"))
    } else if wish.tolerations.len() > MAX_TOLERATIONS {
        Err(text!("Use at most {MAX_TOLERATIONS} tolerations.", "最多只能使用 {MAX_TOLERATIONS} 个容忍。"))
    } else if wish.class.len() > MAX_NAME_BYTES {
        Err(text!(
            "A class's name has at most {MAX_NAME_BYTES} characters.",
            "设备类的名称最多 {MAX_NAME_BYTES} 个字符。"
        ))
    } else {
        Ok(())
    }
}

fn count(wish: &Wish, snapshot: &DeviceSnapshot, cache: &mut SelectorCache) -> Vec<Reason> {
    let is_class = wish.class.is_empty();
    let items =
        match if is_class { cache.of_class(snapshot, "", &wish.selectors) } else { cache.of_wish(snapshot, wish) } {
            Ok(items) => items,
            Err(reason) => return vec![*reason],
        };
    let (total, free) = (items.len(), items.iter().filter(|item| supply::is_free(item, wish)).count());
    let devices = if total == 1 { "device" } else { "devices" };
    let sentence = match inventory::unseen_claims(snapshot) {
        None => text!("Matches {total} {devices}, {free} free", "匹配 {total} 个设备，其中 {free} 个空闲"),
        Some(Text { en, zh }) => text!("Matches {total} {devices}. {en}", "匹配 {total} 个设备。{zh}"),
    };
    let shortage = Supply::new(wish, items).shortage().filter(|_| !is_class);
    [Reason::new(Cause::Count, sentence)].into_iter().chain(shortage).collect()
}
