//! The schemas of the kinds that this tab has opened. Each is fetched once for as long as its hash stays.

use std::cell::RefCell;
use std::collections::BTreeMap;

use js_sys::Date;
use kubridge_model::kube::schema::Schema;

#[derive(Clone, Default)]
struct Known {
    hash: String,
    schema: Option<Schema>,
    checked_at: f64,
}

thread_local! {
    /// By cluster, API version and kind.
    static KNOWN: RefCell<BTreeMap<[String; 3], Known>> = const { RefCell::new(BTreeMap::new()) };
}

/// Asks whether it has changed, unless that was done in the last `lifetime_ms`. A cluster need not publish schemas,
/// so a failure gives the last one or none.
pub async fn get(cluster: &str, api_version: &str, kind: &str, lifetime_ms: f64) -> Option<Schema> {
    let key = [cluster, api_version, kind].map(str::to_owned);
    let mut known = KNOWN.with_borrow(|all| all.get(&key).cloned()).unwrap_or_default();
    if Date::now() - known.checked_at >= lifetime_ms {
        let [cluster, api_version, kind] = key.clone();
        if let Ok(Some(found)) = kubridge_api::form::schema(cluster, api_version, kind, known.hash.clone()).await {
            (known.hash, known.schema) = (found.hash, found.schema.or(known.schema));
        }
        known.checked_at = Date::now();
        KNOWN.with_borrow_mut(|all| all.insert(key, known.clone()));
    }
    known.schema
}
