//! The log window's two bars: what is followed, and how it is read.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::Query;
use kubridge_model::features::containers::logs::{ALL_CONTAINERS, DEFAULT_TAIL, MAX_LINES, Source};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::resources::PODS;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::pods;
use super::state::State;
use crate::features::containers::glue_view::GlueView;
use crate::features::containers::transfer;
use crate::features::containers::window::{menu, set_parameter};
use crate::runtime::router;
use crate::widgets::{Dialog, Icon, dialog, icon};

const PAUSE: Icon = Icon("M5.5 3.5v9M10.5 3.5v9");
const PLAY: Icon = Icon("M4.5 3l8 5-8 5z");
const CHEVRON_UP: Icon = Icon("M4 10l4-4 4 4");

pub fn sources(merged: bool, state: State) -> AnyView {
    let containers = Memo::new(move |_| {
        let special =
            [(String::new(), t!("Default", "默认")), (ALL_CONTAINERS.to_owned(), t!("All containers", "全部容器"))];
        special
            .into_iter()
            .chain(state.following.get().containers.into_iter().map(|name| (name.clone(), name)))
            .collect()
    });
    let tail = |lines| {
        (if lines == DEFAULT_TAIL { String::new() } else { format!("{lines}") }, t!("{lines} lines", "{lines} 行"))
    };
    let since = [
        ("", t!("Any time", "不限")),
        ("5m", t!("5 minutes", "5 分钟")),
        ("1h", t!("1 hour", "1 小时")),
        ("6h", t!("6 hours", "6 小时")),
        ("1d", t!("1 day", "1 天")),
    ];
    let since = since.map(|(value, words)| (value.to_owned(), words)).to_vec();
    (
        merged.then(|| pods::button(state.following)),
        menu(t!("Container", "容器"), "container", containers.into()),
        menu(t!("Tail", "末尾"), "tail", Signal::stored([100, DEFAULT_TAIL, 5000, MAX_LINES].map(tail).to_vec())),
        menu(t!("Since", "最近"), "since", Signal::stored(since)),
        switch(t!("Previous container", "上一次运行"), "previous", false),
    )
        .into_any()
}

pub fn reading(object: ObjectRef, state: State, glue_view: GlueView) -> AnyView {
    let (search, paused) = (router::parameter("q"), state.paused);
    let step = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            glue_view.send(if event.shift_key() { "previous" } else { "next" });
        }
    };
    let arrow = move |command: &'static str, shape, label: String| {
        view! {
            <button class="icon-button" aria-label=label disabled=move || state.counts.get().2 == 0 on:click=move |_| glue_view.send(command)>{icon(shape)}</button>
        }
    };
    let matches = move || match state.counts.get() {
        _ if search.read().is_empty() => String::new(),
        (_, _, all, 0, _) => t!("{all} matching", "{all} 行匹配"),
        (_, _, all, current, _) => t!("{current} of {all}", "第 {current} / {all} 行"),
    };
    let pause = move || {
        if paused.get() { (icon(PLAY), t!("Follow", "继续追踪")) } else { (icon(PAUSE), t!("Pause", "暂停")) }
    };
    view! {
        <div class="stream-bar">
            <button class="button" on:click=move |_| paused.set(!paused.get())>{pause}</button>
            <button class="button" disabled=move || state.following.read().sources.is_empty() on:click=move |_| download(&object, state.following.get().sources)>
                {icon(Icon::DOWNLOAD)}{t!("Download", "下载")}
            </button>
            <span class="search">
                {icon(Icon::SEARCH)}
                <input
                    type="search"
                    aria-label=t!("Search the log", "搜索日志")
                    placeholder=t!("Search the log", "搜索日志")
                    value=search.get_untracked()
                    on:input=|event| set_parameter("q", &event_target_value(&event))
                    on:keydown=step
                />
            </span>
            <span>{arrow("previous", CHEVRON_UP, t!("Previous match", "上一个匹配"))}{arrow("next", Icon::CHEVRON_DOWN, t!("Next match", "下一个匹配"))}</span>
            {switch(t!("Only matching lines", "只显示匹配行"), "only", false)}
            <span class="muted spacer">{matches}</span>
            {switch(t!("Timestamps", "时间戳"), "timestamps", false)}
            {switch(t!("Wrap", "自动换行"), "wrap", true)}
            {switch(t!("Readable JSON", "易读的 JSON"), "json", true)}
        </div>
    }
    .into_any()
}

/// A checkbox for a parameter of the URL, which is left out while it has its usual value.
fn switch(label: String, key: &'static str, usual: bool) -> AnyView {
    let (value, unusual) = (router::parameter(key), if usual { "false" } else { "true" });
    let change = move |event| set_parameter(key, if event_target_checked(&event) == usual { "" } else { unusual });
    view! { <label class="check"><input type="checkbox" prop:checked=move || usual != (value.get() == unusual) on:change=change />{label}</label> }
        .into_any()
}

/// A download is one container's log, so of several the user picks.
fn download(object: &ObjectRef, sources: Vec<Source>) {
    let previous = router::query().get("previous").unwrap_or_default().to_owned();
    let log = |Source { pod, container, .. }| {
        let words = format!("{pod} / {container}");
        (words, ContainerRef { pod: object.sibling(PODS, &pod), container }.to_query().with("previous", &previous))
    };
    let logs: Vec<_> = sources.into_iter().map(log).collect();
    if let [(_, only)] = &logs[..] {
        return transfer::download("log", only);
    }
    dialog::open(move |close| {
        let row = |(words, query): (String, Query)| {
            view! {
                <li><button class="button small quiet" on:click=move |_| transfer::download("log", &query)>{icon(Icon::DOWNLOAD)}{words}</button></li>
            }
        };
        let rows = logs.iter().cloned().map(row).collect_view();
        view! {
            <Dialog title=t!("Download a log", "下载日志") on_close=close><div class="dialog-body"><ul class="targets">{rows}</ul></div></Dialog>
        }
        .into_any()
    });
}
