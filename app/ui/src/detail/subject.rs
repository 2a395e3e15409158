//! What a detail page hands to each of its parts.

use std::sync::Arc;

use kubridge_model::base::resource::Target;
use leptos::prelude::*;
use serde_json::Value;

/// The object that a page is about. Another object of the same name gets a new page.
#[derive(Clone)]
pub struct Subject {
    pub target: Target,
    pub object: Memo<Arc<Value>>,
}
