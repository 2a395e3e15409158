//! A cluster of the console: its marks, and what its connection test finds.

use serde::{Deserialize, Serialize};

use super::edit::Edit;
use super::error::{Error, ErrorKind};
use super::live::LiveQuery;
use crate::text;

const MAX_LABEL_CHARACTERS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterInfo {
    pub id: String,
    /// The context's namespace: the one hint at where a user who cannot list namespaces may work.
    pub namespace: Option<String>,
    pub marks: ClusterMarks,
    /// Otherwise it was found at launch.
    pub imported: bool,
}

impl ClusterInfo {
    /// The label, or else the id.
    pub fn name(&self) -> &str {
        if self.marks.label.is_empty() { &self.id } else { &self.marks.label }
    }
}

/// The clusters, and the one of pages whose URL names none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterList {
    pub clusters: Vec<ClusterInfo>,
    pub default_cluster: Option<String>,
}

/// What an administrator can change about any cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterMarks {
    /// Shown in the place of the id, unless it is empty.
    pub label: String,
    pub read_only: bool,
    pub production: bool,
}

impl ClusterMarks {
    pub fn checked(&self) -> Result<Self, Error> {
        let label = self.label.trim().to_owned();
        if label.chars().count() > MAX_LABEL_CHARACTERS || label.contains(invisible) {
            return Err(Error::invalid(text!(
                "A label takes at most {MAX_LABEL_CHARACTERS} characters, none of them invisible.",
                "显示名称最多 {MAX_LABEL_CHARACTERS} 个字符，且不能包含不可见字符。"
            )));
        }
        Ok(Self { label, ..*self })
    }

    /// These marks with the fields that `edit` touched. Only the label can conflict.
    pub fn merge(&self, edit: &Edit<Self>) -> Result<Self, Error> {
        let theirs = self.label.as_str();
        let label = edit.field(|marks| marks.label.trim()).merge(theirs).ok_or_else(|| {
            let message = text!(
                "The label was changed to “{theirs}” after you opened this, so nothing was saved. Save again to replace it.",
                "显示名称在您打开之后已被改为 “{theirs}”，因此未保存。再次保存将覆盖它。"
            );
            Error::new(ErrorKind::Conflict, message)
        })?;
        let read_only = edit.field(|marks| marks.read_only).changed().unwrap_or(self.read_only);
        let production = edit.field(|marks| marks.production).changed().unwrap_or(self.production);
        Self { label: label.to_owned(), read_only, production }.checked()
    }
}

pub(crate) fn invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// A cluster as an administrator sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ManagedCluster {
    pub info: ClusterInfo,
    /// Empty if it cannot be read.
    pub server: String,
    /// Contacting it would run a login plugin, which may open a browser.
    pub needs_login: bool,
}

/// What a cluster that accepts the credential says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ConnectionReport {
    pub version: String,
    /// The API server's own verdict, unless it would not give one.
    pub ready: Option<bool>,
    /// Whose credential it is. Kubernetes tells from 1.28 on.
    pub identity: Option<String>,
    /// When a token says that it expires, in RFC 3339.
    pub expires: Option<String>,
    /// Whether it may list and watch every resource everywhere.
    pub reads_all: bool,
    /// `None` in personal mode.
    pub impersonation: Option<Impersonation>,
    pub verifies_server: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Impersonation {
    Anyone,
    /// An allow-list, which holds the asking user and their groups.
    ListedWithYou,
    /// No one, or an allow-list without them.
    NotYou,
}

/// Asks for the [`ClusterList`].
#[derive(Clone, Copy, Debug)]
pub struct ClusterListQuery;

impl LiveQuery for ClusterListQuery {
    type Answer = ClusterList;
}
