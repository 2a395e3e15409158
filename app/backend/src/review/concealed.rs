//! Editing a Secret whose values stay on the server.
//!
//! A form gets a placeholder for each value: a digest under the console's key, which names the value without telling it.
//! The values are put back before the merge. A placeholder whose value has left the Secret stays, so a key that the user
//! did not touch takes the cluster's new value, and one that both changed is a conflict.

use std::collections::HashMap;

use kubridge_model::base::error::Error;
use kubridge_model::kube::views::Object;
use kubridge_model::review::secret::{CONCEALED, entries, is_concealed, is_secret, telling_annotations};
use kubridge_model::review::{Change, Review};
use kubridge_model::text;
use ring::hmac;
use serde_json::Value;

use crate::Connection;
use crate::base::pool;

const MAPS: [&str; 2] = ["/data", "/metadata/annotations"];

/// The values of one version of a Secret.
pub struct Vault {
    key: hmac::Key,
    /// By map and placeholder.
    values: HashMap<(&'static str, String), Value>,
}

fn texts<'a>(secret: &'a Value, map: &str) -> impl Iterator<Item = (&'a String, &'a str)> + use<'a> {
    let all = secret.pointer(map).and_then(Value::as_object).into_iter().flatten();
    all.filter_map(|(key, value)| Some((key, value.as_str()?)))
}

fn key_of(connection: &Connection) -> hmac::Key {
    hmac::Key::new(hmac::HMAC_SHA256, &connection.derived_key("placeholders"))
}

pub async fn conceal(connection: &Connection, mut secret: Value) -> Result<Value, Error> {
    let key = key_of(connection);
    pool::run_blocking(move || {
        Vault::of(key, &secret).conceal(&mut secret);
        secret
    })
    .await
}

/// Puts the cluster's values in the place of a change's placeholders, if it started from any.
pub async fn restore(connection: &Connection, change: &mut Change) -> Result<Option<Vault>, Error> {
    let has_any = |secret: &&mut Value| MAPS.iter().any(|map| texts(secret, map).any(|(_, text)| is_concealed(text)));
    let Some(original) = change.original.as_mut().filter(|original| is_secret(original)).filter(has_any) else {
        return Ok(None);
    };
    let (key, live) = (key_of(connection), connection.get(&change.object).await?);
    let vault = pool::run_blocking(move || Vault::of(key, &live)).await?;
    vault.restore(original);
    vault.restore(&mut change.draft);
    for map in MAPS {
        let is_untouched = |key: &String, text: &str| original.pointer(map).is_some_and(|was| was[key] == text);
        if let Some((key, _)) =
            texts(&change.draft, map).find(|(key, text)| text.contains(CONCEALED) && !is_untouched(key, text))
        {
            return Err(Error::invalid(text!(
                "“{key}” holds a placeholder that stands for none of the Secret's present values. Type its value, or reload the page.",
                "“{key}” 中的占位符已不对应此密文当前的任何值。请填写它的值，或刷新页面。"
            )));
        }
    }
    Ok(Some(vault))
}

impl Vault {
    fn of(key: hmac::Key, secret: &Value) -> Self {
        let (telling, mut vault) = (telling_annotations(&[secret]), Self { key, values: HashMap::new() });
        let uid = Object::of(secret).metadata().uid();
        for map in MAPS {
            for (key, text) in texts(secret, map)
                .filter(|(key, text)| (map == "/data" || telling.contains(*key)) && !is_concealed(text))
            {
                vault.values.insert((map, vault.placeholder(uid, key, text)), text.into());
            }
        }
        vault
    }

    fn placeholder(&self, uid: &str, key: &str, value: &str) -> String {
        let digest = hmac::sign(&self.key, format!("{uid} {key} {value}").as_bytes());
        format!("{CONCEALED}{})", hex::encode(&digest.as_ref()[..8]))
    }

    /// Hides these values in any version of the Secret, under whichever key they are now.
    fn conceal(&self, secret: &mut Value) {
        let by_value: HashMap<_, _> =
            self.values.iter().map(|((map, name), value)| ((*map, value.as_str()), name)).collect();
        let uid = Object::of(secret).metadata().uid().to_owned();
        for map in MAPS {
            for (key, value) in entries(secret, map) {
                let Some(&any) = by_value.get(&(map, value.as_str())) else { continue };
                let own = (map, self.placeholder(&uid, key, value.as_str().unwrap_or_default()));
                *value = if self.values.contains_key(&own) { own.1 } else { any.clone() }.into();
            }
        }
    }

    pub fn restore(&self, secret: &mut Value) {
        for map in MAPS {
            for (_, value) in entries(secret, map) {
                if let Some(real) = value.as_str().and_then(|name| self.values.get(&(map, name.to_owned()))) {
                    *value = real.clone();
                }
            }
        }
    }

    /// Hides them in all that a review sends back. It may have met a later version, whose values are hidden too.
    pub fn conceal_review(self, mut review: Review) -> Review {
        let Review { change, conflict, .. } = &mut review;
        let versions =
            conflict.iter().map(|conflict| &conflict.live).chain(change.iter().flat_map(|change| &change.original));
        let later: Vec<_> = versions.map(|version| Self::of(self.key.clone(), version)).collect();
        let changed = change.iter_mut().flat_map(|change| change.original.iter_mut().chain([&mut change.draft]));
        for secret in changed.chain(conflict.iter_mut().map(|conflict| &mut conflict.live)) {
            [&self].into_iter().chain(&later).for_each(|vault| vault.conceal(secret));
        }
        review
    }
}
