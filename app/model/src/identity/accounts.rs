//! Signing in to a shared console, and the people who can.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::edit::Edit;
use crate::base::error::Error;
use crate::base::text::Label;

pub const MIN_PASSWORD_CHARACTERS: usize = 12;

/// Who vouches for a user.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccountSource {
    Local,
    Oidc,
    Proxy,
}

impl AccountSource {
    pub const ALL: [Self; 3] = [Self::Local, Self::Oidc, Self::Proxy];

    /// Its name in the configuration and in the database.
    pub fn key(self) -> &'static str {
        match self {
            Self::Local => "local",
            Self::Oidc => "oidc",
            Self::Proxy => "proxy",
        }
    }

    pub fn label(self) -> Label {
        match self {
            Self::Local => Label("Local account", "本地账号"),
            Self::Oidc => Label("OIDC", "OIDC"),
            Self::Proxy => Label("Proxy", "认证代理"),
        }
    }
}

/// The ways to sign in, which anyone may learn. With none, the console is a personal one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Methods {
    /// The prefix of local accounts.
    pub local: Option<String>,
    /// The provider's name on its button.
    pub oidc: Option<String>,
    pub proxy: bool,
    /// Why this browser's last visit to the provider did not sign it in.
    pub failure: Option<Error>,
}

impl Methods {
    pub fn personal(&self) -> bool {
        self.local.is_none() && self.oidc.is_none() && !self.proxy
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Credentials {
    pub name: String,
    pub password: String,
    /// Takes the place of `password`.
    pub new_password: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SignInResult {
    SignedIn,
    /// The password was a generated one, which others have seen. It signs nobody in until it is replaced.
    NeedsNewPassword,
}

/// A user, as administrators see them. Times are RFC 3339.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Account {
    pub name: String,
    pub source: AccountSource,
    pub groups: Vec<String>,
    pub administrator: bool,
    /// Whether they would be an administrator even if the configuration did not name them or a group of theirs.
    pub appointed: bool,
    pub disabled: bool,
    pub temporary_password: bool,
    pub last_sign_in: Option<String>,
    pub sign_ins: Vec<SignInRecord>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignInRecord {
    pub id: String,
    pub address: String,
    pub agent: String,
    pub created: String,
    pub expires: String,
}

impl SignInRecord {
    /// The browser in a word. Each one's `User-Agent` also names those after it here.
    pub fn browser(&self) -> &str {
        let known = [("Edg/", "Edge"), ("Firefox/", "Firefox"), ("Chrome/", "Chrome"), ("Safari/", "Safari")];
        let found = known.into_iter().find(|(mark, _)| self.agent.contains(mark));
        found.map_or_else(|| self.agent.split('/').next().unwrap_or_default(), |(_, name)| name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directory {
    /// What stands before the names and groups of local accounts, if the console has those.
    pub local_prefix: Option<String>,
    pub accounts: Vec<Account>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnAccount {
    pub account: Account,
    /// The id of the sign-in that asked.
    pub current: String,
}

/// What an administrator decides about a local account. Groups are given without the prefix.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub groups: Vec<String>,
    pub administrator: bool,
}

impl Profile {
    /// From groups as Kubernetes sees them.
    pub fn without_prefix(prefix: &str, groups: &[String], administrator: bool) -> Self {
        let groups = groups.iter().map(|group| group.strip_prefix(prefix).unwrap_or(group).to_owned());
        Self { groups: groups.collect(), administrator }
    }

    /// Each group is added or removed by itself, so two edits never conflict.
    pub fn merge(self, edit: &Edit<Self>) -> Self {
        let removed = edit.before.groups_not_in(&edit.after);
        let kept = self.groups.iter().map(String::as_str).filter(|group| !removed.contains(group));
        let groups: BTreeSet<_> = kept.chain(edit.after.groups_not_in(&edit.before)).collect();
        Self {
            groups: groups.into_iter().map(str::to_owned).collect(),
            administrator: edit.field(|profile| profile.administrator).changed().unwrap_or(self.administrator),
        }
    }

    pub fn groups_not_in(&self, other: &Self) -> BTreeSet<&str> {
        let excluded: BTreeSet<_> = other.groups.iter().collect();
        self.groups.iter().filter(|group| !excluded.contains(group)).map(String::as_str).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AccountChange {
    Edit(Edit<Profile>),
    Disable,
    Enable,
    ResetPassword,
    SignOut,
    Remove,
}

/// Splits groups as people type them: at commas of either width, or at line ends.
pub fn split_groups(typed: &str) -> Vec<String> {
    let groups = typed.split([',', '，', '、', '\n']).map(str::trim).filter(|group| !group.is_empty());
    groups.map(str::to_owned).collect()
}

/// The manifest that gives a `User` or a `Group` a ClusterRole in one namespace, or with none, everywhere.
pub fn role_binding(kind: &str, subject: &str, role: &str, namespace: &str) -> String {
    // A JSON string is a YAML string too, whatever it holds.
    let quoted = |text: &str| Value::from(text).to_string();
    let word = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
    let name = quoted(&format!("{}-{role}", subject.chars().map(word).collect::<String>()));
    let (binding, place) = match namespace {
        "" => ("ClusterRoleBinding", String::new()),
        _ => ("RoleBinding", format!("\n  namespace: {}", quoted(namespace))),
    };
    let (group, subject) = ("rbac.authorization.k8s.io", quoted(subject));
    format!(
        "apiVersion: {group}/v1\nkind: {binding}\nmetadata:\n  name: {name}{place}\n\
         roleRef:\n  apiGroup: {group}\n  kind: ClusterRole\n  name: {role}\n\
         subjects:\n  - apiGroup: {group}\n    kind: {kind}\n    name: {subject}\n"
    )
}
