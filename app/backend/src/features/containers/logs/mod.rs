//! Following the logs of a pod or a workload for one page, and downloading a container's.

mod highlight;
mod pods;
mod reader;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use http_body_util::BodyExt;
use jiff::{SignedDuration, Timestamp};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::ContainerRef;
use kubridge_model::features::containers::logs::cursor::Cursor;
use kubridge_model::features::containers::logs::queue::Queue;
use kubridge_model::features::containers::logs::{Following, Line, LogOptions};
use kubridge_model::kube::access::Verb;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::cluster::failure;
use crate::{Call, Connection};

/// Reads at the containers' pace, however slowly its news are taken. Dropping it ends every request.
pub struct LogSession {
    shared: Arc<Mutex<Shared>>,
    retired: CancellationToken,
    _roster: JoinSet<()>,
}

#[derive(Debug, Serialize)]
pub struct Batch {
    pub lines: Vec<Line>,
    /// How many lines before these did not fit the queue.
    pub dropped: usize,
    /// Makes a later session, on any replica, go on right after these lines.
    pub resume: String,
}

#[derive(Default)]
struct Shared {
    queue: Queue,
    progress: Progress,
    following: Following,
    /// Whether `following` has changed since it was last taken.
    changed: bool,
}

/// How far a page has come. Containers are keyed by their pod's uid and their name.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    since: Option<String>,
    /// The containers that were there when the page opened and have not been read yet: only they are tailed. Of one
    /// that comes later every line is new. `None` until the pods are known.
    untailed: Option<BTreeSet<String>>,
    positions: BTreeMap<String, Position>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Position {
    cursor: Cursor,
    /// The restart count of the run that wrote the cursor's line.
    run: i64,
}

impl Connection {
    pub async fn follow_logs(
        &self,
        object: &ObjectRef,
        options: LogOptions,
        resume: Option<&str>,
    ) -> Result<LogSession, Error> {
        let progress = match resume {
            Some(resume) => serde_json::from_str(resume).map_err(Error::internal)?,
            None => {
                let ago = |seconds: u32| (Timestamp::now() - SignedDuration::from_secs(seconds.into())).to_string();
                Progress { since: options.since_seconds.map(ago), ..Progress::default() }
            }
        };
        let pods = self.follow_pods(object).await?;
        let shared = Arc::new(Mutex::new(Shared { progress, ..Shared::default() }));
        let mut task = JoinSet::new();
        task.spawn(roster::keep(self.clone(), Arc::new(options), shared.clone(), pods));
        Ok(LogSession { shared, retired: self.cluster.retired.clone(), _roster: task })
    }

    /// The bytes that `kubectl logs` prints.
    pub async fn download_log(
        &self,
        container: &ContainerRef,
        previous: bool,
    ) -> Result<BoxStream<'static, Result<Bytes, Error>>, Error> {
        self.open_log(log_call(container).parameter("previous", previous)).await
    }

    async fn open_log(&self, call: Call) -> Result<BoxStream<'static, Result<Bytes, Error>>, Error> {
        let cluster = self.cluster_id().to_owned();
        let chunks = self.open(&call).await?.into_body().into_data_stream();
        Ok(chunks.map_err(move |error| failure::from_kube(&cluster, &error, None)).boxed())
    }
}

fn log_call(ContainerRef { pod, container }: &ContainerRef) -> Call {
    Call::new(Verb::Get, pod).subresource("log").accept("*/*").parameter("container", container)
}

impl LogSession {
    /// Whether its cluster was removed or has a new credential. A new session finds out which.
    pub fn is_over(&self) -> bool {
        self.retired.is_cancelled()
    }

    /// What is being followed, if that has changed, and the lines that wait, if the page is `ready` for them. They
    /// are taken together so that no line is ahead of the news of its source.
    pub fn news(&self, ready: bool) -> (Option<Following>, Option<Batch>) {
        let mut shared = self.shared.lock();
        let following = std::mem::take(&mut shared.changed).then(|| shared.following.clone());
        let batch = (ready && !shared.queue.is_empty()).then(|| {
            let (lines, dropped) = shared.queue.take();
            Batch { lines, dropped, resume: serde_json::to_string(&shared.progress).unwrap_or_default() }
        });
        (following, batch)
    }
}
