//! What changed, when, and by whom. Nothing is recorded for it: it is all told from what the cluster keeps anyway.

#[cfg(feature = "server")]
pub mod authors;
#[cfg(feature = "server")]
pub mod past;
#[cfg(feature = "server")]
pub mod recent;
#[cfg(feature = "server")]
mod revisions;
#[cfg(feature = "server")]
mod template;

use serde::{Deserialize, Serialize};

use crate::base::live::LiveQuery;
use crate::base::resource::ObjectRef;
use crate::base::text::Text;
use crate::cache::unchecked::Unchecked;
use crate::list::row::Cell;

pub const PAGE_SIZE: usize = 50;
/// Each can cost a few requests.
pub const MAX_SHOWN: usize = 500;
pub const DEFAULT_SINCE: &str = "24h";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ChangesQuery {
    pub clusters: Vec<String>,
    /// None means all.
    pub namespaces: Vec<String>,
    /// A length of time such as `2h`, or an RFC 3339 time. Empty for [`DEFAULT_SINCE`].
    pub since: String,
    /// Words that an object's resource, namespace or name must all hold.
    pub search: String,
    /// Brought to between [`PAGE_SIZE`] and [`MAX_SHOWN`].
    pub limit: usize,
}

impl LiveQuery for ChangesQuery {
    type Answer = Changes;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Changes {
    /// The newest first.
    pub items: Vec<ObjectChange>,
    /// Whether the limit may have left some out.
    pub has_more: bool,
    pub unchecked: Unchecked,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectChange {
    /// In seconds since the Unix epoch.
    pub at: i64,
    /// The cluster does not tell exactly, and `at` is the latest that it can have been.
    pub may_be_older: bool,
    pub object: ObjectRef,
    pub link: Cell,
    pub kind: ChangeKind,
    /// What is known of its content. It never holds the value of a Secret, a variable or an argument.
    pub words: Option<Text>,
    pub author: Author,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChangeKind {
    Created,
    Edited,
    Scaled,
    /// Of a workload or a Helm release.
    Revision(i64),
    /// One that only the audit log knows of, with its label there.
    Action(Text),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Author {
    Unknown,
    /// A field manager, which is whatever name a program gives itself.
    Tool(String),
    /// From the audit log. Empty for the owner of a personal console.
    Person(String),
}

/// A change shortly before a problem began.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EarlierChange {
    pub seconds_before: i64,
    pub change: ObjectChange,
}
