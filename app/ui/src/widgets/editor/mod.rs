//! Monaco as components. It is fetched when the first one is shown.

mod assist;
mod monaco;

use std::time::Duration;

use kubridge_model::base::error::Error;
use kubridge_model::base::finding::{Finding, TextPosition};
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};

use self::monaco::Monaco;
use crate::runtime::language::Localize;
use crate::widgets::{ErrorNotice, Icon, Loading, icon};

/// How long the typing must rest before the text is checked.
const PAUSE: Duration = Duration::from_millis(400);
/// More would push the editor off the screen. Every finding still has its marker.
const LISTED_FINDINGS: usize = 50;

#[component]
pub fn CodeEditor(
    text: RwSignal<String>,
    #[prop(into)] label: String,
    /// A language's id or a file's name; YAML if left out.
    #[prop(into, optional)]
    language: String,
    #[prop(into, optional)] read_only: Signal<bool>,
    /// Marked in the text and listed below it.
    #[prop(into, optional)]
    markers: Signal<Vec<Finding>>,
    /// Runs on Ctrl+S.
    #[prop(optional)]
    on_save: Option<Callback<()>>,
    /// The cluster whose schemas complete and explain a manifest.
    #[prop(into, optional)]
    cluster: Option<Signal<String>>,
) -> impl IntoView {
    editor(Setup { text, before: None, read_only, markers, on_save, cluster }, label, language)
}

/// YAML side by side, or in one column where there is no room. Only `after` can be edited.
#[component]
pub fn DiffEditor(
    #[prop(into)] before: Signal<String>,
    after: RwSignal<String>,
    #[prop(into)] label: String,
    #[prop(into, optional)] read_only: Signal<bool>,
    #[prop(into, optional)] markers: Signal<Vec<Finding>>,
    #[prop(into, optional)] cluster: Option<Signal<String>>,
) -> impl IntoView {
    editor(
        Setup { text: after, before: Some(before), read_only, markers, on_save: None, cluster },
        label,
        String::new(),
    )
}

/// Runs `check` each time that the text has changed and then rested.
pub fn after_typing(text: RwSignal<String>, check: Callback<()>) {
    let restart = move |_: &(), _: Option<&()>, pending: Option<Option<TimeoutHandle>>| {
        pending.flatten().inspect(|pending| pending.clear());
        set_timeout_with_handle(move || _ = check.try_run(()), PAUSE).ok()
    };
    Effect::watch(move || text.track(), restart, false);
}

#[derive(Clone, Copy)]
struct Setup {
    text: RwSignal<String>,
    before: Option<Signal<String>>,
    read_only: Signal<bool>,
    markers: Signal<Vec<Finding>>,
    on_save: Option<Callback<()>>,
    cluster: Option<Signal<String>>,
}

fn editor(
    Setup { text, before, read_only, markers, on_save, cluster }: Setup,
    label: String,
    language: String,
) -> AnyView {
    let host = NodeRef::<html::Div>::new();
    let monaco = RwSignal::new_local(None::<Monaco>);
    let error = RwSignal::new(None::<Error>);
    let names = StoredValue::new((label, if language.is_empty() { "yaml".to_owned() } else { language }));
    let load = move || {
        error.set(None);
        spawn_local(async move {
            let module = monaco::load().await;
            let Some(host) = host.try_get_untracked().flatten() else { return };
            let (label, language) = names.get_value();
            match module {
                Ok(module) => monaco.set(Some(Monaco::new(&module, &host, &label, &language, text, before, cluster))),
                Err(failure) => error.set(Some(failure)),
            }
        });
    };
    Effect::new(load);

    let follow =
        move |update: Box<dyn Fn(&Monaco)>| Effect::new(move || monaco.with(|monaco| monaco.iter().for_each(&update)));
    follow(Box::new(move |monaco| {
        before.inspect(|before| before.with(|before| monaco.set_before(before)));
        text.with(|text| monaco.set_text(text));
    }));
    follow(Box::new(move |monaco| monaco.set_read_only(read_only.get())));
    follow(Box::new(move |monaco| markers.with(|markers| monaco.mark(markers))));

    let save = move |event: ev::KeyboardEvent| {
        if let Some(on_save) = on_save.filter(|_| (event.ctrl_key() || event.meta_key()) && event.key() == "s") {
            event.prevent_default();
            on_save.run(());
        }
    };
    let waiting = move || {
        match error.get() {
        // After an upgrade only a reload would bring Monaco, and a draft must not depend on that.
        Some(error) => view! {
            <div class="editor-cover without-monaco">
                <ErrorNotice error=error />
                <p hidden=move || read_only.get()>
                    {t!("You can still edit and save here. Do so before you reload.", "您仍可在此编辑并保存。请先保存再刷新页面。")}
                </p>
                <textarea
                    aria-label=names.get_value().0
                    spellcheck="false"
                    readonly=move || read_only.get()
                    prop:value=move || text.get()
                    on:input=move |event| text.set(event_target_value(&event))
                ></textarea>
                <button type="button" class="button" on:click=move |_| load()>{t!("Try again", "重试")}</button>
            </div>
        }
        .into_any(),
        None => monaco.with(Option::is_none).then(|| view! { <div class="editor-cover"><Loading /></div> }).into_any(),
    }
    };
    let go_to = Callback::new(move |place: TextPosition| {
        monaco.with_untracked(|monaco| monaco.iter().for_each(|monaco| monaco.go_to(place.line, place.column)));
    });
    let listed = move || markers.with(|markers| finding_items(markers, Some(go_to)));
    view! {
        <div class="code-editor" on:keydown=save>
            <div class="editor-host" node_ref=host></div>
            {waiting}
            <p class="editor-exit" tabindex="-1" hidden=move || read_only.get()>
                {t!("Tab indents. Esc leaves the editor.", "Tab 用于缩进，按 Esc 离开编辑器。")}
            </p>
            <ul class="findings" aria-live="polite">{listed}</ul>
        </div>
    }
    .into_any()
}

/// The items of a `<ul class="findings">`, errors first.
pub fn finding_items(findings: &[Finding], go_to: Option<Callback<TextPosition>>) -> Vec<AnyView> {
    let (errors, warnings) =
        (findings.iter().filter(|one| one.is_error()), findings.iter().filter(|one| !one.is_error()));
    let item = |finding: &Finding| {
        let (class, shape) = if finding.is_error() { ("error", Icon::CROSS) } else { ("warning", Icon::WARNING) };
        let place = finding.place.map(|place @ TextPosition { line, .. }| {
            let go = move |_| go_to.into_iter().for_each(|go_to| go_to.run(place));
            view! { <button type="button" disabled=go_to.is_none() on:click=go>{t!("Line {line}", "第 {line} 行")}</button> }
        });
        let field = (!finding.field.is_empty()).then(|| view! { <code>{finding.field.clone()}</code>" " });
        let page = finding.page.as_deref().map(|(title, path)| {
            let (href, title) = (
                untrack(crate::runtime::scope::current).href(&kubridge_model::base::route::Route::parse(path)),
                title.localize(),
            );
            view! { " "<a href=href>{t!("Open {title}", "打开 {title}")}</a> }
        });
        view! { <li class=class>{icon(shape)}{place}<span>{field}{finding.message.localize()}{page}</span></li> }
            .into_any()
    };
    errors.chain(warnings).take(LISTED_FINDINGS).map(item).collect()
}
