//! Reads one container's log into the page's queue, through broken connections and restarts.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::text::Text;
use kubridge_model::features::containers::logs::cursor::{LineStatus, Replay};
use kubridge_model::features::containers::logs::highlight::{Highlighter, StyledLine};
use kubridge_model::features::containers::logs::runs::Runs;
use kubridge_model::features::containers::logs::split::{RawLine, Splitter};
use kubridge_model::features::containers::logs::{Line, LineNote, LogOptions};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::views::Pod;
use kubridge_model::text;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;

use super::request::{log_call, open_log};
use super::state::{Position, SessionState};
use crate::Connection;
use crate::features::containers::revocation;

/// A quiet container and a dead connection look alike, so after this the log is opened anew.
const SILENCE: Duration = Duration::from_secs(120);
const RETRY: Duration = Duration::from_secs(2);
/// How long the last lines of a pod that is gone may take to arrive.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(3);
/// Of what the node says in the place of a log.
const QUOTED_CHARACTERS: usize = 300;

pub(super) struct Reader {
    pub connection: Connection,
    pub options: Arc<LogOptions>,
    pub shared: Arc<Mutex<SessionState>>,
    pub target: ContainerRef,
    pub key: String,
    pub pod: watch::Receiver<Arc<Value>>,
    pub position: Option<Position>,
    /// The run whose log was last opened, which stands in for the position until a line has come.
    pub opened: Option<i64>,
}

impl Reader {
    pub async fn run(mut self) {
        self.position = self.shared.lock().progress.positions.get(&self.key).copied();
        let mut pod = self.pod.clone();
        let gone = async move {
            while pod.changed().await.is_ok() {}
            tokio::time::sleep(DRAIN_TIMEOUT).await;
        };
        let (connection, own) = (self.connection.clone(), self.target.pod.clone());
        let read_while_allowed = async {
            loop {
                let why = tokio::select! {
                    () = self.keep_reading() => return,
                    why = revocation::log_revoked(&connection, &own) => why,
                };
                self.set_idle(Some(why.message));
                revocation::log_confirmed(&connection, &own).await;
            }
        };
        tokio::select! {
            () = gone => {}
            () = read_while_allowed => {}
        }
    }

    /// Safe to cancel: the next call goes on from the last line that was queued.
    async fn keep_reading(&mut self) {
        // Once the pod is gone, its name may be another's.
        while self.pod.has_changed().is_ok() {
            let runs = self.runs();
            let done = if self.options.previous { self.read_previous(&runs).await } else { self.follow(&runs).await };
            let idle = done.clone().unwrap_or_else(|error| Some(error.message));
            self.set_idle(idle);
            if matches!(done, Ok(Some(_))) {
                self.change_from(&runs).await;
            } else {
                let _ = tokio::time::timeout(RETRY, self.change_from(&runs)).await;
            }
        }
    }

    /// Gives the reason if there is nothing more to read until the container's state changes.
    async fn follow(&mut self, runs: &Runs) -> Result<Option<Text>, Error> {
        let state = &runs.state;
        let Some(current) = runs.current else {
            return Ok(Some(text!("The container has not started ({state}).", "容器尚未启动（{state}）。")));
        };
        // The last words of a run that ended unseen are the ones that matter most. The node may have dropped them.
        let reached = self.position.map(|position| position.run).or(self.opened);
        let missed = reached.map_or_else(|| !self.is_untailed(), |run| run < current);
        if missed && runs.previous.is_some_and(|previous| previous < current) {
            let _ = self.read(true).await;
        }
        self.read(false).await?;
        Ok((!runs.running).then(|| text!("The container has stopped ({state}).", "容器已停止（{state}）。")))
    }

    async fn read_previous(&mut self, runs: &Runs) -> Result<Option<Text>, Error> {
        if runs.previous.is_none() {
            return Ok(Some(text!(
                "The container has not restarted, so it has no previous log.",
                "容器没有重启过，因此没有上一次的日志。"
            )));
        }
        self.read(true).await?;
        Ok(Some(text!("This is the log from before the last restart.", "这是上一次重启之前的日志。")))
    }

    async fn read(&mut self, previous: bool) -> Result<(), Error> {
        let call = log_call(&self.target).parameter("timestamps", true);
        let call = call.parameter("previous", previous).parameter("follow", !previous);
        let since = self.position.map(|position| position.cursor.since().to_string());
        let since = since.or_else(|| self.shared.lock().progress.since.clone()).unwrap_or_default();
        let tail = if self.is_untailed() { self.options.tail.to_string() } else { String::new() };
        let mut chunks =
            open_log(&self.connection, call.parameter("sinceTime", &since).parameter("tailLines", tail)).await?;
        self.set_idle(None);
        if let Some(untailed) = &mut self.shared.lock().progress.untailed {
            untailed.remove(&self.key);
        }

        let runs = self.runs();
        let mut request = Request {
            run: if previous { runs.previous } else { runs.current }.unwrap_or_default(),
            source: format!("{}/{}", self.target.pod.name, self.target.container).into(),
            replay: Replay::after(self.position.map(|position| position.cursor)),
            highlighter: Highlighter::default(),
            may_start_inside_a_line: !since.is_empty(),
            overlaps: false,
        };
        self.opened = Some(request.run);
        let mut splitter = Splitter::default();
        while let Ok(chunk) = tokio::time::timeout(SILENCE, chunks.next()).await {
            let Some(chunk) = chunk else {
                // The kubelet's own words end the stream, and have no newline.
                request.may_start_inside_a_line = false;
                // While the container runs, an unfinished line may have been cut by a break. The next read has it whole.
                let rest = splitter.finish().filter(|line| previous || !runs.running || line.time.is_none());
                return self.queue(&mut request, rest);
            };
            self.queue(&mut request, splitter.feed(&chunk?))?;
        }
        Ok(())
    }

    fn queue(&mut self, request: &mut Request, raw: impl IntoIterator<Item = RawLine>) -> Result<(), Error> {
        let mut lines = Vec::new();
        let read = raw.into_iter().try_for_each(|line| self.take_in(request, line, &mut lines));
        // Lines and position move together, or a resumed page would miss or repeat some.
        let mut shared = self.shared.lock();
        lines.into_iter().for_each(|line| shared.queue.push(line));
        shared.progress.positions.extend(self.position.map(|position| (self.key.clone(), position)));
        read
    }

    fn take_in(&mut self, request: &mut Request, raw: RawLine, lines: &mut Vec<Line>) -> Result<(), Error> {
        let Some(time) = raw.time else {
            if std::mem::take(&mut request.may_start_inside_a_line) {
                request.overlaps = true;
                return Ok(());
            }
            let said: String = raw.text.chars().take(QUOTED_CHARACTERS).collect();
            let message = text!("The node cannot give this log: {said}", "节点无法提供该日志：{said}");
            return Err(Error::new(ErrorKind::Unreachable, message));
        };
        let last_run = self.position.map_or(request.run, |position| position.run);
        let (cursor, run, remark) = match request.replay.classify(time, &raw.text) {
            LineStatus::Seen => {
                request.overlaps = true;
                return Ok(());
            }
            LineStatus::New(cursor) => (cursor, last_run, None),
            LineStatus::NewAfterBreak(cursor) if request.run > last_run => {
                (cursor, request.run, Some(LineNote::Restarted))
            }
            LineStatus::NewAfterBreak(cursor) => (cursor, last_run, (!request.overlaps).then_some(LineNote::Rotated)),
        };
        self.position = Some(Position { cursor, run });
        let blank = Line { source: request.source.clone(), time: cursor.newest_microsecond(), ..Line::default() };
        if remark.is_some() {
            lines.push(Line { remark, ..blank.clone() });
        }
        let StyledLine { text, runs, logged } = request.highlighter.highlight(raw.text, self.options.readable_json);
        lines.push(Line { text, runs, logged, remark: raw.cut.then_some(LineNote::Cut), ..blank });
        Ok(())
    }

    fn runs(&self) -> Runs {
        Runs::of(Pod::of(&self.pod.borrow()), &self.target.container)
    }

    async fn change_from(&mut self, runs: &Runs) {
        while self.runs() == *runs && self.pod.changed().await.is_ok() {}
    }

    fn is_untailed(&self) -> bool {
        self.shared.lock().progress.untailed.as_ref().is_some_and(|untailed| untailed.contains(&self.key))
    }

    fn set_idle(&self, idle: Option<Text>) {
        let SessionState { following, changed, .. } = &mut *self.shared.lock();
        let ContainerRef { pod, container } = &self.target;
        let own = following.sources.iter_mut().find(|source| source.pod == pod.name && source.container == *container);
        if let Some(source) = own.filter(|source| source.idle != idle) {
            (source.idle, *changed) = (idle, true);
        }
    }
}

/// What lasts for one request to the kubelet.
struct Request {
    run: i64,
    source: Arc<str>,
    replay: Replay,
    highlighter: Highlighter,
    /// The runtime stores a long line as several records, each with its own time. `sinceTime` can fall between them,
    /// and the rest then comes with no timestamp. That line began before what was asked for, so it is skipped.
    may_start_inside_a_line: bool,
    /// Whether something from before the cursor came, so that nothing after the cursor was rotated away.
    overlaps: bool,
}
