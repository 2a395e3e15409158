//! The text messages of a terminal page's WebSocket. Binary ones are the shell's input and output.

use serde::{Deserialize, Serialize};

use crate::base::error::Error;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TerminalClientMessage"))]
pub enum ClientMessage {
    /// Columns and rows.
    Resize(u16, u16),
    /// So many bytes of output have been drawn.
    Shown(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TerminalServerMessage"))]
pub enum ServerMessage {
    /// With the shell's program.
    Started(String),
    Exited(i32),
    Failed(#[cfg_attr(test, ts(type = "unknown"))] Error),
}
