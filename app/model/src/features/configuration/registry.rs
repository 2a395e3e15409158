//! The logins in a Docker configuration, as `kubectl create secret docker-registry` writes them.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::review::secret::as_text;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Login {
    pub server: String,
    pub username: String,
    pub password: String,
    /// The entry that it was read from, which may hold more.
    stored: Value,
}

/// What kubectl takes when no registry is named.
pub const DOCKER_HUB: &str = "https://index.docker.io/v1/";

impl Login {
    fn address(&self) -> &str {
        Some(self.server.trim()).filter(|server| !server.is_empty()).unwrap_or(DOCKER_HUB)
    }
}

/// A registry that has two logins, of which a configuration holds only the last.
pub fn repeated(logins: &[Login]) -> Option<&str> {
    let mut seen = std::collections::BTreeSet::new();
    logins.iter().filter(|login| **login != Login::default()).map(Login::address).find(|address| !seen.insert(*address))
}

/// The kubelet prefers `auth`, which is all that `docker login` writes.
fn credentials(entry: &Value) -> (String, String) {
    let auth = entry["auth"].as_str().and_then(as_text).unwrap_or_default();
    let plain = |key| entry[key].as_str().unwrap_or_default();
    let (username, password) = auth.split_once(':').unwrap_or((plain("username"), plain("password")));
    (username.to_owned(), password.to_owned())
}

fn parse(configuration: &str) -> Option<Map<String, Value>> {
    if configuration.trim().is_empty() { Some(Map::new()) } else { serde_json::from_str(configuration).ok() }
}

/// `None` if the text is not a configuration.
pub fn logins(configuration: &str) -> Option<Vec<Login>> {
    let login = |(server, stored): (&String, &Value)| {
        let (username, password) = credentials(stored);
        Login { server: server.clone(), username, password, stored: stored.clone() }
    };
    Some(parse(configuration)?.get("auths").and_then(Value::as_object).into_iter().flatten().map(login).collect())
}

/// The configuration with these logins in the place of its own. Whatever else it holds stays.
pub fn with_logins(configuration: &str, logins: &[Login]) -> String {
    let entry = |login: &Login| {
        let (username, mut entry) = (login.username.trim(), login.stored.as_object().cloned().unwrap_or_default());
        if credentials(&login.stored) != (username.to_owned(), login.password.clone()) {
            let auth = BASE64_STANDARD.encode(format!("{username}:{}", login.password));
            let fields = [("username", username), ("password", &login.password), ("auth", &auth)];
            entry.extend(fields.map(|(key, value)| (key.to_owned(), json!(value))));
        }
        (login.address().to_owned(), Value::from(entry))
    };
    let auths: Map<_, _> = logins.iter().filter(|login| **login != Login::default()).map(entry).collect();
    let mut whole = parse(configuration).unwrap_or_default();
    whole.insert("auths".to_owned(), auths.into());
    let whole = Value::from(whole);
    if whole == json!({"auths": {}}) { String::new() } else { whole.to_string() }
}

#[test]
fn a_new_password_leaves_the_rest_of_a_configuration() {
    let before =
        json!({"auths": {"a.test": {"auth": "bWU6b2xkOng=", "email": "e"}, "b.test": {"identitytoken": "t"}}, "x": 1});
    let mut all = logins(&before.to_string()).unwrap();
    assert_eq!((&*all[0].username, &*all[0].password), ("me", "old:x"));
    assert_eq!(with_logins(&before.to_string(), &all), before.to_string());
    all[0].password = "new".into();
    let mut after = before.clone();
    after["auths"]["a.test"] = json!({"auth": "bWU6bmV3", "email": "e", "username": "me", "password": "new"});
    assert_eq!(with_logins(&before.to_string(), &all), after.to_string());
    assert_eq!(logins("not json"), None);
    let unnamed = [Login { username: "me".into(), ..Login::default() }, Login::default()];
    assert_eq!(
        logins(&with_logins("", &unnamed)).unwrap().iter().map(Login::address).collect::<Vec<_>>(),
        [DOCKER_HUB]
    );
}
