//! Answers Monaco's questions about a manifest from the cluster's schemas.

use js_sys::Promise;
use kubridge_api::shell::served_resources;
use kubridge_model::form::completion::{Completion, Cursor};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use crate::runtime::{language, schemas};

const SCHEMA_LIFETIME_MS: f64 = 30_000.0;

/// Takes the text before and after the cursor, and whether to explain its key. Gives completions as JSON.
pub type Assistant = Closure<dyn Fn(String, String, bool) -> Promise>;

pub fn assistant(cluster: Signal<String>) -> Assistant {
    Closure::new(move |before: String, after: String, explains: bool| {
        let cluster = cluster.try_get_untracked().unwrap_or_default();
        future_to_promise(async move {
            let found = answer(cluster, &before, &after, explains).await.unwrap_or_default();
            Ok(serde_json::to_string(&found).unwrap_or_default().into())
        })
    })
}

async fn answer(cluster: String, before: &str, after: &str, explains: bool) -> Option<Vec<Completion>> {
    let cursor = Cursor::between(before, after)?;
    if !explains && cursor.is_at_type() {
        let served = served_resources(cluster, false).await.ok()?;
        return Some(cursor.complete_type(&served));
    }
    let schema = schemas::get(&cluster, cursor.api_version, cursor.kind, SCHEMA_LIFETIME_MS).await?;
    let language = untrack(language::current);
    Some(if explains { vec![cursor.explain(&schema, language)?] } else { cursor.complete(&schema, language) })
}
