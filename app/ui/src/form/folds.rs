//! Tabs and folds. What they hide is not drawn, and loses nothing by that: all of it is in the draft.

use kubridge_model::form::{Draft, Node};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::editor::{Editor, focus};
use super::layout::{grid, notes, part};
use crate::runtime::language::Localize;
use crate::widgets::{Icon, icon};

fn fault_mark(editor: Editor, node: &Node) -> AnyView {
    let faulty = editor.is_faulty(node);
    view! { <span class="form-mark" role="img" aria-label=t!("has errors", "有错误") hidden=move || !faulty.get()>"!"</span> }
        .into_any()
}

/// Drawn when it is first shown, and then kept, so the folds in it stay as the user left them.
fn panel(editor: Editor, node: &Node, role: &'static str, shown: Memo<bool>) -> AnyView {
    let (wanted, inner) = (Memo::new(move |before| shown.get() || before == Some(&true)), node.clone());
    let body = move || wanted.get().then(|| untrack(|| (notes(editor, &inner), grid(editor, &inner))));
    let name = (role == "tabpanel").then(|| node.field.label.localize());
    view! { <div class="form-panel" id=part(node, "panel") role=role aria-label=name hidden=move || !shown.get()>{body}</div> }
        .into_any()
}

pub fn tabs(editor: Editor, node: &Node) -> AnyView {
    let tabs = editor.peek().children(node);
    let (selected, count, all, strip) = (RwSignal::new(0), tabs.len(), tabs.clone(), part(node, "tabs"));
    Effect::new(move || {
        if let Some(index) = all.iter().position(|tab| tab.contains(&editor.field_to_show.read())) {
            selected.set(index);
        }
    });
    let step = move |event: KeyboardEvent| {
        let index = match event.key().as_str() {
            "ArrowRight" => selected.get() + 1,
            "ArrowLeft" => selected.get() + count - 1,
            "Home" => 0,
            "End" => count - 1,
            _ => return,
        } % count;
        event.prevent_default();
        selected.set(index);
        focus(&strip, &[&format!("button:nth-child({})", index + 1)]);
    };
    let (mut buttons, mut panels) = (Vec::new(), Vec::new());
    for (index, tab) in tabs.iter().enumerate() {
        let shown = Memo::new(move |_| selected.get() == index);
        panels.push(panel(editor, tab, "tabpanel", shown));
        buttons.push(view! {
            <button
                type="button"
                role="tab"
                aria-controls=part(tab, "panel")
                aria-selected=move || if shown.get() { "true" } else { "false" }
                tabindex=move || if shown.get() { "0" } else { "-1" }
                on:click=move |_| selected.set(index)
            >
                {tab.field.label.localize()}
                {fault_mark(editor, tab)}
            </button>
        });
    }
    view! {
        <div class="form-tabs">
            <div role="tablist" id=part(node, "tabs") on:keydown=step>{buttons}</div>
            {panels}
        </div>
    }
    .into_any()
}

pub struct Fold {
    pub class: &'static str,
    /// For screen readers.
    pub title: Memo<String>,
    pub heading: AnyView,
    pub tools: AnyView,
    pub open: RwSignal<bool>,
}

pub fn fold(editor: Editor, node: &Node, Fold { class, title, heading, tools, open }: Fold) -> AnyView {
    let (around, shown) = (node.clone(), Memo::new(move |_| open.get()));
    Effect::new(move || {
        if around.contains(&editor.field_to_show.read()) {
            open.set(true);
        }
    });
    view! {
        <div class=class id=node.id.clone() role="group" aria-label=title>
            <div class="form-fold-head">
                <button
                    type="button"
                    aria-controls=part(node, "panel")
                    aria-expanded=move || if shown.get() { "true" } else { "false" }
                    on:click=move |_| open.set(!shown.get())
                >
                    {icon(Icon::CHEVRON_RIGHT)}
                    {heading}
                    {fault_mark(editor, node)}
                </button>
                {tools}
            </div>
            {panel(editor, node, "none", shown)}
        </div>
    }
    .into_any()
}

pub fn section(editor: Editor, node: &Node) -> AnyView {
    let filled = editor.watch(node, Draft::is_filled);
    let open = RwSignal::new(filled.get_untracked());
    Effect::new(move || {
        if filled.get() {
            open.set(true);
        }
    });
    titled_fold(editor, node, filled, open)
}

/// A generated object, or the fields that a designed part lacks. Those are mostly defaults, and stay folded.
pub fn object(editor: Editor, node: &Node) -> AnyView {
    /// Deeper objects start folded, so that a large one opens at once.
    const OPEN_DEPTH: usize = 3;
    let draft = editor.peek();
    let is_open = match node.is_more() {
        true => draft.holds_variant(node),
        false => node.required || node.id.matches('.').count() <= OPEN_DEPTH,
    };
    let filled = editor.layout(node, |draft, node| !node.is_more() || !draft.children(node).is_empty());
    let is_useful = editor.layout(node, Draft::has_fields);
    let fold = titled_fold(editor, node, filled, RwSignal::new(is_open));
    if node.is_more() {
        view! { <div class="form-flow" hidden=move || !is_useful.get()>{fold}</div> }.into_any()
    } else {
        fold
    }
}

fn titled_fold(editor: Editor, node: &Node, filled: Memo<bool>, open: RwSignal<bool>) -> AnyView {
    let words = node.label().localize();
    let heading = view! { <span class:form-filled=filled>{words.clone()}</span> }.into_any();
    let title = Memo::new(move |_| words.clone());
    fold(editor, node, Fold { class: "form-section", title, heading, tools: ().into_any(), open })
}
