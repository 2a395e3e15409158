//! What every widget is built from: a node's label, notes and children.

use kubridge_model::base::text::Label;
use kubridge_model::form::{FieldFault, Node, Severity, Widget, Width};
use leptos::prelude::*;

use super::editor::Editor;
use super::picker;
use crate::runtime::language::Localize;
use crate::widgets::{Icon, icon};

/// Keyed by id, so a child keeps its elements, and the focus, while others come, go and move.
pub fn each(nodes: Memo<Vec<Node>>, draw: Callback<Node, AnyView>) -> AnyView {
    view! { <For each=move || nodes.get() key=|node| node.id.clone() children=move |node| draw.run(node) /> }.into_any()
}

pub fn children(editor: Editor, node: &Node, draw: fn(Editor, Node) -> AnyView) -> AnyView {
    each(editor.children(node), Callback::new(move |child| draw(editor, child)))
}

pub fn grid(editor: Editor, node: &Node) -> AnyView {
    if !matches!(node.field.widget, Widget::Object | Widget::More) {
        return view! { <div class="form-grid">{children(editor, node, editor.draw)}</div> }.into_any();
    }
    let owner = StoredValue::new(node.clone());
    let fields = each(editor.children(node), Callback::new(move |child| picker::property(editor, owner, child)));
    view! { <div class="form-properties">{fields}{picker::picker(editor, owner)}</div> }.into_any()
}

fn width(node: &Node) -> &'static str {
    match node.field.width {
        Width::Full => "full",
        Width::Half => "half",
        Width::Third => "third",
    }
}

/// The id of a part of a node's element.
pub fn part(node: &Node, name: &str) -> String {
    [&node.id, "-", name].concat()
}

/// The page's footer shows it while the focus is in the node.
fn description(node: &Node) -> Option<String> {
    node.description().map(str::to_owned)
}

pub fn labelled(editor: Editor, node: &Node, control: AnyView) -> AnyView {
    view! {
        <div class="form-field" id=node.id.clone() data-width=width(node) data-help=description(node)>
            <label for=part(node, "control") class:required=node.required title=description(node)>{node.label().localize()}</label>
            {control}
            {notes(editor, node)}
        </div>
    }
    .into_any()
}

/// A heading and the notes, over a body.
pub fn boxed(editor: Editor, node: &Node, class: &'static str, body: AnyView) -> AnyView {
    view! {
        <div class=class id=node.id.clone() data-width=width(node) data-help=description(node) role="group" aria-label=node.label().localize()>
            <div class="form-heading" class:required=node.required && node.is_property() title=description(node)>{node.label().localize()}</div>
            {notes(editor, node)}
            {body}
        </div>
    }
    .into_any()
}

/// What is said about a node: why it is locked, its help, and its fault.
pub fn notes(editor: Editor, node: &Node) -> AnyView {
    let fault = editor.fault(node);
    let complaint = |FieldFault { message, severity, .. }| {
        let class = if severity == Severity::Warning { "form-warning" } else { "form-error" };
        view! { <p class=class role="alert">{message.localize()}</p> }
    };
    let remark = node.field.remark.map(|_| {
        let node = node.clone();
        let remark = editor.watch_all(move |draft| draft.remark(&node));
        view! { <p class="form-help">{move || remark.read().as_ref().map(Localize::localize)}</p> }
    });
    let lock = |reason: Label| view! { <p class="form-lock">{icon(Icon::LOCK)}{reason.localize()}</p> };
    view! {
        <div class="form-notes" id=part(node, "notes")>
            <p class="form-help">{node.help().localize()}</p>
            {remark}
            {node.lock_reason.map(lock)}
            {move || fault.get().map(complaint)}
        </div>
    }
    .into_any()
}
