//! The log window of a pod or a workload. `frontend/glue/logs.ts` holds and draws the lines.

mod controls;
mod pods;
mod state;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query};
use kubridge_model::features::containers::logs::messages::LogRequest;
use kubridge_model::features::containers::logs::{ALL_CONTAINERS, MAX_BYTES, MAX_LINES, STREAM_PARAMETERS};
use kubridge_model::kube::health::Health;
use kubridge_model::kube::resources::PODS;
use leptos::prelude::*;
use serde_json::json;

use self::state::State;
use super::glue_view::GlueView;
use super::transfer::api_url;
use super::window;
use crate::runtime::router;
use crate::widgets::status;

pub fn page(object: ObjectRef) -> AnyView {
    let state = State::default();
    let (merged, followed) = (object.resource != PODS, object.clone());
    let setup = Memo::new(move |_| setup(&followed));
    let glue_view =
        GlueView::new("logs", setup, Callback::new(move |event: String| state.handle_event(&event)), state.failure);
    Effect::watch(move || setup.track(), move |_, _, _| state.restart(), false);
    Effect::new(move || {
        let query = router::query();
        let settings = json!({
            "search": query.get("q").unwrap_or_default(),
            "onlyMatching": query.get("only") == Some("true"),
            "timestamps": query.get("timestamps") == Some("true"),
            "paused": state.paused.get(),
            "markPods": merged,
            "markContainers": query.get("container") == Some(ALL_CONTAINERS),
        });
        glue_view.send(&settings.to_string());
    });
    state.keep_connected(glue_view);
    let wrap = router::parameter("wrap");
    view! {
        <div class="stream-window">
            <header class="stream-bar">{window::heading(&object, ObjectPage::Logs)}{controls::sources(merged, state)}</header>
            {controls::reading(object.clone(), state, glue_view)}
            <div class="stream-notices">{move || state.notices()}</div>
            <div
                class="log-lines"
                class:wrapped=move || wrap.get() != "false"
                node_ref=glue_view.host
                role="log"
                aria-live="off"
                aria-label=t!("Log lines", "日志内容")
                tabindex="0"
            ></div>
            {footer(state, glue_view)}
        </div>
    }
    .into_any()
}

/// Only what the server needs is in it, so that a change of looks keeps the lines.
fn setup(object: &ObjectRef) -> String {
    let page = router::query();
    let query = STREAM_PARAMETERS.iter().fold(Query::default(), |query, key| query.with_all(key, &page.all(key)));
    let setup = json!({
        "url": api_url("logs", &Query::default()),
        "request": LogRequest { object: object.clone(), query: query.to_string(), resume: None },
        "maxLines": MAX_LINES,
        "maxBytes": MAX_BYTES,
        "remarks": {
            "Cut": t!("Cut here. The download has the whole line", "此行过长已截断，完整内容请下载"),
            "Restarted": t!("The container restarted", "容器已重启"),
            "Rotated": t!("The node rotated the log: lines may be missing here", "节点已轮转日志，此处可能缺少部分行"),
        },
    });
    setup.to_string()
}

fn footer(state: State, glue_view: GlueView) -> AnyView {
    let held = move || match state.counts.get().0 {
        1 => t!("1 line", "1 行"),
        lines => t!("{lines} lines", "{lines} 行"),
    };
    let dropped = move || {
        let dropped = Some(state.counts.get().1).filter(|dropped| *dropped > 0)?;
        let words = t!("{dropped} earlier lines were dropped from this page", "已从本页丢弃较早的 {dropped} 行");
        Some(status(Health::Warning, words))
    };
    let connection = move || {
        let (health, words) = state.connection();
        status(health, words)
    };
    view! {
        <footer class="stream-bar stream-status">
            <span role="status">{connection}</span><span class="muted">{held}</span>{dropped}<span class="spacer"></span>
            <button class="button small" hidden=move || matches!(state.counts.get(), (0, ..) | (.., true)) on:click=move |_| glue_view.send("end")>
                {t!("Jump to the end", "跳到末尾")}
            </button>
        </footer>
    }
    .into_any()
}
