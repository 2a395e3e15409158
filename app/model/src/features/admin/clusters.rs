//! Importing and marking clusters.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::edit::Edit;
use crate::base::error::{Error, ErrorKind};
use crate::base::live::LiveQuery;
use crate::base::text::Text;
use crate::text;

pub const MAX_ID_CHARACTERS: usize = 253;
pub const MAX_LABEL_CHARACTERS: usize = 64;
pub const MAX_CREDENTIAL_BYTES: usize = 1 << 20;

/// What an administrator can change about any cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    /// Shown in the place of the id, unless it is empty.
    pub label: String,
    pub read_only: bool,
    pub production: bool,
}

impl Marks {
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

/// An id is as free as a context's name, provided that it can be told from another and be a segment of a URL.
pub fn checked_id(typed: &str) -> Result<String, Error> {
    let id = typed.trim();
    Err(Error::invalid(if matches!(id, "" | "." | "..") {
        text!("Give the cluster an id, such as “prod”.", "请为集群填写 ID，例如 “prod”。")
    } else if id.chars().count() > MAX_ID_CHARACTERS {
        text!("An id takes at most {MAX_ID_CHARACTERS} characters.", "ID 最多 {MAX_ID_CHARACTERS} 个字符。")
    } else if id.contains(invisible) {
        text!("The id holds an invisible character. Type it again.", "ID 中含有不可见字符。请重新输入。")
    } else {
        return Ok(id.to_owned());
    }))
}

fn invisible(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub fn too_large() -> Text {
    text!(
        "This is larger than the limit of 1 MiB. Export one context: kubectl config view --minify --flatten",
        "内容超过了 1 MiB 的上限。请只导出一个上下文：kubectl config view --minify --flatten"
    )
}

/// An address and a credential, as they were typed.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Offer {
    /// An empty `context` is the current one.
    Kubeconfig { text: String, context: String },
    /// `authority` is PEM, or base64 of it. When it is empty, the system's authorities are trusted.
    Token { server: String, token: String, authority: String },
}

impl fmt::Debug for Offer {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("Offer(…)")
    }
}

/// One context of an offered kubeconfig.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContextChoice {
    pub name: String,
    pub current: bool,
    /// Its address, or why it cannot be imported.
    pub server: Result<String, Text>,
}

/// A cluster as an administrator sees it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Managed {
    pub info: ClusterInfo,
    /// Empty if it cannot be read.
    pub server: String,
    /// Contacting it would run a login plugin, which may open a browser.
    pub needs_login: bool,
}

/// What a cluster that accepts the credential says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checkup {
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

/// Asks for the [`Roster`].
#[derive(Clone, Copy, Debug)]
pub struct RosterQuery;

impl LiveQuery for RosterQuery {
    type Answer = Roster;
}

/// The clusters, and the one of pages whose URL names none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roster {
    pub clusters: Vec<ClusterInfo>,
    pub default_cluster: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClusterInfo {
    pub id: String,
    /// The context's namespace: the one hint at where a user who cannot list namespaces may work.
    pub namespace: Option<String>,
    pub marks: Marks,
    /// Otherwise it was found at launch.
    pub imported: bool,
}

impl ClusterInfo {
    /// The label, or else the id.
    pub fn name(&self) -> &str {
        if self.marks.label.is_empty() { &self.id } else { &self.marks.label }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_trimmed_and_can_be_any_visible_name() {
        for id in ["prod", "arn:aws:eks:eu-west-1:1:cluster/prod", "生产 1"] {
            assert_eq!(checked_id(&format!(" {id}\u{3000}\r\n")).unwrap(), id);
        }
        for id in ["", " ", "..", "a\nb", "prod\u{200b}", &"a".repeat(254)] {
            assert!(checked_id(id).is_err(), "{id:?}");
        }
    }
}
