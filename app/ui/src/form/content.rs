//! A value that may be a whole file: typed, edited in Monaco, loaded from a file, or kept hidden.

use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::form::line_endings::with_lf;
use kubridge_model::form::{Draft, Node, Opaque};
use kubridge_model::kube::views::Object;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::control;
use super::editor::Editor;
use crate::runtime::language::Localize;
use crate::widgets::editor::CodeEditor;
use crate::widgets::files::{bytes_of, chosen};
use crate::widgets::{Icon, icon, toast};

/// A value of more lines opens in Monaco.
const SHORT_LINES: usize = 5;
/// Each Monaco takes a while to start, so in a map with more keys they wait to be asked for.
const FEW_KEYS: usize = 8;

pub fn control(editor: Editor, node: &Node) -> AnyView {
    let (stored, opaque) = (StoredValue::new(node.clone()), editor.watch(node, Draft::opaque));
    let is_long = move || {
        let (draft, node) = (editor.peek(), stored.read_value());
        draft.value(&node).as_object().is_some_and(|map| map.len() <= FEW_KEYS)
            && draft.text(&node).lines().count() > SHORT_LINES
    };
    let caution = editor.watch(node, Draft::caution);
    let is_large = RwSignal::new(is_long());
    let placeholder = Signal::derive(move || match opaque.get() {
        Some(Opaque::Hidden(_)) => t!("Hidden. Type to replace it.", "已隐藏。输入内容即可替换。"),
        Some(Opaque::Binary(size)) => {
            t!("Binary ({size} B). Type to replace it.", "二进制，{size} 字节。输入内容即可替换。")
        }
        None => String::new(),
    });
    let finish = move |result: Option<Result<(), Text>>| match result {
        Some(Ok(())) => is_large.set(is_large.get_untracked() || is_long()),
        other => other.and_then(Result::err).into_iter().for_each(|why| toast::failure(why.localize())),
    };
    let reveal = move |_| {
        let (Some(Opaque::Hidden(key)), node) = (opaque.get_untracked(), stored.get_value()) else { return };
        let uid = Object::of(editor.peek().object()).metadata().uid().to_owned();
        let sent = kubridge_api::workloads::reveal(Target { object: editor.home.get_value(), uid }, key);
        spawn_local(async move {
            let found = sent.await.map_err(|error| error.0.message);
            let shown = editor.change(|draft| found.map(|(value, is_encoded)| draft.reveal(&node, &value, is_encoded)));
            finish(shown.filter(|_| stored.try_read_value().is_some()));
        });
    };
    let load = move |event| {
        let (Some(file), node) = (chosen(&event).pop(), stored.get_value()) else { return };
        spawn_local(async move {
            let bytes = bytes_of(&file).await;
            let loaded = editor.change(|draft| draft.load(&node, &bytes?));
            finish(loaded.filter(|_| stored.try_read_value().is_some()));
        });
    };
    let body = move || match is_large.get() {
        true => untrack(|| monaco(editor, stored.get_value())),
        false => untrack(|| control::text_box(editor, &stored.read_value(), placeholder)),
    };
    let (from_file, larger) = (t!("Load from a file", "从文件加载"), t!("Large editor", "大编辑器"));
    view! {
        <div class="form-content">
            {body}
            <button type="button" class="button small" hidden=move || !matches!(opaque.get(), Some(Opaque::Hidden(_))) on:click=reveal>
                {t!("Reveal", "显示")}
            </button>
            <label class="icon-button file-button" title=from_file.clone() hidden=node.locked>
                {icon(Icon::FOLDER)}<input type="file" aria-label=from_file.clone() on:change=load />
            </label>
            <button
                type="button"
                class="icon-button"
                title=larger.clone()
                aria-label=larger
                aria-pressed=move || is_large.get().to_string()
                disabled=move || opaque.read().is_some() && !is_large.get()
                on:click=move |_| is_large.update(|large| *large = !*large)
            >
                {icon(Icon::CODE)}
            </button>
        </div>
        {move || caution.get().map(|words| view! { <p class="form-notes form-warning" role="status">{words.localize()}</p> })}
    }
    .into_any()
}

fn monaco(editor: Editor, node: Node) -> AnyView {
    let (held, file_name) = (editor.watch(&node, |draft, node| with_lf(&draft.text(node))), editor.peek().path(&node));
    let (text, locked) = (RwSignal::new(held.get_untracked()), node.locked);
    Effect::new(move || {
        if *held.read() != *text.read_untracked() {
            text.set(held.get());
        }
    });
    let label = node.label().localize();
    Effect::new(move || {
        let typed = with_lf(&text.read());
        if typed != *held.read_untracked() {
            editor.enter(&node, &typed);
        }
    });
    view! { <CodeEditor text label language=file_name read_only=locked /> }.into_any()
}
