//! Importing clusters.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::cluster::invisible;
use crate::base::error::Error;
use crate::base::text::Text;
use crate::text;

const MAX_ID_CHARACTERS: usize = 253;
pub const MAX_CREDENTIAL_BYTES: usize = 1 << 20;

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

pub fn too_large() -> Text {
    text!(
        "This is larger than the limit of 1 MiB. Export one context: kubectl config view --minify --flatten",
        "内容超过了 1 MiB 的上限。请只导出一个上下文：kubectl config view --minify --flatten"
    )
}

/// An address and a credential, as they were typed.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum CredentialInput {
    /// An empty `context` is the current one.
    Kubeconfig { text: String, context: String },
    /// `authority` is PEM, or base64 of it. When it is empty, the system's authorities are trusted.
    Token { server: String, token: String, authority: String },
}

impl fmt::Debug for CredentialInput {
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
