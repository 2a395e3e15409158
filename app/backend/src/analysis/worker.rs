//! The task that keeps one report current while it has viewers.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::base::text::Text;
use kubridge_model::cache::analysis::{Analysis, Outcome, Scope};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

use super::parts::Parts;
use super::sources::{Collection, Sources};
use crate::Connection;
use crate::base::pool::Pool;
use crate::cluster::access::Grant;

static POOL: Pool = Pool::new(2);
/// How soon a new custom resource is noticed.
const DISCOVERY: Duration = Duration::from_secs(10);
/// A tab's stream starts again whenever its topics change, so a round goes on for this long without viewers.
const GRACE: Duration = Duration::from_secs(2);
/// How long its rows are kept current without viewers: a namespace's, and the whole cluster's.
const LINGER: [Duration; 2] = [Duration::from_secs(60), Duration::from_secs(5 * 60)];
/// It rests for so many times as long as it has worked, up to a limit.
const REST_FACTOR: u32 = 4;
const MAX_REST: Duration = Duration::from_secs(5);

pub struct Worker<A: Analysis> {
    published: watch::Sender<Published<A::Report>>,
    offers: Mutex<Vec<Grant>>,
    /// Of a new viewer, or a new grant.
    arrival: Notify,
}

pub struct Published<Report> {
    /// All that `answer` was made from, and all that the next one will be.
    pub wanted: Arc<BTreeSet<Collection>>,
    /// Those of them that it has no grant for.
    pub missing: Arc<[Collection]>,
    /// `None` until it is up to date.
    pub answer: Option<Result<Outcome<Report>, Error>>,
}

impl<Report> Clone for Published<Report> {
    fn clone(&self) -> Self {
        Self { wanted: self.wanted.clone(), missing: self.missing.clone(), answer: self.answer.clone() }
    }
}

/// With what its viewers may not read, and why.
type Key<A> = (A, Vec<(Collection, Text)>);

struct Workers<A: Analysis>(Mutex<HashMap<Key<A>, Arc<Worker<A>>>>);

impl<A: Analysis> Default for Workers<A> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<A: Analysis> Worker<A> {
    pub fn is_running(connection: &Connection, analysis: &A) -> bool {
        connection.shared::<Workers<A>>().0.lock().keys().any(|(running, _)| running == analysis)
    }

    pub fn join(
        connection: &Connection,
        analysis: &A,
        refused: &BTreeMap<Collection, Error>,
    ) -> (Arc<Self>, watch::Receiver<Published<A::Report>>) {
        let (workers, key) = (
            connection.shared::<Workers<A>>(),
            (
                analysis.clone(),
                refused.iter().map(|(collection, error)| (collection.clone(), error.message.clone())).collect(),
            ),
        );
        let mut all = workers.0.lock();
        let worker = all.entry(key).or_insert_with_key(|key| {
            let published =
                watch::Sender::new(Published { wanted: Arc::default(), missing: Arc::default(), answer: None });
            let worker = Arc::new(Self { published, offers: Mutex::default(), arrival: Notify::new() });
            let parts = Parts::new(analysis.clone(), Sources::new(connection.clone(), refused.clone()));
            let run = worker.clone().run(connection.clone(), key.clone(), parts);
            tokio::spawn(connection.retired().run_until_cancelled_owned(run));
            worker
        });
        let published = worker.published.subscribe();
        if published.borrow().answer.is_none() {
            worker.arrival.notify_one();
        }
        (worker.clone(), published)
    }

    pub fn offer(&self, grants: impl Iterator<Item = Grant>) {
        let mut offers = self.offers.lock();
        offers.extend(grants);
        if !offers.is_empty() {
            self.arrival.notify_one();
        }
    }

    async fn run(self: Arc<Self>, connection: Connection, key: Key<A>, parts: Parts<A>) {
        let (parts, mut discoveries) = (Arc::new(Mutex::new(parts)), discoveries(connection.clone()).boxed());
        let linger = LINGER[usize::from(*key.0.scope() == Scope::Everything)];
        let (mut served, mut is_discovered) = (None, false);
        loop {
            let began = Instant::now();
            let mut discovered = None;
            match served.take() {
                Some(Ok(resources)) => (discovered, is_discovered) = (Some(resources), true),
                Some(Err(error)) if !is_discovered => self.published.send_modify(|now| now.answer = Some(Err(error))),
                _ => {}
            }
            if is_discovered {
                self.round(&parts, discovered).await;
            }
            served = tokio::select! {
                () = tokio::time::sleep((began.elapsed() * REST_FACTOR).clamp(A::PACE, MAX_REST)) => None,
                () = self.arrival.notified() => None,
                next = discoveries.next() => next,
            };
            if self.published.is_closed() && !self.await_viewer(&connection, &key, linger).await {
                return;
            }
        }
    }

    async fn round(&self, parts: &Arc<Mutex<Parts<A>>>, discovered: Option<Vec<ApiResource>>) {
        let (parts, offers) = (parts.clone(), std::mem::take(&mut *self.offers.lock()));
        let work = POOL.run_blocking(move || {
            let mut parts = parts.lock();
            discovered.into_iter().for_each(|served| parts.discover(served));
            offers.into_iter().for_each(|grant| parts.sources.accept(grant));
            if parts.is_outdated() {
                parts.renew();
            }
            let wanted = parts.wanted();
            let is_missing =
                |one: &&Collection| !parts.sources.held.contains_key(*one) && !parts.sources.refused.contains_key(*one);
            let missing = wanted.keys().filter(is_missing).cloned().collect();
            (parts.outcome(&wanted), wanted.into_keys().collect::<BTreeSet<_>>(), missing)
        });
        let abandoned = async {
            loop {
                self.published.closed().await;
                tokio::time::sleep(GRACE).await;
                if self.published.is_closed() {
                    break;
                }
            }
        };
        let done = tokio::select! {
            done = work => done,
            () = abandoned => return,
        };
        self.published.send_if_modified(|now| match done {
            Ok((outcome, wanted, missing)) => {
                let is_same = |(one, other): (&Outcome<_>, &Outcome<_>)| {
                    Arc::ptr_eq(&one.report, &other.report) && one.gaps == other.gaps
                };
                let is_known = now
                    .answer
                    .as_ref()
                    .and_then(|answer| answer.as_ref().ok())
                    .zip(outcome.as_ref())
                    .is_some_and(is_same);
                let is_modified = !is_known || *now.wanted != wanted || now.missing != missing;
                let wanted = if *now.wanted == wanted { now.wanted.clone() } else { Arc::new(wanted) };
                *now = Published { wanted, missing, answer: outcome.map(Ok) };
                is_modified
            }
            Err(error) => now.answer.replace(Err(error)).is_none_or(|earlier| earlier.is_ok()),
        });
    }

    /// Gives whether one came in time.
    async fn await_viewer(&self, connection: &Connection, key: &Key<A>, linger: Duration) -> bool {
        let workers = connection.shared::<Workers<A>>();
        {
            // Viewers subscribe under this lock, so none gets an answer that has been left to age.
            let _all = workers.0.lock();
            if !self.published.is_closed() {
                return true;
            }
            self.published.send_modify(|now| now.answer = None);
        }
        let has_come = tokio::time::timeout(linger, self.arrival.notified()).await.is_ok();
        let mut all = workers.0.lock();
        has_come || !self.published.is_closed() || all.remove(key).is_none()
    }
}

fn discoveries(connection: Connection) -> impl Stream<Item = Result<Vec<ApiResource>, Error>> + Send {
    async_stream::stream! {
        // What is known already will do for a start.
        yield connection.discovery().await.map(|discovery| discovery.preferred());
        loop {
            let discovery = connection.discovery_within(DISCOVERY).await;
            let pause = if discovery.is_ok() { DISCOVERY } else { DISCOVERY / 5 };
            yield discovery.map(|discovery| discovery.preferred());
            tokio::time::sleep(pause).await;
        }
    }
}
