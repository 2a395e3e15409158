//! The door to the TypeScript modules in `frontend/glue`, which are too heavy for the first page.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::text;
use wasm_bindgen::prelude::*;

// The build resolves this name to `frontend/loader.ts`.
#[wasm_bindgen(raw_module = "kubridge-loader")]
extern "C" {
    #[wasm_bindgen(catch, js_name = loadGlue)]
    async fn load_glue(name: &str) -> Result<JsValue, js_sys::Error>;
}

/// The namespace object of `frontend/glue/{name}.ts`, once it and its style sheet have loaded.
/// A module is fetched once; after a failure, the next call tries again.
pub async fn load(name: &str) -> Result<JsValue, Error> {
    load_glue(name).await.map_err(|error| not_loaded(String::from(error.message())))
}

pub(crate) fn not_loaded(cause: impl std::fmt::Display) -> Error {
    let message = text!(
        "This part of the page did not load. Check the connection and try again; if Kubridge was upgraded, reload the page.",
        "页面的这一部分未能加载。请检查网络后重试；如果 Kubridge 已升级，请刷新页面。"
    );
    Error::new(ErrorKind::Offline, message).with_detail(cause)
}
