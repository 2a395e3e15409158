//! The feed of changes. The cache tells which objects changed last, and only those are read.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use futures::{Stream, StreamExt};
use jiff::Timestamp;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::text::Text;
use kubridge_model::cache::unchecked::{self, Source, Unchecked};
use kubridge_model::features::changes::authors::attribute;
use kubridge_model::features::changes::recent::{Changed, Filter, Recent};
use kubridge_model::features::changes::{Changes, ChangesQuery, MAX_SHOWN, ObjectChange, PAGE_SIZE, past};
use kubridge_model::features::helm::records::Record;
use kubridge_model::kube::views::NonEmpty;

use super::{audited, evidence};
use crate::features::helm;
use crate::{Connection, Console, Principal, analysis, live};

/// How often the audit log is asked, and the period moves on.
const TICK: Duration = Duration::from_secs(3);
/// Times are in whole seconds, and events come late, so what changed this recently is read again.
const UNSETTLED_SECONDS: i64 = 5;
const CONCURRENCY: usize = 8;

pub fn follow(
    console: &Console,
    who: &Principal,
    query: ChangesQuery,
) -> Result<impl Stream<Item = Result<Changes, Error>> + Send + use<>, Error> {
    Filter::new(&query, 0)?;
    let connect = |cluster: &str| console.connect(who, cluster);
    let follow = |connection, scope| analysis::follow(connection, Recent(scope)).boxed();
    let answers = analysis::across(&query.clusters, &query.namespaces, &connect, follow)?;
    let connections =
        query.clusters.iter().filter_map(|cluster| Some((cluster.clone(), connect(cluster).ok()?))).collect();
    let mut feed = Feed { console: console.clone(), connections, query, known: HashMap::new() };
    let ticks = futures::stream::repeat(()).then(|()| tokio::time::sleep(TICK));
    Ok(async_stream::stream! {
        for await (sources, _) in live::with_latest(answers, ticks) {
            yield feed.page(&sources).await;
        }
    })
}

struct Feed {
    console: Console,
    connections: HashMap<String, Connection>,
    query: ChangesQuery,
    /// By cluster and uid, for the objects that are shown.
    known: HashMap<(String, Box<str>), CachedChanges>,
}

#[derive(Clone, Default)]
struct CachedChanges {
    changes: Vec<ObjectChange>,
    gap: Option<Text>,
    /// The object's latest change, if these are all up to that one.
    settled_at: Option<i64>,
}

impl Feed {
    async fn page(&mut self, sources: &[Source<Vec<Changed>>]) -> Result<Changes, Error> {
        unchecked::require_any(sources)?;
        // The earliest of the clusters' clocks, so that `since` leaves out no change of any.
        let now = self.connections.values().map(Connection::now).min().unwrap_or_else(Timestamp::now);
        let (filter, limit) =
            (Filter::new(&self.query, now.as_second())?, self.query.limit.clamp(PAGE_SIZE, MAX_SHOWN));
        let mut latest = filter.latest(sources, limit + 1);
        // Before the latest change of the first object that is left out, the list would have holes.
        let mut cut = latest.get(limit).map(|(_, first)| first.at);
        latest.truncate(limit);
        let reads: Vec<_> = latest.into_iter().map(|(cluster, changed)| self.past(cluster, changed)).collect();
        self.known = futures::stream::iter(reads).buffer_unordered(CONCURRENCY).collect().await;

        let (mut unchecked, mut records) = (Unchecked::of(sources), Vec::new());
        for connection in self.connections.values() {
            match audited::in_namespaces(&self.console, connection, &self.query.namespaces, cut.unwrap_or(filter.since))
                .await
            {
                Ok(found) => {
                    cut = cut.max(found.get(audited::MAX_RECORDS - 1).map(|oldest| oldest.at));
                    records.extend(found);
                }
                Err(error) => unchecked.gaps.push(error.message),
            }
        }
        records.retain(|one| {
            filter.takes(&one.object.resource, one.object.namespace.as_deref().unwrap_or_default(), &one.object.name)
        });
        let mut known: Vec<_> = self.known.iter().collect();
        known.sort_by_key(|(key, _)| *key);
        unchecked.gaps.extend(known.iter().filter_map(|(_, past)| past.gap.clone()).collect::<BTreeSet<_>>());
        let mut items = attribute(known.iter().flat_map(|(_, past)| past.changes.clone()).collect(), records);
        items.retain(|one| one.at >= cut.unwrap_or(filter.since));
        let has_more = cut.is_some() || items.len() > limit;
        items.truncate(limit);
        Ok(Changes { items, has_more, unchecked })
    }

    async fn past(&self, cluster: &str, changed: &Changed) -> ((String, Box<str>), CachedChanges) {
        let key = (cluster.to_owned(), changed.row.uid.clone());
        let known = self.known.get(&key).cloned().unwrap_or_default();
        let past = match self.connections.get(cluster).filter(|_| known.settled_at != Some(changed.at)) {
            None => known,
            Some(connection) => read(connection, changed)
                .await
                .unwrap_or_else(|error| CachedChanges { gap: Some(error.message), ..known }),
        };
        (key, past)
    }
}

async fn read(connection: &Connection, Changed { at, row }: &Changed) -> Result<CachedChanges, Error> {
    let mut is_settled = connection.now().as_second() - at > UNSETTLED_SECONDS;
    let (changes, failure) = match Record::of(row) {
        Some(record) => {
            let (revision, failure) = helm::summary::of(connection, &record).await;
            // Its status can still change, and its summary is at hand.
            is_settled = false;
            (vec![past::of_release(record.release(connection.cluster_id()), *at, &revision)], failure)
        }
        None => {
            let place =
                connection.collection(&row.resource, row.namespace.non_empty()).sibling(&row.resource, &row.name);
            let (evidence, failure) = evidence::read(connection, &place).await?;
            (evidence.as_ref().map(past::of_object).unwrap_or_default(), failure)
        }
    };
    is_settled &= failure.as_ref().is_none_or(|error| error.kind == ErrorKind::Forbidden);
    Ok(CachedChanges { changes, gap: failure.map(|error| error.message), settled_at: is_settled.then_some(*at) })
}
