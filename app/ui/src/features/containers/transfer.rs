//! Uploads and downloads, through `frontend/glue/transfer.ts`.

use js_sys::Array;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::route::Query;
use kubridge_model::text;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::{glue, router};
use crate::widgets::toast;

#[wasm_bindgen]
extern "C" {
    type Module;
    #[wasm_bindgen(method, catch)]
    async fn upload(
        this: &Module,
        url: &str,
        body: &JsValue,
        progress: &Closure<dyn Fn(f64) -> bool>,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn download(this: &Module, url: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn gather(this: &Module, sources: &Array) -> Result<JsValue, JsValue>;

    /// One thing to upload: a file, or a folder as an archive.
    #[derive(Clone)]
    pub type Item;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Item) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn body(this: &Item) -> web_sys::Blob;
    #[wasm_bindgen(method, getter)]
    pub fn folder(this: &Item) -> bool;
}

pub fn api_url(route: &str, query: &Query) -> String {
    router::server_url(&format!("/api/{route}"), query.clone())
}

pub fn download(route: &str, query: &Query) {
    let url = api_url(route, query);
    spawn_local(async move {
        let started = async { outcome(module().await?.download(&url).await) };
        if let Err(error) = started.await {
            toast::failure(error.message.localize());
        }
    });
}

/// `body` is a file or a string. `progress` hears how many bytes have gone, and says whether to go on.
pub async fn upload(query: &Query, body: &JsValue, progress: Box<dyn Fn(f64) -> bool>) -> Result<(), Error> {
    outcome(module().await?.upload(&api_url("file", query), body, &Closure::wrap(progress)).await)
}

/// `sources` are the files of an input, or the files and entries of a drop.
pub async fn gather(sources: Array) -> Result<Vec<Item>, Error> {
    let items = module().await?.gather(&sources).await.map_err(|_| {
        Error::invalid(text!(
            "The browser could not read all of these files, so nothing was uploaded. Check that you may open them.",
            "浏览器无法读取其中的部分文件，因此未上传任何内容。请确认您有权打开这些文件。"
        ))
    })?;
    Ok(Array::from(&items).iter().map(JsCast::unchecked_into).collect())
}

async fn module() -> Result<Module, Error> {
    Ok(glue::load("transfer").await?.unchecked_into())
}

fn outcome(answer: Result<JsValue, JsValue>) -> Result<(), Error> {
    let broken = || {
        text!("The connection broke, and the transfer did not finish. Try again.", "连接已中断，传输未完成。请重试。")
    };
    let Some(refusal) = answer.map_err(|_| Error::new(ErrorKind::Offline, broken()))?.as_string() else {
        return Ok(());
    };
    Err(serde_json::from_str(&refusal).unwrap_or_else(|_| {
        Error::invalid(text!(
            "A proxy before Kubridge refused the transfer ({refusal}). It may limit the size of uploads.",
            "Kubridge 前面的代理拒绝了此次传输（{refusal}），可能是它限制了上传大小。"
        ))
    }))
}
