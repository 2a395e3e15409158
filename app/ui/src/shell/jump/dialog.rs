//! The jump box: a combobox whose text box keeps the focus while the arrow keys move through the hits.

use kubridge_model::base::route::{Query, Route};
use kubridge_model::shell::jump::{FoundBy, Hit};
use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;

use super::{Typeahead, search};
use crate::runtime::language::Localize;
use crate::runtime::scope::Scope;
use crate::runtime::{console, router, scope};
use crate::widgets::{Dialog, Icon, TYPING_PAUSE, dialog, icon};

/// Called through `jump::DIALOG`.
pub fn open(Typeahead { text, is_entered }: Typeahead) {
    open_in(untrack(scope::current), text, is_entered);
}

fn open_in(scope: Scope, text: String, is_entered: bool) {
    dialog::open(move |close| {
        view! { <JumpBox scope=scope.clone() text=text.clone() is_entered=is_entered close=close /> }.into_any()
    });
}

#[component]
fn JumpBox(scope: Scope, text: String, is_entered: bool, close: Callback<()>) -> impl IntoView {
    let scope = StoredValue::new(scope);
    let (typed, settled) = (RwSignal::new(text.clone()), RwSignal::new(text.clone()));
    let outcome = search::follow(scope.get_value(), typed, settled);
    let hits = Memo::new(move |_| outcome.with(|outcome| outcome.hits.clone()));
    // The hit is remembered and not its place, as late answers move it.
    let chosen = RwSignal::new(None::<Hit>);
    let active = Memo::new(move |_| {
        let (hits, chosen) = (hits.get(), chosen.get());
        hits.iter().position(|hit| Some(hit) == chosen.as_ref()).or((!hits.is_empty()).then_some(0))
    });
    let mut settle = debounce(TYPING_PAUSE, move |text: String| _ = settled.try_set(text));
    // Enter was pressed before it was known what comes first.
    let is_waiting = RwSignal::new(is_entered);
    let write = move |event| {
        chosen.set(None);
        is_waiting.set(false);
        typed.set(event_target_value(&event));
        settle(typed.get_untracked());
    };
    let go = move |hit: &Hit| {
        let href = href(hit, &scope.get_value());
        close.run(());
        router::go(&href);
    };
    Effect::new(move || {
        if is_waiting.try_get() == Some(true) && outcome.read().is_decided {
            is_waiting.set(false);
            hits.get_untracked().first().map(go);
        }
    });
    let list = NodeRef::<html::Div>::new();
    let press = move |event: ev::KeyboardEvent| {
        // An input method uses these keys to pick its words.
        if event.is_composing() {
            return;
        }
        // A second Enter takes what is there, since a cluster may never answer.
        let is_early = !outcome.read_untracked().is_decided && chosen.read_untracked().is_none();
        if event.key() == "Enter" && is_early && !is_waiting.get_untracked() {
            settled.set(typed.get_untracked());
            return is_waiting.set(true);
        }
        let Some(at) = active.get_untracked() else { return };
        let hits = hits.get_untracked();
        let step = |by: usize| {
            let next = (at + by) % hits.len();
            chosen.set(hits.get(next).cloned());
            is_waiting.set(false);
            reveal(list, next);
        };
        match event.key().as_str() {
            "ArrowDown" => step(1),
            "ArrowUp" => step(hits.len() - 1),
            "Enter" => go(&hits[at]),
            _ => return,
        }
        event.prevent_default();
    };
    Effect::watch(move || typed.track(), move |(), _, _| reveal(list, 0), false);
    let backdrop = window_event_listener(ev::pointerdown, move |event| {
        if event.target().is_some_and(|target| target.has_type::<web_sys::HtmlDialogElement>()) {
            close.run(());
        }
    });
    on_cleanup(move || backdrop.remove());

    let option = move |(at, hit): (usize, Hit)| {
        let scope = scope.get_value();
        let (href, place) = (href(&hit, &scope), whereabouts(&hit, &scope));
        let shape = match (&hit.found_by, &hit.route) {
            (FoundBy::Recency, _) => Icon::PROGRESS,
            (_, Route::Object(..)) => Icon::CUBE,
            _ => Icon::CHEVRON_RIGHT,
        };
        view! {
            <a role="option" id=option_id(at) href=href tabindex="-1" aria-selected=move || (active.get() == Some(at)).to_string() on:click=move |_| close.run(())>
                {icon(shape)}
                <span>{hit.title.localize()}</span>" "<span class="hint">{place}</span>
            </a>
        }
    };
    let state = move || {
        outcome.with(|outcome| match (&outcome.error, outcome.hits.len()) {
            (Some(error), _) => error.message.localize(),
            _ if is_waiting.get() => t!("Opening the first match once it is known…", "找到最佳结果后将自动打开…"),
            _ if outcome.searching => t!("Searching…", "搜索中…"),
            (_, count) if !outcome.unsearched.is_empty() => {
                let kinds = outcome.unsearched.iter().map(Localize::localize).collect::<Vec<_>>().join(", ");
                t!(
                    "{count} found. Type kind/name to search {kinds}.",
                    "找到 {count} 项。输入“类型/名称”可搜索{kinds}。"
                )
            }
            (_, 0) => t!("Nothing matches.", "没有匹配的结果。"),
            (_, count) => t!("{count} found.", "找到 {count} 项。"),
        })
    };
    let (label, namespaces) =
        (t!("Kind, page, name or image", "类型、页面、名称或镜像"), scope.get_value().namespaces.join(", "));
    let widen = move |_| open_in(Scope { namespaces: Vec::new(), ..scope.get_value() }, typed.get_untracked(), false);
    let wider = (!namespaces.is_empty()).then(|| view! {
        <button type="button" class="button small" on:click=widen>{t!("Search all namespaces", "搜索全部名称空间")}</button>
    });
    let within = if namespaces.is_empty() { t!("all namespaces", "全部名称空间") } else { namespaces };
    view! {
        <Dialog title=t!("Jump to", "跳转到") on_close=close class="jump">
            <label class="search">
                {icon(Icon::SEARCH)}
                <input
                    type="text"
                    role="combobox"
                    data-autofocus
                    prop:value=text
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    aria-label=label.clone()
                    placeholder=label
                    aria-autocomplete="list"
                    aria-controls="jump-hits"
                    aria-describedby="jump-advice"
                    aria-expanded=move || active.get().is_some().to_string()
                    aria-activedescendant=move || active.get().map(option_id)
                    on:input=write
                    on:keydown=press
                />
            </label>
            <div id="jump-hits" role="listbox" tabindex="-1" node_ref=list aria-label=t!("Matches", "匹配结果") hidden=move || active.get().is_none()>
                {move || hits.get().into_iter().enumerate().map(option).collect_view()}
            </div>
            <footer class="hint">
                <span role="status">{state}</span>
                <span id="jump-advice">{t!("In {within}. For any kind, type kind/name.", "范围：{within}。输入“类型/名称”可搜索任意类型。")}</span>
                {wider}
            </footer>
        </Dialog>
    }
}

fn option_id(at: usize) -> String {
    format!("jump-hit-{at}")
}

fn href(hit: &Hit, scope: &Scope) -> String {
    match &hit.route {
        Route::Object(object, _) => router::detail_href(object),
        route => router::href(route, scope.apply(Query::default()).with("q", &hit.search)),
    }
}

/// What tells a hit from others of its name.
fn whereabouts(hit: &Hit, scope: &Scope) -> String {
    let mut words = match &hit.found_by {
        FoundBy::Name => Vec::new(),
        FoundBy::Image(image) => vec![image.clone()],
        FoundBy::Recency => vec![t!("Recent", "最近访问")],
    };
    words.extend(hit.kind.iter().map(Localize::localize));
    if let Route::Object(object, _) = &hit.route {
        words.extend((scope.clusters != [object.cluster.clone()]).then(|| console::cluster_name(&object.cluster)));
        words.extend(object.namespace.clone());
    }
    words.join(" · ")
}

/// Scrolls no further than it takes to show an option.
fn reveal(list: NodeRef<html::Div>, at: usize) {
    let option =
        document().get_element_by_id(&option_id(at)).and_then(|one| one.dyn_into::<web_sys::HtmlElement>().ok());
    if let (Some(list), Some(option)) = (list.get_untracked(), option) {
        let least = option.offset_top() + option.offset_height() - list.client_height();
        list.set_scroll_top(list.scroll_top().max(least).min(option.offset_top()));
    }
}
