//! List, then watch, for ever. kube's watcher is not used because it cannot ask for Tables, and reports neither
//! that a watch is established nor that one has gone silent.

use std::time::{Duration, Instant};

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use jiff::Timestamp;
use kubridge_model::access::Verb;
use kubridge_model::json::Fields;
use kubridge_model::list::Freshness;
use kubridge_model::problem::{Problem, ProblemKind};
use kubridge_model::resource::ObjectRef;
use serde_json::Value;
use tokio_util::codec::{FramedRead, LinesCodec, LinesCodecError};
use tokio_util::io::StreamReader;

use crate::listing::{self, Part, Parts};
use crate::{Call, Connection, failure};

/// The API server ends each watch after this, so a longer silence means a dead connection.
const WATCH_LENGTH: Duration = Duration::from_secs(25);
const SILENCE: Duration = Duration::from_secs(30);
const CONFIRMATION: Duration = Duration::from_millis(500);
const MIN_BACKOFF: Duration = Duration::from_millis(250);
const MAX_BACKOFF: Duration = Duration::from_secs(8);
/// For the few resources that cannot be watched, such as metrics.
const POLL_INTERVAL: Duration = Duration::from_secs(15);
const ACCEPT_TABLE: &str = "application/json;as=Table;v=v1;g=meta.k8s.io,application/json";

/// Which objects to follow. Empty selectors select all.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub collection: ObjectRef,
    pub labels: String,
    pub fields: String,
}

/// The field selector for one name.
pub fn named(name: &str) -> String {
    format!("metadata.name={}", name.replace('\\', r"\\").replace(',', r"\,").replace('=', r"\="))
}

/// Of a Table, `object` is the metadata alone.
pub(crate) struct Item {
    pub object: Value,
    pub cells: Vec<Value>,
}

pub(crate) enum Change {
    /// Part of a list. Whatever no part from the `first` to the `last` holds is gone.
    Listed {
        items: Vec<Item>,
        columns: Vec<Value>,
        first: bool,
        last: bool,
    },
    Applied(Vec<Item>),
    Deleted(Vec<Item>),
    /// `Failed` means that what was listed may no longer be shown.
    Became(Freshness),
}

pub(crate) fn watch(connection: Connection, scope: Scope, as_table: bool) -> impl Stream<Item = Change> + Send {
    let watch = Watch {
        from_cache: scope.labels.is_empty() && scope.fields.is_empty(),
        connection,
        scope,
        as_table,
        version: String::new(),
        heard: None,
        interrupted: false,
        backoff: backoff(),
    };
    futures::stream::unfold((watch, State::List(None)), |(mut watch, state)| async move {
        let (change, next) = watch.step(state).await.unwrap_or_else(|problem| watch.broken(problem));
        Some((change, (watch, next)))
    })
    .filter_map(std::future::ready)
}

enum State {
    /// Of a list that has begun, holds the parts to come and the one being read.
    List(Option<Box<(Parts, Part)>>),
    Connect,
    Receive(BoxStream<'static, Result<String, LinesCodecError>>, Instant),
    /// Then goes on from `Watch::version`, or lists if there is none.
    Wait(Duration),
}

struct Watch {
    connection: Connection,
    scope: Scope,
    as_table: bool,
    /// For the first attempt alone: a later list must not be older than what was shown, and pages get through a slow
    /// link on which one long reply runs out of time.
    from_cache: bool,
    version: String,
    /// When the objects were last known to be current.
    heard: Option<Timestamp>,
    /// Whether the watch broke, and means to go on from where it was.
    interrupted: bool,
    backoff: ExponentialBackoff,
}

type Step = (Option<Change>, State);

impl Watch {
    async fn step(&mut self, state: State) -> Result<Step, Problem> {
        match state {
            State::List(begun) => self.list(begun).await,
            State::Connect => self.connect().await,
            State::Receive(mut lines, began) => match tokio::time::timeout(SILENCE, lines.next()).await {
                Err(_) => Err(failure::silent(self.cluster(), SILENCE, None)),
                Ok(Some(Err(cause))) => Err(failure::unreachable(self.cluster(), cause, None)),
                Ok(Some(Ok(line))) => Ok((self.receive(&line)?, State::Receive(lines, began))),
                Ok(None) if began.elapsed() < MAX_BACKOFF => Ok((None, State::Wait(self.delay()))),
                Ok(None) => {
                    self.backoff = backoff();
                    Ok((None, State::Connect))
                }
            },
            State::Wait(delay) => {
                tokio::time::sleep(delay).await;
                Ok((None, if self.version.is_empty() { State::List(None) } else { State::Connect }))
            }
        }
    }

    async fn list(&mut self, begun: Option<Box<(Parts, Part)>>) -> Result<Step, Problem> {
        let first = begun.is_none();
        let from_cache = std::mem::take(&mut self.from_cache);
        let start =
            || Box::new((listing::parts(self.connection.clone(), self.call(Verb::List), from_cache), Part::default()));
        let mut begun = begun.unwrap_or_else(start);
        let (parts, part) = &mut *begun;
        if part.is_spent() {
            *part = parts.recv().await.ok_or_else(|| Problem::internal("a list ended before its last part"))??;
        }
        let items = self.batch(part)?;
        let last = part.is_spent() && part.is_last();
        if last {
            part.metadata.string("resourceVersion").clone_into(&mut self.version);
            self.heard = Some(Timestamp::now());
        }
        let change = Change::Listed { items, columns: part.column_definitions.take().unwrap_or_default(), first, last };
        Ok((Some(change), if last { State::Connect } else { State::List(Some(begun)) }))
    }

    fn batch(&self, part: &mut Part) -> Result<Vec<Item>, Problem> {
        part.take_batch().map_err(|cause| failure::garbled(self.cluster(), &cause))
    }

    async fn connect(&mut self) -> Result<Step, Problem> {
        let live = Some(Change::Became(Freshness::Live));
        if !self.connection.served(&self.scope.collection.resource).await?.supports("watch") {
            self.version.clear();
            return Ok((live, State::Wait(POLL_INTERVAL)));
        }
        let call = self.call(Verb::Watch).parameter("resourceVersion", &self.version);
        let call = call.parameter("allowWatchBookmarks", true).parameter("timeoutSeconds", WATCH_LENGTH.as_secs());
        let opened = tokio::time::timeout(MAX_BACKOFF, self.connection.open(&call)).await;
        let body = opened.map_err(|_| failure::silent(self.cluster(), MAX_BACKOFF, None))??.into_body();
        let bytes = StreamReader::new(body.into_data_stream().map_err(std::io::Error::other));
        let mut lines = Box::pin(FramedRead::new(bytes, LinesCodec::new()).peekable());
        // A watch that comes back too late is accepted, and only then told so.
        if self.interrupted
            && let Ok(Some(Ok(first))) = tokio::time::timeout(CONFIRMATION, lines.as_mut().peek()).await
        {
            self.receive(first)?;
        }
        (self.heard, self.interrupted) = (Some(Timestamp::now()), false);
        Ok((live, State::Receive(lines, Instant::now())))
    }

    fn receive(&mut self, line: &str) -> Result<Option<Change>, Problem> {
        let mut event: Value = serde_json::from_str(line).map_err(|cause| failure::garbled(self.cluster(), &cause))?;
        let object = event.get_mut("object").map(Value::take).unwrap_or_default();
        if event.string("type") == "ERROR" {
            self.version.clear();
            return Err(failure::from_status(self.cluster(), &object, None));
        }
        if let Some(version) = object.filled("metadata.resourceVersion") {
            version.clone_into(&mut self.version);
        }
        self.heard = Some(Timestamp::now());
        let items = |object: Value| match object.string("kind") {
            // An event's Table has one row.
            "Table" if self.as_table => match serde_json::from_value(object) {
                Ok(mut table) => self.batch(&mut table),
                Err(cause) => Err(failure::garbled(self.cluster(), &cause)),
            },
            _ => Ok(vec![Item { object, cells: Vec::new() }]),
        };
        Ok(match event.string("type") {
            "ADDED" | "MODIFIED" => Some(Change::Applied(items(object)?)),
            "DELETED" => Some(Change::Deleted(items(object)?)),
            _ => None,
        })
    }

    fn broken(&mut self, problem: Problem) -> Step {
        if problem.kind != ProblemKind::Unreachable && problem.kind != ProblemKind::Credentials {
            self.version.clear();
        }
        if matches!(problem.kind, ProblemKind::Forbidden | ProblemKind::NotServed) {
            self.heard = None;
        }
        self.interrupted = !self.version.is_empty();
        let freshness = match self.heard {
            Some(since) => Freshness::Stale { since: format!("{since:.0}"), problem },
            None => Freshness::Failed(problem),
        };
        (Some(Change::Became(freshness)), State::Wait(self.delay()))
    }

    fn call(&self, verb: Verb) -> Call {
        let Scope { collection, labels, fields } = &self.scope;
        let call = Call::new(verb, collection).parameter("labelSelector", labels).parameter("fieldSelector", fields);
        if self.as_table { call.accept(ACCEPT_TABLE) } else { call }
    }

    fn cluster(&self) -> &str {
        self.connection.cluster_id()
    }

    fn delay(&mut self) -> Duration {
        self.backoff.next().unwrap_or(MAX_BACKOFF)
    }
}

fn backoff() -> ExponentialBackoff {
    ExponentialBuilder::new()
        .with_min_delay(MIN_BACKOFF)
        .with_max_delay(MAX_BACKOFF)
        .with_jitter()
        .without_max_times()
        .build()
}
