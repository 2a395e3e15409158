//! Container logs: what a page asks for, and the rules that turn the kubelet's bytes into its lines.

pub mod cursor;
#[cfg(feature = "server")]
pub mod highlight;
pub mod messages;
pub mod queue;
#[cfg(feature = "server")]
pub mod runs;
pub mod split;

use serde::{Deserialize, Serialize};

use crate::base::duration;
use crate::base::error::Error;
use crate::base::route::Query;
use crate::base::text::Text;
use crate::text;

/// The most pods whose logs are merged.
pub const MAX_PODS: usize = 20;
/// The most lines that a page holds, and that the server holds for it.
pub const MAX_LINES: usize = 20_000;
/// The same bound in bytes of text.
pub const MAX_BYTES: usize = 8 << 20;
/// A longer line is cut on screen.
pub const MAX_LINE_BYTES: usize = 32 << 10;
pub const DEFAULT_TAIL: usize = 1000;
/// Stands for every container of a pod. No container can have this name.
pub const ALL_CONTAINERS: &str = "*";

/// The parameters that [`LogOptions`] is read from.
pub const STREAM_PARAMETERS: [&str; 6] = ["container", "pod", "tail", "since", "previous", "json"];

/// The part of a log page's URL that decides what the server sends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogOptions {
    /// Empty stands for each pod's default container.
    pub container: String,
    /// The pods of a workload to follow. None stands for all.
    pub pods: Vec<String>,
    pub tail: usize,
    pub since_seconds: Option<u32>,
    pub previous: bool,
    pub readable_json: bool,
}

impl LogOptions {
    pub fn from_url(query: &Query) -> Result<Self, Error> {
        Ok(Self {
            container: query.get("container").unwrap_or_default().to_owned(),
            pods: query.all("pod"),
            tail: query.get("tail").map_or(Ok(DEFAULT_TAIL), tail)?,
            since_seconds: query.get("since").map(since).transpose()?,
            previous: query.get("previous") == Some("true"),
            readable_json: query.get("json") != Some("false"),
        })
    }
}

fn tail(typed: &str) -> Result<usize, Error> {
    typed.trim().parse().ok().filter(|lines| (1..=MAX_LINES).contains(lines)).ok_or_else(|| {
        Error::invalid(text!(
            "“tail={typed}” is not a number of lines from 1 to {MAX_LINES}. Download the log to get all of it.",
            "“tail={typed}” 不是 1 到 {MAX_LINES} 之间的行数。如需完整日志，请下载。"
        ))
    })
}

fn since(typed: &str) -> Result<u32, Error> {
    let seconds = duration::seconds(typed).and_then(|seconds| u32::try_from(seconds).ok());
    seconds.filter(|seconds| *seconds > 0).ok_or_else(|| {
        Error::invalid(text!(
            "“since={typed}” is not a length of time. Write it like 30s, 5m, 2h or 1d.",
            "“since={typed}” 不是有效的时长。请写成 30s、5m、2h 或 1d。"
        ))
    })
}

/// One line as the page draws it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Line {
    /// `pod/container`.
    pub source: std::sync::Arc<str>,
    /// Microseconds since 1970. It never falls within one source, so sorting by it keeps each source's own order.
    pub time: i64,
    pub text: String,
    /// How `text` is styled: lengths in UTF-16 units, as a browser counts them, each with its CSS.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<(usize, String)>,
    /// The JSON line that `text` was made from, which a search reads too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub logged: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub remark: Option<LineNote>,
}

/// What the console has to say at a line's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum LineNote {
    /// The line was longer than [`MAX_LINE_BYTES`].
    Cut,
    Restarted,
    /// The node no longer holds the line at which reading was to go on.
    Rotated,
}

/// What is being followed, for the page's header.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FollowStatus {
    pub sources: Vec<Source>,
    /// The pods that the options ask for, which can be more than [`MAX_PODS`].
    pub wanted_pods: usize,
    pub total_pods: usize,
    /// The names of the pods that can be chosen, and of their containers.
    pub pods: Vec<String>,
    pub containers: Vec<String>,
    /// Why new pods and restarts are not being noticed.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub error: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Source {
    pub pod: String,
    pub container: String,
    pub node: String,
    /// Why no lines are coming, unless the container is simply quiet.
    #[cfg_attr(test, ts(type = "unknown"))]
    pub idle: Option<Text>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn options(query: &str) -> Result<LogOptions, Error> {
        LogOptions::from_url(&Query::parse(query))
    }

    #[test]
    fn options_are_read_from_the_url() {
        let read = options("pod=a&pod=b&tail=50&since=2h&previous=true&json=false").unwrap();
        assert_eq!((read.pods.len(), read.tail, read.since_seconds), (2, 50, Some(7200)));
        assert!(read.previous && !read.readable_json);
        assert_eq!(options("").unwrap().tail, DEFAULT_TAIL);
    }

    #[test]
    fn since_takes_the_lengths_that_the_feed_of_changes_takes() {
        for (typed, seconds) in [("30s", 30), ("1h30m", 5400), ("２h", 7200), ("1d", 86_400)] {
            assert_eq!(since(typed), Ok(seconds), "{typed}");
        }
    }

    #[test]
    fn a_bad_tail_or_since_is_refused_by_name() {
        for bad in ["tail=0", "tail=-1", "tail=20001", "tail=all", "since=5", "since=0m", "since=99999999d", "since=分"]
        {
            assert!(options(bad).unwrap_err().message.en.contains(bad), "{bad}");
        }
    }
}
