//! Draws any node of any form, by its widget.

use kubridge_model::form::{Format, Node, Widget};
use leptos::prelude::*;

use super::editor::Editor;
use super::layout::{boxed, children, grid, labelled, notes, part};
use super::{content, control, folds, lists};
use crate::runtime::language::Localize;

pub fn draw(editor: Editor, node: Node) -> AnyView {
    match node.field.widget {
        Widget::Text(Format::Content | Format::Base64) => labelled(editor, &node, content::control(editor, &node)),
        Widget::Text(_) | Widget::Fixed => {
            labelled(editor, &node, control::text_box(editor, &node, Signal::stored(node.default())))
        }
        Widget::Flag | Widget::Enum | Widget::Choice(_) | Widget::Named(_) => {
            labelled(editor, &node, control::select(editor, &node))
        }
        Widget::OneOf(_) => one_of(editor, &node),
        Widget::Optional(..) | Widget::LabelSync(_) => switched(editor, &node),
        Widget::Rows(..) | Widget::Cards(..) | Widget::Map(..) => lists::list(editor, &node),
        Widget::Group(_) if node.field.label.0.is_empty() => {
            view! { <div class="form-flow">{children(editor, &node, draw)}</div> }.into_any()
        }
        Widget::Group(_) => boxed(editor, &node, "form-group", grid(editor, &node)),
        Widget::More if node.field.label.0.is_empty() => grid(editor, &node),
        Widget::Section(_) => folds::section(editor, &node),
        Widget::Object | Widget::More => folds::object(editor, &node),
        Widget::Tabs(_) if node.is_property() => {
            boxed(editor, &node, "form-group form-panel", folds::tabs(editor, &node))
        }
        Widget::Tabs(_) => folds::tabs(editor, &node),
        Widget::Preview(which) => (editor.preview)(which, editor, &node),
    }
}

fn one_of(editor: Editor, node: &Node) -> AnyView {
    let variant = |editor, variant: Node| match variant.field.widget {
        Widget::Optional(..) => {
            view! { <div class="form-flow form-variant">{children(editor, &variant, draw)}</div> }.into_any()
        }
        _ => draw(editor, variant),
    };
    view! {
        {labelled(editor, node, control::select(editor, node))}
        {children(editor, node, variant)}
    }
    .into_any()
}

fn switched(editor: Editor, node: &Node) -> AnyView {
    let (on, target, title) = (editor.text(node), node.clone(), node.field.label.localize());
    let flip = move |event| editor.enter(&target, if event_target_checked(&event) { "true" } else { "" });
    view! {
        <div class="form-switched" id=node.id.clone() role="group" aria-label=node.field.label.localize()>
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
