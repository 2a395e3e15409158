//! Lists and maps: a line for each small item, a folding card for each large one.

use kubridge_model::base::text::Text;
use kubridge_model::form::{Condition, Node, Widget};
use leptos::prelude::*;

use super::editor::{Editor, focus, later};
use super::folds::{Fold, fold};
use super::layout::{boxed, each, grid, notes, part};
use crate::runtime::language::Localize;
use crate::widgets::{Icon, icon};

pub fn list(editor: Editor, node: &Node) -> AnyView {
    let (rows, list) = (editor.children(node), StoredValue::new(node.clone()));
    let add_button = |(index, words): (usize, Text)| {
        let add = move |_| {
            let added = editor.draft.write().add(&list.read_value(), index);
            added.into_iter().for_each(|row| editor.show_field(row.id));
        };
        view! { <button type="button" class="button quiet small form-add" on:click=add>{icon(Icon::PLUS)}{words.localize()}</button> }
    };
    let buttons = if node.locked { Vec::new() } else { node.field.buttons() };
    let body = view! {
        <div class="form-items" data-none=t!("None", "无")>
            {each(rows, Callback::new(move |row| item(editor, list, rows, row)))}
        </div>
        <div class="form-adds" id=part(node, "adds")>{buttons.into_iter().enumerate().map(add_button).collect_view()}</div>
    };
    boxed(editor, node, "form-list", body.into_any())
}

fn item(editor: Editor, list: StoredValue<Node>, rows: Memo<Vec<Node>>, row: Node) -> AnyView {
    let (id, noun, widget) = (row.id.clone(), row.field.label.localize(), list.read_value().field.widget);
    let title = Memo::new(move |_| {
        let number = rows.read().iter().position(|found| found.id == id).unwrap_or_default() + 1;
        format!("{noun} {number}")
    });
    let tools = tools(editor, list, &row, title);
    if let Widget::Cards(..) = widget {
        let card = row.clone();
        let summary = Memo::new(move |_| editor.draft.read().summary(&card));
        let heading = move || {
            let mut words: Vec<String> = summary.read().iter().map(Localize::localize).collect();
            if words.is_empty() {
                words.push(title.get());
            }
            words.into_iter().map(|words| view! { <span>{words}</span> }).collect_view()
        };
        let open = RwSignal::new(rows.read_untracked().len() == 1);
        return fold(editor, &row, Fold { class: "form-card", title, heading: heading.into_any(), tools, open });
    }
    let varies = row.field.fields().iter().any(|field| matches!(field.condition, Condition::Sibling(..)));
    let (class, id, body) = match row.field.widget {
        Widget::Group(_) => {
            let class = if varies { "form-row varied" } else { "form-row" };
            (class, Some(row.id.clone()), (grid(editor, &row), notes(editor, &row)).into_any())
        }
        // A row that is a single control has the node's id and notes on that control.
        _ => ("form-row single", None, view! { <div class="form-grid">{(editor.draw)(editor, row)}</div> }.into_any()),
    };
    view! { <div class=class id=id role="group" aria-label=title><div>{body}</div>{tools}</div> }.into_any()
}

fn tools(editor: Editor, list: StoredValue<Node>, row: &Node, title: Memo<String>) -> AnyView {
    let stored = StoredValue::new(row.clone());
    let button = |shape, verb: String, upward: Option<bool>| {
        let act = move |_| {
            let (list, row) = (list.get_value(), stored.get_value());
            // The browser drops the focus of an element that moves or goes.
            match upward {
                Some(up) => {
                    editor.draft.write().move_row(&list, &row, up);
                    later(Box::new(move || {
                        focus(&part(&row, "tools"), &[if up { "button" } else { "button + button" }])
                    }));
                }
                None => {
                    editor.draft.write().remove(&list, &row);
                    focus(&part(&list, "adds"), &["button"]);
                }
            }
        };
        let words = verb.clone();
        view! {
            <button type="button" class=if upward.is_some() { "icon-button form-move" } else { "icon-button danger" } title=verb aria-label=move || format!("{words}: {}", title.read()) on:click=act>
                {icon(shape)}
            </button>
        }
    };
    let mut buttons = Vec::new();
    if !list.read_value().locked {
        if !matches!(list.read_value().field.widget, Widget::Map(..)) {
            buttons.push(button(Icon("M4 10l4-4 4 4"), t!("Move up", "上移"), Some(true)));
            buttons.push(button(Icon::CHEVRON_DOWN, t!("Move down", "下移"), Some(false)));
        }
        buttons.push(button(Icon::CLOSE, t!("Remove", "移除"), None));
    }
    view! { <div class="form-tools" id=part(row, "tools")>{buttons}</div> }.into_any()
}
