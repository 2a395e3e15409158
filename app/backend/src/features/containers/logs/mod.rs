//! Following the logs of a pod or a workload for one page, and downloading a container's.

mod pods;
mod reader;
mod request;
mod state;

use std::sync::Arc;

use jiff::SignedDuration;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::logs::messages::Batch;
use kubridge_model::features::containers::logs::{FollowStatus, LogOptions};
use parking_lot::Mutex;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

pub use self::request::{download, tail};
use self::state::{Progress, SessionState};
use crate::Connection;
use crate::features::containers;

/// Reads at the containers' pace, however slowly its updates are taken. Dropping it ends every request.
pub struct LogSession {
    shared: Arc<Mutex<SessionState>>,
    retired: CancellationToken,
    _task: JoinSet<()>,
}

pub async fn follow(
    connection: &Connection,
    object: &ObjectRef,
    options: LogOptions,
    resume: Option<&str>,
) -> Result<LogSession, Error> {
    let progress = match resume {
        Some(resume) => serde_json::from_str(resume).map_err(Error::internal)?,
        None => {
            let ago = |seconds: u32| (connection.now() - SignedDuration::from_secs(seconds.into())).to_string();
            Progress { since: options.since_seconds.map(ago), ..Progress::default() }
        }
    };
    let pods = containers::follow_pods(connection, object).await?;
    let shared = Arc::new(Mutex::new(SessionState { progress, ..SessionState::default() }));
    let mut task = JoinSet::new();
    task.spawn(pods::keep(connection.clone(), Arc::new(options), shared.clone(), pods));
    Ok(LogSession { shared, retired: connection.retired(), _task: task })
}

impl LogSession {
    /// Whether its cluster was removed or has a new credential. A new session finds out which.
    pub fn is_over(&self) -> bool {
        self.retired.is_cancelled()
    }

    /// What is being followed, if that has changed, and the lines that wait, if the page is `ready` for them. They
    /// are taken together so that no line is ahead of the update that names its source.
    pub fn take_updates(&self, ready: bool) -> (Option<FollowStatus>, Option<Batch>) {
        let mut shared = self.shared.lock();
        let following = std::mem::take(&mut shared.changed).then(|| shared.following.clone());
        let batch = (ready && !shared.queue.is_empty()).then(|| {
            let (lines, dropped) = shared.queue.take();
            Batch { lines, dropped, resume: serde_json::to_string(&shared.progress).unwrap_or_default() }
        });
        (following, batch)
    }
}
