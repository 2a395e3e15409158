//! Editing a Secret whose values stay on the server.
//!
//! A form gets a placeholder for each value: a digest, which names the value without telling it. The server puts the
//! values back before it merges. A placeholder whose value has left the Secret stays, so a key that the user did not
//! touch takes the cluster's new value, and one that both changed is a conflict.

use std::collections::HashMap;

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::secret::{CONCEALED, entries, is_concealed, is_secret, telling_annotations};
use super::{Change, Review};
use crate::kube::views::Object;

const MAPS: [&str; 2] = ["/data", "/metadata/annotations"];

/// The values of one version of a Secret, by map and placeholder.
pub struct Vault(HashMap<(&'static str, String), Value>);

fn placeholder(secret: &Value, key: &str, value: &Value) -> String {
    let digest = Sha256::digest(format!("{}/{key}/{value}", Object::of(secret).metadata().uid()));
    format!("{CONCEALED}{})", &format!("{digest:x}")[..16])
}

impl Vault {
    pub fn of(secret: &Value) -> Self {
        let (telling, mut values) = (telling_annotations(&[secret]), HashMap::new());
        for map in MAPS {
            let all = secret.pointer(map).and_then(Value::as_object).into_iter().flatten();
            let hidden = all.filter(|(key, _)| map == "/data" || telling.contains(*key));
            let hidden = hidden.filter(|(_, value)| !value.as_str().is_some_and(is_concealed));
            values.extend(hidden.map(|(key, value)| ((map, placeholder(secret, key, value)), value.clone())));
        }
        Self(values)
    }

    /// Hides these values in any version of the Secret, under whichever key they are now.
    pub fn conceal(&self, secret: &mut Value) {
        let by_value: HashMap<_, _> =
            self.0.iter().map(|((map, name), value)| ((*map, value.to_string()), name)).collect();
        let copy = secret.clone();
        for map in MAPS {
            for (key, value) in entries(secret, map) {
                let own = Some(placeholder(&copy, key, value)).filter(|own| self.0.contains_key(&(map, own.clone())));
                if let Some(name) = own.or_else(|| by_value.get(&(map, value.to_string())).map(|name| (*name).clone()))
                {
                    *value = name.into();
                }
            }
        }
    }

    pub fn restore(&self, Change { original, draft, .. }: &mut Change) {
        original.iter_mut().chain([draft]).for_each(|secret| self.restore_in(secret));
    }

    pub fn restore_in(&self, secret: &mut Value) {
        for map in MAPS {
            for (_, value) in entries(secret, map) {
                if let Some(real) = value.as_str().and_then(|name| self.0.get(&(map, name.to_owned()))) {
                    *value = real.clone();
                }
            }
        }
    }

    /// Hides them in all that a review sends back. It may have met a later version, whose values are hidden too.
    pub fn conceal_review(&self, review: &mut Review) {
        let Review { change, conflict, .. } = review;
        let live = conflict.iter().map(|conflict| &conflict.live);
        let later: Vec<_> = live.chain(change.iter().flat_map(|change| &change.original)).map(Self::of).collect();
        let changed = change.iter_mut().flat_map(|change| change.original.iter_mut().chain([&mut change.draft]));
        for secret in changed.chain(conflict.iter_mut().map(|conflict| &mut conflict.live)) {
            [self].into_iter().chain(&later).for_each(|vault| vault.conceal(secret));
        }
    }
}

/// Whether a change started from a Secret with placeholders.
pub fn has_placeholders(change: &Change) -> bool {
    let in_map = |secret: &Value, map| {
        let values = secret.pointer(map).and_then(Value::as_object).into_iter().flat_map(|all| all.values());
        values.filter_map(Value::as_str).any(is_concealed)
    };
    change.original.as_ref().is_some_and(|secret| is_secret(secret) && MAPS.iter().any(|map| in_map(secret, map)))
}
