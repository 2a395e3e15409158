//! Questions about devices: who holds them, which match, and why a claim gets none.

mod cel;
mod diagnosis;
mod driver;
mod inventory;
mod matching;
mod sheets;
mod sources;
mod stock;
mod supply;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::devices::claim::{self, Wish};
use kubridge_model::devices::report::{Cause, Diagnosis, Inventory, InventoryQuery, Reason};
use kubridge_model::devices::{self, CLASSES};
use kubridge_model::list::Freshness;
use kubridge_model::problem::Problem;
use kubridge_model::resource::ObjectRef;
use kubridge_model::sheet::{self, Section};
use kubridge_model::text;
use kubridge_model::text::Text;
use parking_lot::Mutex;
use serde_json::Value;

use self::matching::Judge;
use self::sources::{Place, Sources, stock_places};
use self::stock::Stock;
use self::supply::Supply;
use crate::live::Objects;
use crate::watch::{self, Scope};
use crate::{Connection, manifest};

/// Each answer looks at every device, so a busy cluster gets a rest between two.
const REST: Duration = Duration::from_millis(200);
/// Kubernetes takes no more in one request.
const MAX_SELECTORS: usize = 32;
/// How many drafts are evaluated at once. Anyone can type one that takes all of its time.
static DRAFTS: tokio::sync::Semaphore = tokio::sync::Semaphore::const_new(2);

/// An object, or `None` once it is deleted, with the rows around it.
type Scene = (Option<Arc<Value>>, Sources);

/// Runs selectors where they hold up no live stream, and keeps their outcomes from one answer to the next.
#[derive(Clone, Default)]
struct Bench(Arc<Mutex<Judge>>);

impl Bench {
    async fn run<T: Send + 'static>(
        &self,
        sources: Sources,
        work: impl FnOnce(&Sources, &Stock, &mut Judge) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let judge = self.0.clone();
        manifest::aside(move || {
            let (stock, mut judge) = (Stock::read(&sources), judge.lock());
            judge.forget_all_but(&stock);
            work(&sources, &stock, &mut judge)
        })
        .await
    }
}

impl Connection {
    pub fn follow_inventory(self, query: InventoryQuery) -> impl Stream<Item = Result<Inventory, Problem>> + Send {
        async_stream::stream! {
            let bench = Bench::default();
            for await sources in self.follow_sources(stock_places(&query.namespaces)) {
                let (query, stale) = (query.clone(), sources.stale());
                let found = bench.run(sources, move |_, stock, judge| inventory::inventory(&query, stock, judge)).await;
                yield found.flatten().map(|inventory| Inventory { stale, ..inventory });
                tokio::time::sleep(REST).await;
            }
        }
    }

    pub fn follow_diagnosis(self, place: ObjectRef) -> impl Stream<Item = Result<Diagnosis, Problem>> + Send {
        let mut places = stock_places(place.namespace.as_slice());
        places.extend(["pods", "events"].map(|resource| (resource, place.namespace.clone())));
        let mut changes = self.follow_with(place, places).fuse();
        async_stream::stream! {
            let (bench, mut latest) = (Bench::default(), None::<Result<Scene, Problem>>);
            let (mut node, mut on_node, mut pods) = (None::<String>, None, self.follow_pods_on(None));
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
                let (allocated, stale) = (claim::is_allocated(&claim), sources.stale());
                // The claim's own watch can lag behind the cache, where its pod would seem to keep it from its devices.
                if !allocated && stale.is_none() && diagnosis::is_cached_as_allocated(&claim, &sources) {
                    continue;
                }
                let trouble = allocated.then(|| driver::trouble(&claim, &sources)).flatten();
                let suspect = trouble.as_ref().and_then(|trouble| trouble.suspect.clone());
                if node.as_ref() != suspect.as_ref().map(|(node, _)| node) {
                    node = suspect.as_ref().map(|(node, _)| node.clone());
                    (on_node, pods) = (None, self.follow_pods_on(node.as_deref()));
                }
                let reasons = if allocated {
                    let pod = suspect.zip(on_node.as_ref()).map(|((node, name), pods)| driver::pod_of(&name, &node, pods));
                    Ok(trouble.map(|trouble| trouble.reason).into_iter().chain(pod).collect())
                } else {
                    bench.run(sources, move |all, stock, judge| diagnosis::unallocated(&claim, all, stock, judge)).await
                };
                yield reasons.map(|reasons| Diagnosis { allocated, reasons, stale });
                tokio::time::sleep(REST).await;
            }
        }
    }

    /// Of a class or a template.
    pub fn follow_device_sheet(self, place: ObjectRef) -> impl Stream<Item = Result<Vec<Section>, Problem>> + Send {
        let is_class = place.resource == CLASSES;
        let places = if is_class { stock_places(&[]) } else { sheets::template_places(place.namespace.clone()) };
        async_stream::stream! {
            let bench = Bench::default();
            for await next in self.follow_with(place.clone(), places) {
                // The page tells of an object that is gone or cannot be read, and keeps these as they were.
                let Ok((Some(object), sources)) = next else { continue };
                let own = sheet::sections(&place.resource, &object);
                let related = bench.run(sources, move |sources, stock, judge| {
                    let mut related = match is_class {
                        true => vec![sheets::of_class(&object, stock, judge)],
                        false => sheets::of_template(&object, sources),
                    };
                    sheets::mark_stale(&mut related, sources);
                    related
                });
                yield related.await.map(|related| [own, related].concat());
                tokio::time::sleep(REST).await;
            }
        }
    }

    /// How many devices a form's draft matches. It is a request, or the spec of a class if it names none.
    pub async fn match_devices(&self, namespace: Option<String>, draft: Value) -> Result<Vec<Reason>, Problem> {
        if devices::selectors(&draft).len() > MAX_SELECTORS {
            let message = text!("Use at most {MAX_SELECTORS} selectors.", "最多只能使用 {MAX_SELECTORS} 个选择器。");
            return Err(Problem::invalid(message));
        }
        let sources = pin!(self.follow_sources(stock_places(namespace.as_slice()))).next().await;
        let sources = sources.ok_or_else(|| Problem::internal("the rows of devices ended"))?;
        if let Some(Freshness::Stale { problem, .. }) = sources.stale() {
            return Err(problem);
        }
        let wish = Wish::of(String::new(), &draft);
        // The turn goes with the work, which runs on when its request is dropped.
        let turn = DRAFTS.acquire().await.map_err(Problem::internal)?;
        manifest::aside(move || {
            let _turn = turn;
            count(&wish, &Stock::read(&sources), &mut Judge::for_draft())
        })
        .await
    }

    fn follow_with(&self, object: ObjectRef, places: Vec<Place>) -> BoxStream<'static, Result<Scene, Problem>> {
        let (mut states, mut rows) = (self.clone().follow_object(object).boxed(), self.follow_sources(places).boxed());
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

    fn follow_pods_on(&self, node: Option<&str>) -> BoxStream<'static, Objects> {
        let Some(node) = node else { return futures::stream::pending().boxed() };
        let fields = watch::named(node).replacen("metadata.name", "spec.nodeName", 1);
        self.clone()
            .follow_objects(Scope { collection: self.collection("pods", None), fields, ..Scope::default() })
            .boxed()
    }
}

fn count(wish: &Wish, stock: &Stock, judge: &mut Judge) -> Vec<Reason> {
    let is_class = wish.class.is_empty();
    let items = match if is_class { judge.of_class(stock, "", &wish.selectors) } else { judge.of_wish(stock, wish) } {
        Ok(items) => items,
        Err(reason) => return vec![*reason],
    };
    let (total, free) = (items.len(), items.iter().filter(|item| supply::is_free(item, wish)).count());
    let devices = if total == 1 { "device" } else { "devices" };
    let sentence = match inventory::unseen_claims(stock) {
        None => text!("Matches {total} {devices}, {free} free", "匹配 {total} 个设备，其中 {free} 个空闲"),
        Some(Text { en, zh }) => text!("Matches {total} {devices}. {en}", "匹配 {total} 个设备。{zh}"),
    };
    let shortage = Supply::new(wish, items).shortage().filter(|_| !is_class);
    [Reason::new(Cause::Count, sentence)].into_iter().chain(shortage).collect()
}
