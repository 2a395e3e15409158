//! Draws any node of any form, by its widget.

use kubridge_model::base::text::Label;
use kubridge_model::form::{Fault, Node, OTHER, Severity, Widget, Width};
use leptos::prelude::*;

use super::editor::Editor;
use super::{control, folds, lists, preview};
use crate::runtime::language::Say;
use crate::widgets::{Icon, icon};

pub fn draw(editor: Editor, node: Node) -> AnyView {
    match node.field.widget {
        Widget::Text(_) | Widget::Fixed => labelled(editor, &node, control::text(editor, &node)),
        Widget::Flag | Widget::Choice(_) | Widget::Named(_) => labelled(editor, &node, control::select(editor, &node)),
        Widget::OneOf(_) => one_of(editor, &node),
        Widget::Optional(..) | Widget::Link(_) => switched(editor, &node),
        Widget::Rows(..) | Widget::Cards(..) | Widget::Map(..) => lists::list(editor, &node),
        Widget::Group(_) if node.field.label.0.is_empty() => {
            view! { <div class="form-flow">{children(editor, &node, draw)}</div> }.into_any()
        }
        Widget::Group(_) => boxed(editor, &node, "form-group", grid(editor, &node)),
        Widget::Section(_) => folds::section(editor, &node),
        Widget::Tabs(_) => folds::tabs(editor, &node),
        Widget::Preview(which) => preview::preview(editor, &node, which),
    }
}

/// Keyed by id, so a child keeps its elements, and the focus, while others come, go and move.
pub fn each(nodes: Memo<Vec<Node>>, draw: Callback<Node, AnyView>) -> AnyView {
    view! { <For each=move || nodes.get() key=|node| node.id.clone() children=move |node| draw.run(node) /> }.into_any()
}

pub fn children(editor: Editor, node: &Node, draw: fn(Editor, Node) -> AnyView) -> AnyView {
    each(editor.children(node), Callback::new(move |child| draw(editor, child)))
}

pub fn grid(editor: Editor, node: &Node) -> AnyView {
    view! { <div class="form-grid">{children(editor, node, draw)}</div> }.into_any()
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

fn labelled(editor: Editor, node: &Node, control: AnyView) -> AnyView {
    view! {
        <div class="form-field" id=node.id.clone() data-width=width(node)>
            <label for=part(node, "control") class:required=node.field.required>{node.field.label.say()}</label>
            {control}
            {notes(editor, node)}
        </div>
    }
    .into_any()
}

/// A heading and the notes, over a body.
pub fn boxed(editor: Editor, node: &Node, class: &'static str, body: AnyView) -> AnyView {
    view! {
        <div class=class id=node.id.clone() data-width=width(node) role="group" aria-label=node.field.label.say()>
            <div class="form-heading">{node.field.label.say()}</div>
            {notes(editor, node)}
            {body}
        </div>
    }
    .into_any()
}

/// What is said about a node: why it is locked, its help, and its fault.
pub fn notes(editor: Editor, node: &Node) -> AnyView {
    let fault = editor.fault(node);
    let complaint = |Fault { message, severity, .. }| {
        let class = if severity == Severity::Warning { "form-warning" } else { "form-error" };
        view! { <p class=class role="alert">{message.say()}</p> }
    };
    let lock = |reason: Label| view! { <p class="form-lock">{icon(Icon::LOCK)}{reason.say()}</p> };
    view! {
        <div class="form-notes" id=part(node, "notes")>
            <p class="form-help">{node.field.help.say()}</p>
            {node.lock_reason.map(lock)}
            {move || fault.get().map(complaint)}
        </div>
    }
    .into_any()
}

fn one_of(editor: Editor, node: &Node) -> AnyView {
    let (chosen, owner) = (editor.text(node), node.clone());
    let variant = |editor, variant: Node| match variant.field.widget {
        Widget::Optional(..) => {
            view! { <div class="form-flow form-variant">{children(editor, &variant, draw)}</div> }.into_any()
        }
        _ => draw(editor, variant),
    };
    view! {
        {labelled(editor, node, control::select(editor, node))}
        {children(editor, node, variant)}
        {move || (chosen.get() == OTHER).then(|| preview::unknown_variant(editor, &owner))}
    }
    .into_any()
}

fn switched(editor: Editor, node: &Node) -> AnyView {
    let (on, target, title) = (editor.text(node), node.clone(), node.field.label.say());
    let flip = move |event| editor.draft.write().enter(&target, if event_target_checked(&event) { "true" } else { "" });
    view! {
        <div class="form-switched" id=node.id.clone() role="group" aria-label=node.field.label.say()>
            <label class="form-switch">
                <input
                    type="checkbox"
                    role="switch"
                    disabled=node.locked
                    aria-describedby=part(node, "notes")
                    prop:checked=move || !on.read().is_empty()
                    on:change=flip
                />
                {title}
            </label>
            {notes(editor, node)}
            {grid(editor, node)}
        </div>
    }
    .into_any()
}
