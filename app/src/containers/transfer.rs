//! Uploads and downloads, through `frontend/glue/transfer.ts`.

use kubridge_model::problem::{Problem, ProblemKind};
use kubridge_model::route::Query;
use kubridge_model::text;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::language::Say;
use crate::widgets::toast;
use crate::{glue, router};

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
}

pub fn api_url(route: &str, query: &Query) -> String {
    format!("{}/api/{route}{query}", router::base())
}

pub fn download(route: &str, query: &Query) {
    let url = api_url(route, query);
    spawn_local(async move {
        let started = async { outcome(module().await?.download(&url).await) };
        if let Err(problem) = started.await {
            toast::failure(problem.message.say());
        }
    });
}

/// `body` is a file or a string. `progress` hears how many bytes have gone, and says whether to go on.
pub async fn upload(query: &Query, body: &JsValue, progress: Box<dyn Fn(f64) -> bool>) -> Result<(), Problem> {
    outcome(module().await?.upload(&api_url("file", query), body, &Closure::wrap(progress)).await)
}

async fn module() -> Result<Module, Problem> {
    Ok(glue::load("transfer").await?.unchecked_into())
}

fn outcome(answer: Result<JsValue, JsValue>) -> Result<(), Problem> {
    let broken = || {
        text!("The connection broke, and the transfer did not finish. Try again.", "连接已中断，传输未完成。请重试。")
    };
    let Some(refusal) = answer.map_err(|_| Problem::new(ProblemKind::Offline, broken()))?.as_string() else {
        return Ok(());
    };
    Err(serde_json::from_str(&refusal).unwrap_or_else(|_| {
        Problem::invalid(text!(
            "A proxy before Kubridge refused the transfer ({refusal}). It may limit the size of uploads.",
            "Kubridge 前面的代理拒绝了此次传输（{refusal}），可能是它限制了上传大小。"
        ))
    }))
}
