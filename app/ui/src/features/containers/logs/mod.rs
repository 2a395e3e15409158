//! The log window of a pod or a workload. `frontend/glue/logs.ts` holds and draws the lines.

mod controls;
mod pods;

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query};
use kubridge_model::features::containers::logs::{
    ALL_CONTAINERS, Following, MAX_BYTES, MAX_LINES, MAX_PODS, STREAM_PARAMETERS,
};
use kubridge_model::kube::health::Health;
use leptos::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::frame;
use super::island::Island;
use super::transfer::api_url;
use crate::runtime::language::Say;
use crate::runtime::router;
use crate::widgets::{ErrorNotice, Notice, Tone, status};

/// How many containers' reasons for silence are spelt out.
const SHOWN_REASONS: usize = 3;

#[derive(Deserialize)]
enum News {
    Following(Following),
    /// Lines held, lines dropped, lines that match, the place of the current match, and whether the end is in sight.
    Counts((usize, usize, usize, usize, bool)),
    Failed(Error),
    Lost,
}

#[derive(Clone, Copy)]
struct State {
    following: RwSignal<Following>,
    /// `None` until the first answer.
    connected: RwSignal<Option<bool>>,
    counts: RwSignal<(usize, usize, usize, usize, bool)>,
    failure: RwSignal<Option<Error>>,
    paused: RwSignal<bool>,
}

pub fn page(object: ObjectRef) -> AnyView {
    let state = State {
        following: RwSignal::default(),
        connected: RwSignal::default(),
        counts: RwSignal::default(),
        failure: RwSignal::default(),
        paused: RwSignal::default(),
    };
    let (merged, followed) = (object.resource != "pods", object.clone());
    let setup = Memo::new(move |_| setup(&followed));
    let island = Island::new("logs", setup, Callback::new(move |news: String| state.hear(&news)), state.failure);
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
        island.tell(&settings.to_string());
    });
    let wrap = router::parameter("wrap");
    view! {
        <div class="stream-window">
            <header class="stream-bar">{frame::heading(&object, ObjectPage::Logs)}{controls::sources(merged, state)}</header>
            {controls::reading(object.clone(), state, island)}
            <div class="stream-notices">{move || state.notices()}</div>
            <div
                class="log-lines"
                class:wrapped=move || wrap.get() != "false"
                node_ref=island.host
                role="log"
                aria-live="off"
                aria-label=t!("Log lines", "日志内容")
                tabindex="0"
            ></div>
            {footer(state, island)}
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
        "request": {"object": object, "query": query.to_string()},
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

impl State {
    fn hear(self, news: &str) {
        match serde_json::from_str(news) {
            Ok(News::Following(following)) => {
                self.following.set(following);
                self.connected.set(Some(true));
            }
            Ok(News::Counts(counts)) => self.counts.set(counts),
            Ok(News::Failed(error)) => self.failure.set(Some(error)),
            Ok(News::Lost) => self.connected.set(Some(false)),
            Err(cause) => self.failure.set(Some(Error::internal(cause))),
        }
    }

    fn restart(self) {
        self.connected.set(None);
        self.failure.set(None);
        self.paused.set(false);
    }

    fn notices(self) -> AnyView {
        let Following { sources, wanted_pods, error, pods, .. } = self.following.get();
        if let Some(error) = self.failure.get().or(error) {
            return view! { <ErrorNotice error=error /> }.into_any();
        }
        let mut notices = Vec::new();
        if wanted_pods > MAX_PODS {
            notices.push((
                Tone::Warning,
                t!(
                    "Only {MAX_PODS} of the {wanted_pods} pods are followed. Choose which with the pods button.",
                    "共 {wanted_pods} 个容器组，只追踪其中 {MAX_PODS} 个。可通过容器组按钮选择。"
                ),
            ));
        }
        if sources.is_empty() {
            notices.push((
                Tone::Info,
                match pods.len() {
                    0 => t!(
                        "There are no pods at the moment. New ones will show here.",
                        "当前没有容器组。新的容器组出现后会显示在这里。"
                    ),
                    _ => t!("No pod has the chosen name and container.", "没有符合所选名称和容器的容器组。"),
                },
            ));
        }
        let reasons = sources
            .iter()
            .filter_map(|one| Some(format!("{} / {}: {}", one.pod, one.container, one.idle.as_ref()?.say())));
        let mut reasons: Vec<_> = reasons.collect();
        if let more @ 1.. = reasons.len().saturating_sub(SHOWN_REASONS) {
            reasons.truncate(SHOWN_REASONS);
            reasons.push(t!("… and {more} more", "……另有 {more} 个"));
        }
        notices.extend((!reasons.is_empty()).then(|| (Tone::Info, reasons.join("\n"))));
        notices.retain(|_| self.connected.get().is_some());
        notices.into_iter().map(|(tone, words)| view! { <Notice tone=tone>{words}</Notice> }).collect_view().into_any()
    }

    fn link(self) -> (Health, String) {
        let following = self.following.read();
        match self.connected.get() {
            _ if self.failure.read().is_some() => (Health::Failing, t!("Stopped", "已停止")),
            None => (Health::Converging, t!("Connecting…", "正在连接…")),
            Some(live) if !live || following.error.is_some() => (Health::Warning, t!("Reconnecting…", "正在重新连接…")),
            _ if self.paused.get() => (Health::Neutral, t!("Paused", "已暂停")),
            _ if following.sources.iter().all(|source| source.idle.is_some()) => {
                (Health::Neutral, t!("Waiting", "等待中"))
            }
            _ => (Health::Healthy, t!("Following", "追踪中")),
        }
    }
}

fn footer(state: State, island: Island) -> AnyView {
    let held = move || match state.counts.get().0 {
        1 => t!("1 line", "1 行"),
        lines => t!("{lines} lines", "{lines} 行"),
    };
    let dropped = move || {
        let dropped = Some(state.counts.get().1).filter(|dropped| *dropped > 0)?;
        let words = t!("{dropped} earlier lines were dropped from this page", "已从本页丢弃较早的 {dropped} 行");
        Some(status(Health::Warning, words))
    };
    let link = move || {
        let (health, words) = state.link();
        status(health, words)
    };
    view! {
        <footer class="stream-bar stream-status">
            <span role="status">{link}</span><span class="muted">{held}</span>{dropped}<span class="spacer"></span>
            <button class="button small" hidden=move || matches!(state.counts.get(), (0, ..) | (.., true)) on:click=move |_| island.tell("end")>
                {t!("Jump to the end", "跳到末尾")}
            </button>
        </footer>
    }
    .into_any()
}
