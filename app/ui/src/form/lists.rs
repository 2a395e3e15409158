//! Lists and maps: a line for each small item, a folding card for each large one.

use kubridge_model::base::text::Text;
use kubridge_model::form::{Condition, Draft, Node, Widget};
use leptos::prelude::*;

use super::editor::{Editor, focus, later};
use super::folds::{Fold, fold};
use super::layout::{boxed, children, each, grid, notes, part};
use crate::runtime::language::Localize;
use crate::widgets::{Icon, icon};

pub fn list(editor: Editor, node: &Node) -> AnyView {
    let (rows, list) = (editor.children(node), StoredValue::new(node.clone()));
    let add_button = |(index, words): (usize, Text)| {
        let add = move |_| {
            let added = editor.change(|draft| draft.add(&list.read_value(), index)).flatten();
            added.into_iter().for_each(|row| editor.show_field(row.id));
        };
        view! { <button type="button" class="button quiet small form-add" on:click=add>{icon(Icon::PLUS)}{words.localize()}</button> }
    };
    let buttons = if node.locked { Vec::new() } else { node.buttons() };
    let body = view! {
        <div class="form-items" data-none=t!("None", "无")>
            {each(rows, Callback::new(move |row| item(editor, list, rows, row)))}
        </div>
        <div class="form-adds" id=part(node, "adds")>{buttons.into_iter().enumerate().map(add_button).collect_view()}</div>
    };
    boxed(editor, node, "form-list", body.into_any())
}

fn item(editor: Editor, list: StoredValue<Node>, rows: Memo<Vec<Node>>, row: Node) -> AnyView {
    let (id, noun, widget) = (row.id.clone(), row.label().localize(), list.read_value().field.widget);
    let title = Memo::new(move |_| {
        let number = rows.read().iter().position(|found| found.id == id).unwrap_or_default() + 1;
        format!("{noun} {number}")
    });
    let tools = tools(editor, list, &row, title);
    if let Widget::Cards(..) = widget {
        let summary = editor.watch(&row, Draft::summary);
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
    let (more_button, more) = more(editor, &row, title).unzip();
    let (class, id, body) = match row.field.widget {
        Widget::Group(_) => {
            let class = if varies { "form-row varied" } else { "form-row" };
            let own = |editor: Editor, field: Node| {
                if field.is_more() { ().into_any() } else { (editor.draw)(editor, field) }
            };
            let fields = view! { <div class="form-grid">{children(editor, &row, own)}</div> };
            (class, Some(row.id.clone()), (fields, notes(editor, &row), more).into_any())
        }
        // A row that is a single control has the node's id and notes on that control.
        _ => ("form-row single", None, view! { <div class="form-grid">{(editor.draw)(editor, row)}</div> }.into_any()),
    };
    view! { <div class=class id=id role="group" aria-label=title><div>{body}</div>{more_button}{tools}</div> }
        .into_any()
}

/// A line has no room for a fold, so a button shows the fields that it lacks.
fn more(editor: Editor, row: &Node, title: Memo<String>) -> Option<(AnyView, AnyView)> {
    let is_designed = matches!(row.field.widget, Widget::Group(_));
    let node = is_designed.then(|| editor.peek().children(row).pop())?.filter(Node::is_more)?;
    let (open, is_useful) =
        (RwSignal::new(editor.peek().holds_variant(&node)), editor.layout(&node, Draft::has_fields));
    let (around, words) = (node.clone(), node.label().localize());
    Effect::new(move |_| around.contains(&editor.field_to_show.read()).then(|| open.set(true)));
    let (name, shown) = (words.clone(), Memo::new(move |_| open.get()));
    let button = view! {
        <div class="form-tools" class:unused=move || !is_useful.get()>
            <button
                type="button"
                class="icon-button"
                title=words.clone()
                aria-label=move || format!("{name}: {}", title.read())
                aria-expanded=move || shown.get().to_string()
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {icon(Icon("M3.5 8h.1M8 8h.1M12.5 8h.1"))}
            </button>
        </div>
    };
    let body = move || {
        shown.get().then(|| untrack(|| view! { <div class="form-row-more" id=node.id.clone() role="group" aria-label=words.clone()>{grid(editor, &node)}</div> }))
    };
    Some((button.into_any(), body.into_any()))
}

fn tools(editor: Editor, list: StoredValue<Node>, row: &Node, title: Memo<String>) -> AnyView {
    let stored = StoredValue::new(row.clone());
    let button = |shape, verb: String, upward: Option<bool>| {
        let act = move |_| {
            let (list, row) = (list.get_value(), stored.get_value());
            // The browser drops the focus of an element that moves or goes.
            match upward {
                Some(up) => {
                    editor.change(|draft| draft.move_row(&list, &row, up));
                    later(Box::new(move || {
                        focus(&part(&row, "tools"), &[if up { "button" } else { "button + button" }])
                    }));
                }
                None => {
                    editor.change(|draft| draft.remove(&list, &row));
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
