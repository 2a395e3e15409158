//! What crosses a log page's WebSocket. The page sends a [`LogRequest`], and then any text once it has shown each
//! batch: a browser cannot slow a WebSocket down, so without that a flood would pile up in it.

use serde::{Deserialize, Serialize};

use super::{FollowStatus, Line};
use crate::base::error::Error;
use crate::base::resource::ObjectRef;

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LogRequest {
    #[cfg_attr(test, ts(type = "unknown"))]
    pub object: ObjectRef,
    /// The page's own, as `LogOptions::from_url` reads it.
    pub query: String,
    /// That of the last batch that the page has shown.
    #[cfg_attr(test, ts(optional))]
    pub resume: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "LogServerMessage"))]
pub enum ServerMessage {
    Following(FollowStatus),
    /// Only the page's script reads these.
    #[serde(skip_deserializing)]
    Batch(Batch),
    Failed(#[cfg_attr(test, ts(type = "unknown"))] Error),
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Batch {
    pub lines: Vec<Line>,
    /// How many lines before these did not fit the queue.
    pub dropped: usize,
    /// Makes a later session, on any replica, go on right after these lines.
    pub resume: String,
}
