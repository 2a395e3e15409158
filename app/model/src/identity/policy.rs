//! How a source's names become Kubernetes's, and who administers the console.

use crate::base::error::Error;
use crate::identity::accounts::AccountSource;
use crate::text;

const RESERVED: &str = "system:";
const MAX_NAME_BYTES: usize = 256;
/// Each group is a header of every request to a cluster.
const MAX_GROUPS: usize = 500;

#[derive(Clone, Debug, Default)]
pub struct Policy {
    /// The sources that are switched on, each with what it puts before user and group names.
    pub prefixes: Vec<(AccountSource, String)>,
    pub administrator_users: Vec<String>,
    pub administrator_groups: Vec<String>,
    /// How long a sign-in lasts.
    pub sign_in_seconds: i64,
    /// How long the groups from a provider or a proxy are trusted in their user's absence.
    pub groups_seconds: i64,
}

impl Policy {
    pub fn prefix(&self, source: AccountSource) -> Option<&str> {
        self.prefixes.iter().find(|(found, _)| *found == source).map(|(_, prefix)| prefix.as_str())
    }

    /// A name belongs to the source with the longest prefix that fits, so no two sources can give the same one.
    pub fn owner(&self, name: &str) -> Option<AccountSource> {
        let fitting = self.prefixes.iter().filter(|(_, prefix)| name.starts_with(prefix));
        fitting.max_by_key(|(_, prefix)| prefix.len()).map(|(source, _)| *source)
    }

    /// What Kubernetes will call a user or a group that `source` calls `given`.
    pub fn qualify(&self, source: AccountSource, given: &str) -> Result<String, Error> {
        if given.len() > MAX_NAME_BYTES {
            return Err(Error::invalid(text!(
                "A user or group name can have at most {MAX_NAME_BYTES} bytes.",
                "用户名或用户组名最长为 {MAX_NAME_BYTES} 字节。"
            )));
        }
        // HTTP drops the spaces around a header's value, which would make two names one.
        if given.is_empty() || given.trim() != given || given.contains(char::is_control) {
            return Err(Error::invalid(text!(
                "The name {given:?} is empty, or has a control character or a space at one end.",
                "名称 {given:?} 为空、包含控制字符或首尾有空格。"
            )));
        }
        let name = format!("{}{given}", self.prefix(source).unwrap_or_default());
        if [given, &name].iter().any(|name| name.to_ascii_lowercase().starts_with(RESERVED)) {
            return Err(Error::invalid(text!(
                "The name “{given}” is refused: names that begin with “system:” belong to Kubernetes.",
                "名称 “{given}” 被拒绝：以 “system:” 开头的名称由 Kubernetes 保留。"
            )));
        }
        if self.owner(&name) != Some(source) {
            return Err(Error::invalid(text!(
                "The name “{name}” is refused: it belongs to another way of signing in.",
                "名称 “{name}” 被拒绝：它属于另一种登录方式。"
            )));
        }
        Ok(name)
    }

    /// Sorted, so that the same groups in another order are the same identity.
    pub fn qualify_groups(&self, source: AccountSource, given: &[String]) -> Result<Vec<String>, Error> {
        if given.len() > MAX_GROUPS {
            return Err(Error::invalid(text!(
                "A user can be in at most {MAX_GROUPS} groups.",
                "一个用户最多属于 {MAX_GROUPS} 个用户组。"
            )));
        }
        let mut groups = given.iter().map(|group| self.qualify(source, group)).collect::<Result<Vec<_>, _>>()?;
        groups.sort();
        groups.dedup();
        Ok(groups)
    }

    pub fn names_administrator(&self, name: &String, groups: &[String]) -> bool {
        self.administrator_users.contains(name) || groups.iter().any(|group| self.administrator_groups.contains(group))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn policy(prefixes: [&str; 3]) -> Policy {
        Policy {
            prefixes: AccountSource::ALL.into_iter().zip(prefixes.map(str::to_owned)).collect(),
            ..Policy::default()
        }
    }

    #[test]
    fn no_source_gives_a_name_of_the_system_or_of_another_source() {
        let policy = policy(["local:", "", "sys"]);
        assert_eq!(policy.qualify(AccountSource::Local, "ops").unwrap(), "local:ops");
        assert_eq!(policy.qualify(AccountSource::Oidc, "运维 组").unwrap(), "运维 组");
        for (source, given, cause) in [
            (AccountSource::Local, "system:masters", "belong to Kubernetes"),
            (AccountSource::Oidc, "System:serviceaccount:a:b", "belong to Kubernetes"),
            (AccountSource::Proxy, "tem:masters", "belong to Kubernetes"),
            (AccountSource::Oidc, "local:admin", "another way"),
            (AccountSource::Oidc, " system:masters", "a space"),
            (AccountSource::Oidc, "a\r\nb", "control character"),
            (AccountSource::Oidc, "", "empty"),
            (AccountSource::Oidc, &"a".repeat(257), "at most 256"),
        ] {
            let refusal = policy.qualify(source, given).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{given}: {refusal}");
        }
    }
}
