//! Reading a name and groups from a provider's claims, once they are verified.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::Error;
use crate::identity::accounts::AccountSource;
use crate::text;

/// What a provider or a proxy says of a person, in its own names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub source: AccountSource,
    /// The provider's lasting id of the person. A proxy has none.
    pub subject: String,
    pub name: String,
    pub groups: Vec<String>,
}

pub struct Claims<'a> {
    name_claim: &'a str,
    groups_claim: &'a str,
    /// The ID token's, then UserInfo's.
    sets: Vec<Value>,
}

impl<'a> Claims<'a> {
    pub fn new(name_claim: Option<&'a str>, groups_claim: Option<&'a str>, token: &impl Serialize) -> Self {
        let name_claim = name_claim.unwrap_or("email");
        let groups_claim = groups_claim.unwrap_or("groups");
        Self { name_claim, groups_claim, sets: serde_json::to_value(token).into_iter().collect() }
    }

    pub fn add(&mut self, more: &impl Serialize) {
        self.sets.extend(serde_json::to_value(more));
    }

    pub fn complete(&self) -> bool {
        self.get(self.name_claim).and(self.get(self.groups_claim)).is_some()
    }

    /// A claim's name may be a URL, dots and all, or else a path such as `realm_access.roles`.
    fn get(&self, claim: &str) -> Option<&Value> {
        self.sets.iter().find_map(|set| {
            let nested = || claim.split('.').try_fold(set, |value, key| value.get(key));
            set.get(claim).or_else(nested).filter(|value| !value.is_null())
        })
    }

    /// Whether the user has groups that the provider left out. `_claim_names` is the standard's way to say so, and
    /// Entra ID also has `hasgroups`.
    fn groups_withheld(&self) -> bool {
        let root = self.groups_claim.split('.').next().unwrap_or_default();
        self.sets.iter().any(|set| {
            [self.groups_claim, root].iter().any(|claim| set["_claim_names"].get(claim).is_some())
                || (self.groups_claim == "groups" && (set["hasgroups"] == true || set["hasgroups"] == "true"))
        })
    }

    pub fn person(&self) -> Result<Claim, Error> {
        let unusable = |claim: &str| {
            Error::invalid(text!(
                "The identity provider sent no usable “{claim}” claim. An administrator must check the scopes and claims.",
                "身份提供方没有返回可用的 “{claim}” 声明。请管理员检查 scopes 和声明的配置。"
            ))
        };
        let word = |claim| self.get(claim).and_then(Value::as_str).map(str::to_owned).ok_or_else(|| unusable(claim));
        let name = word(self.name_claim)?;
        if self.name_claim == "email" && self.get("email_verified") == Some(&Value::Bool(false)) {
            return Err(Error::invalid(text!(
                "The identity provider has not verified the address {name}. Verify it there, then sign in again.",
                "身份提供方尚未验证邮箱 {name}。请先完成验证，再重新登录。"
            )));
        }
        let groups = match self.get(self.groups_claim) {
            // Going on with none would take the groups from the user's other sign-ins and access keys.
            None if self.groups_withheld() => return Err(withheld(self.groups_claim)),
            None => Vec::new(),
            Some(Value::String(one)) => vec![one.clone()],
            Some(list) => Vec::deserialize(list).map_err(|_| unusable(self.groups_claim))?,
        };
        let groups = groups.into_iter().filter(|group| !group.is_empty()).collect();
        Ok(Claim { source: AccountSource::Oidc, subject: word("sub")?, name, groups })
    }
}

fn withheld(claim: &str) -> Error {
    Error::invalid(text!(
        "The identity provider left out your “{claim}” claim, as Entra ID does for a user in more than 200 groups. An administrator must have it send only the groups assigned to this application, or set groups-claim to another claim.",
        "身份提供方省略了您的 “{claim}” 声明；用户所属的组超过 200 个时，Entra ID 会这样做。请管理员将其配置为只发送分配给此应用的用户组，或将 groups-claim 设为其他声明。"
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn person((name, groups): (Option<&str>, Option<&str>), mut token: Value) -> Result<String, String> {
        token["sub"] = "1".into();
        let person = Claims::new(name, groups, &token).person();
        person.map(|person| format!("{} {:?}", person.name, person.groups)).map_err(|error| error.to_string())
    }

    #[test]
    fn groups_are_read_as_providers_send_them() {
        for (config, token) in [
            ((None, None), json!({"email": "a", "groups": ["ops"]})),
            ((None, None), json!({"email": "a", "groups": "ops"})),
            ((None, Some("roles")), json!({"email": "a", "roles": ["ops"], "_claim_names": {"groups": "src1"}})),
            ((None, Some("realm.roles")), json!({"email": "a", "realm": {"roles": ["ops"]}})),
            ((None, Some("https://a.test/g")), json!({"email": "a", "https://a.test/g": ["ops"]})),
            ((Some("login"), None), json!({"login": "a", "email_verified": false, "groups": ["ops"]})),
        ] {
            assert_eq!(person(config, token).unwrap(), r#"a ["ops"]"#);
        }
    }

    #[test]
    fn a_claim_that_cannot_be_used_is_named() {
        for (token, cause) in [
            (json!({}), "“email”"),
            (json!({"email": "a", "groups": [1]}), "“groups”"),
            (json!({"email": "a", "email_verified": false}), "not verified"),
            (json!({"email": "a", "_claim_names": {"groups": "src1"}}), "left out your “groups”"),
            (json!({"email": "a", "hasgroups": true}), "left out your “groups”"),
        ] {
            assert!(person((None, None), token).unwrap_err().contains(cause), "{cause}");
        }
    }
}
