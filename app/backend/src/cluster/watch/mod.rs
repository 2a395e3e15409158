//! List, then watch, for ever. kube's watcher is not used because it cannot ask for Tables, and reports neither
//! that a watch is established nor that one has gone silent.

mod change;
mod continuity;
mod length;

use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use jiff::Timestamp;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::cache::row::is_dated;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::failure;
use kubridge_model::kube::views::{ListMeta, NonEmpty, Object, Status, WatchEvent};
use kubridge_model::list::Freshness;
use kubridge_model::text;
use serde_json::Value;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::io::StreamReader;

pub(crate) use self::change::Change;
use self::continuity::{Continuity, ContinuityCheck, LastEvent, LastSeenObject, WatchEnd};
use self::length::WatchLength;
use super::Principal;
use super::access::Grant;
pub(crate) use super::listing::Item;
use crate::cluster::listing;
use crate::cluster::listing::{Part, Parts};
use crate::{Call, Connection};

/// The API server ends each watch sooner than this, so a longer silence means a dead connection.
const SILENCE: Duration = Duration::from_secs(30);
/// A replayed event comes at once. A watch from a revision that the cluster has not reached stays silent.
const REPLAY_TIMEOUT: Duration = Duration::from_secs(3);
const MIN_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
/// For the few resources that cannot be watched, such as metrics.
const POLL_INTERVAL: Duration = Duration::from_secs(15);
const ACCEPT_TABLE: &str = "application/json;as=Table;v=v1;g=meta.k8s.io,application/json";
pub(crate) const ACCEPT_METADATA: &str =
    "application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io,application/json";

/// Which objects to follow. Empty selectors select all.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scope {
    pub collection: ObjectRef,
    pub labels: String,
    pub fields: String,
}

/// The field selector for one name.
pub fn named(name: &str) -> String {
    field_equals("metadata.name", name)
}

pub(crate) fn field_equals(field: &str, value: &str) -> String {
    format!("{field}={}", value.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\="))
}

/// What a watch brings of each object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Objects,
    /// The API server's cells, and the metadata.
    Table,
    TableWithObjects,
}

/// Watches with the console's own credential, for a cache that all users share. `scope` can only narrow the grant.
pub(crate) fn watch_shared(
    connection: &Connection,
    grant: &Grant,
    scope: Scope,
    format: Format,
) -> impl Stream<Item = Change> + Send + use<> {
    let namespace = grant.collection().namespace.clone().or(scope.collection.namespace);
    let scope = Scope { collection: ObjectRef { namespace, ..grant.collection().clone() }, ..scope };
    watch(Connection { principal: Principal::Console, ..connection.clone() }, scope, format)
}

pub(crate) fn watch(connection: Connection, scope: Scope, format: Format) -> impl Stream<Item = Change> + Send {
    let watch = Watch {
        from_cache: scope.labels.is_empty() && scope.fields.is_empty(),
        connection,
        scope,
        format,
        version: String::new(),
        heard: None,
        continuity: Continuity::default(),
        length: WatchLength::default(),
        backoff: backoff(),
    };
    futures::stream::unfold((watch, State::List(None)), |(mut watch, state)| async move {
        let (change, next) = watch.step(state).await.unwrap_or_else(|error| watch.broken(error));
        change.iter().for_each(|change| watch.continuity.note(change));
        Some((change, (watch, next)))
    })
    .filter_map(std::future::ready)
}

enum State {
    /// Of a list that has begun, holds the parts to come and the one being read.
    List(Option<Box<(Parts, Part)>>),
    Connect,
    /// With the time at which the watch was asked for.
    Receive(Lines, Instant),
    /// Then goes on from `Watch::version`, or lists if there is none.
    Wait(Duration),
}

struct Watch {
    connection: Connection,
    scope: Scope,
    format: Format,
    /// For the first attempt alone: a later list must not be older than what was shown, and pages get through a slow
    /// link on which one long reply runs out of time.
    from_cache: bool,
    version: String,
    /// When the objects were last known to be current.
    heard: Option<Timestamp>,
    continuity: Continuity,
    length: WatchLength,
    backoff: ExponentialBackoff,
}

type Lines = BoxStream<'static, Result<String, LinesCodecError>>;
type Step = (Option<Change>, State);

impl Watch {
    async fn step(&mut self, state: State) -> Result<Step, Error> {
        match state {
            State::List(begun) => self.list(begun).await,
            State::Connect => self.connect().await,
            State::Receive(mut lines, began) => match tokio::time::timeout(SILENCE, lines.next()).await {
                Err(_) => Err(failure::silent(self.cluster(), SILENCE, None)),
                Ok(Some(Err(cause))) => {
                    self.length.ended_after(began.elapsed());
                    Err(failure::unreachable(self.cluster(), cause, None))
                }
                Ok(Some(Ok(line))) => Ok((self.receive(&line)?, State::Receive(lines, began))),
                Ok(None) => self.ended(began.elapsed()),
            },
            State::Wait(delay) => {
                tokio::time::sleep(delay).await;
                Ok((None, if self.version.is_empty() { State::List(None) } else { State::Connect }))
            }
        }
    }

    async fn list(&mut self, begun: Option<Box<(Parts, Part)>>) -> Result<Step, Error> {
        let first = begun.is_none();
        let from_cache = std::mem::take(&mut self.from_cache);
        let start =
            || Box::new((listing::parts(self.connection.clone(), self.call(Verb::List), from_cache), Part::default()));
        let mut begun = begun.unwrap_or_else(start);
        let (parts, part) = &mut *begun;
        if part.is_spent() {
            *part = parts.recv().await.ok_or_else(|| Error::internal("a list ended before its last part"))??;
        }
        let items = self.batch(part)?;
        let last = part.is_spent() && part.is_last();
        if last {
            ListMeta::of(&part.metadata).resource_version().clone_into(&mut self.version);
            self.heard = Some(Timestamp::now());
        }
        let change = Change::Listed { items, columns: part.column_definitions.take().unwrap_or_default(), first, last };
        Ok((Some(change), if last { State::Connect } else { State::List(Some(begun)) }))
    }

    fn batch(&self, part: &mut Part) -> Result<Vec<Item>, Error> {
        part.take_batch(is_dated(&self.scope.collection.resource))
            .map_err(|cause| failure::garbled(self.cluster(), &cause))
    }

    async fn connect(&mut self) -> Result<Step, Error> {
        let live = Some(Change::Became(Freshness::Live));
        if !self.connection.served(&self.scope.collection.resource).await?.supports("watch") {
            self.version.clear();
            return Ok((live, State::Wait(POLL_INTERVAL)));
        }
        let (check, began) = (self.continuity.check(), Instant::now());
        let from = if let ContinuityCheck::Replay(event) = &check { &event.after } else { &self.version };
        let call = self.call(Verb::Watch).parameter("resourceVersion", from);
        let call = call.parameter("allowWatchBookmarks", true).parameter("timeoutSeconds", self.length.get().as_secs());
        // Opened even where only a list will do, so that a cluster that refuses watches is not listed at each attempt.
        let body = self.promptly(self.connection.open(&call)).await?.into_body();
        let bytes = StreamReader::new(body.into_data_stream().map_err(std::io::Error::other));
        let mut lines = FramedRead::new(bytes, LinesCodec::new()).boxed();
        let proven = match check {
            ContinuityCheck::Unneeded => true,
            ContinuityCheck::Replay(event) => self.replays(event, &mut lines).await?,
            ContinuityCheck::Lookup(seen) => self.finds(seen).await?,
            ContinuityCheck::Impossible => false,
        };
        if !proven {
            self.version.clear();
            return Ok((Some(self.doubt(unproven(self.cluster()))), State::List(None)));
        }
        self.continuity.proven();
        self.heard = Some(Timestamp::now());
        Ok((live, State::Receive(lines, began)))
    }

    async fn replays(&mut self, event: LastEvent, lines: &mut Lines) -> Result<bool, Error> {
        let Ok(Some(first)) = tokio::time::timeout(REPLAY_TIMEOUT, lines.next()).await else { return Ok(false) };
        let first = first.map_err(|cause| failure::unreachable(self.cluster(), cause, None))?;
        self.version = event.version;
        Ok(continuity::fingerprint(&first, &self.decode(&first)?) == event.fingerprint)
    }

    async fn finds(&self, seen: Option<LastSeenObject>) -> Result<bool, Error> {
        let call = match &seen {
            Some(LastSeenObject { namespace, name, .. }) => {
                let collection = ObjectRef { namespace: namespace.clone(), ..self.scope.collection.clone() };
                Call::new(Verb::List, &collection).parameter("fieldSelector", named(name))
            }
            None => self.call(Verb::List),
        };
        let call = call.parameter("limit", 1).accept(ACCEPT_METADATA);
        let list = self.promptly(self.connection.read::<Value>(&call)).await?;
        Ok(continuity::confirms(&list, seen.as_ref(), &self.version))
    }

    async fn promptly<T>(&self, request: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let answer = tokio::time::timeout(MAX_BACKOFF, request).await;
        answer.map_err(|_| failure::silent(self.cluster(), MAX_BACKOFF, None))?
    }

    /// An API server that shuts down ends its watches cleanly too, so only the time tells a renewal from a break.
    fn ended(&mut self, lasted: Duration) -> Result<Step, Error> {
        let on_time = self.length.ended_after(lasted);
        if on_time || lasted >= MAX_BACKOFF {
            self.backoff = backoff();
        }
        if !on_time {
            return Err(cut_short(self.cluster()));
        }
        // An end that is read late may have come at any time.
        self.continuity.ending = if lasted < SILENCE { WatchEnd::Timeout } else { WatchEnd::Broken };
        Ok((None, State::Connect))
    }

    fn decode(&self, line: &str) -> Result<Value, Error> {
        serde_json::from_str(line).map_err(|cause| failure::garbled(self.cluster(), &cause))
    }

    fn receive(&mut self, line: &str) -> Result<Option<Change>, Error> {
        let mut event = self.decode(line)?;
        let fingerprint = continuity::fingerprint(line, &event);
        let object = event.get_mut("object").map(Value::take).unwrap_or_default();
        let event = WatchEvent::of(&event);
        if event.type_() == "ERROR" {
            self.version.clear();
            return Err(failure::from_status(self.cluster(), Status::of(&object), None));
        }
        if let Some(version) = Object::of(&object).metadata().resource_version().non_empty() {
            let after = std::mem::replace(&mut self.version, version.to_owned());
            if event.type_() != "BOOKMARK" {
                self.continuity.note_event(LastEvent { after, version: version.to_owned(), fingerprint });
            }
        }
        self.heard = Some(Timestamp::now());
        let items = |object: Value| match Object::of(&object).kind() {
            // An event's Table has one row.
            "Table" if self.format != Format::Objects => match serde_json::from_value(object) {
                Ok(mut table) => self.batch(&mut table),
                Err(cause) => Err(failure::garbled(self.cluster(), &cause)),
            },
            _ => Ok(vec![Item { object, cells: Vec::new() }]),
        };
        Ok(match event.type_() {
            "ADDED" | "MODIFIED" => Some(Change::Applied(items(object)?)),
            "DELETED" => Some(Change::Deleted(items(object)?)),
            _ => None,
        })
    }

    fn broken(&mut self, error: Error) -> Step {
        if error.kind != ErrorKind::Unreachable && error.kind != ErrorKind::Credentials {
            self.version.clear();
        }
        if matches!(error.kind, ErrorKind::Forbidden | ErrorKind::NotServed) {
            self.heard = None;
        }
        self.continuity.ending = WatchEnd::Broken;
        (Some(self.doubt(error)), State::Wait(self.delay()))
    }

    fn doubt(&self, error: Error) -> Change {
        Change::Became(match self.heard {
            Some(since) => Freshness::Stale { since: format!("{since:.0}"), error },
            None => Freshness::Failed(error),
        })
    }

    fn call(&self, verb: Verb) -> Call {
        let Scope { collection, labels, fields } = &self.scope;
        let call = Call::new(verb, collection).parameter("labelSelector", labels).parameter("fieldSelector", fields);
        match self.format {
            Format::Objects => call,
            Format::Table => call.accept(ACCEPT_TABLE),
            Format::TableWithObjects => call.accept(ACCEPT_TABLE).parameter("includeObject", "Object"),
        }
    }

    fn cluster(&self) -> &str {
        self.connection.cluster_id()
    }

    fn delay(&mut self) -> Duration {
        self.backoff.next().unwrap_or(MAX_BACKOFF)
    }
}

fn cut_short(cluster: &str) -> Error {
    let message = text!(
        "The connection to cluster {cluster} ended early. Kubridge is connecting again.",
        "与集群 {cluster} 的连接提前结束，Kubridge 正在重新连接。"
    );
    Error::new(ErrorKind::Unreachable, message)
}

fn unproven(cluster: &str) -> Error {
    let message = text!(
        "Kubridge cannot confirm that cluster {cluster} still holds this state, and is reading it again.",
        "Kubridge 无法确认集群 {cluster} 仍处于此状态，正在重新读取。"
    );
    Error::new(ErrorKind::Expired, message)
}

fn backoff() -> ExponentialBackoff {
    ExponentialBuilder::new()
        .with_min_delay(MIN_BACKOFF)
        .with_max_delay(MAX_BACKOFF)
        .with_jitter()
        .without_max_times()
        .build()
}
