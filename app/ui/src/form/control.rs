//! The text box and the drop-down.

use kubridge_api::form::suggest;
use kubridge_model::base::text::Text;
use kubridge_model::form::line_endings::with_lf;
use kubridge_model::form::suggest::{Suggest, Suggestions};
use kubridge_model::form::{Draft, Format, Node, Severity, Widget};
use kubridge_model::review::secret::is_concealed;
use leptos::html::{Custom, custom};
use leptos::prelude::*;
use leptos::{ev, task};

use super::editor::Editor;
use super::layout::part;
use crate::runtime::language::Localize;

/// The value of `aria-invalid`.
fn invalid(editor: Editor, node: &Node) -> impl Fn() -> Option<&'static str> + use<> {
    let fault = editor.fault(node);
    move || fault.read().as_ref().filter(|fault| fault.severity != Severity::Warning).map(|_| "true")
}

pub fn text_box(editor: Editor, node: &Node, placeholder: Signal<String>) -> AnyView {
    let (text, element) = (editor.text(node), NodeRef::<Custom<&'static str>>::new());
    // Writing to the element moves the cursor and ends an input method's composition, so it is done only when the
    // draft changed by some other way than typing here.
    Effect::new(move || {
        let (wanted, key) = (with_lf(&text.read()), "value".into());
        if let Some(element) = element.get()
            && js_sys::Reflect::get(&element, &key).is_ok_and(|shown| shown != wanted)
        {
            js_sys::Reflect::set(&element, &key, &wanted.into()).ok();
        }
    });
    // An annotation that repeats a Secret's value is hidden with it.
    let is_hidden = is_concealed(&text.read_untracked());
    let read_only = node.locked || is_hidden || matches!(node.field.widget, Widget::Fixed);
    let suggests = !read_only && !matches!(node.field.suggest, Suggest::Nothing);
    let (stored, offered) = (StoredValue::new(node.clone()), RwSignal::new(Vec::new()));
    let many_lines =
        matches!(node.field.widget, Widget::Text(format) if format.is_verbatim() || format == Format::Yaml);
    let control = custom(if many_lines { "textarea" } else { "input" })
        .node_ref(element)
        .id(part(node, "control"))
        .attr("rows", many_lines.then_some("1"))
        .attr("placeholder", placeholder)
        .attr("data-format", matches!(node.field.widget, Widget::Text(Format::Yaml)).then_some("yaml"))
        .attr("readonly", read_only)
        .attr("autocomplete", "off")
        .attr("autocapitalize", "off")
        .attr("spellcheck", "false")
        .attr("list", suggests.then(|| part(node, "offers")))
        .attr("aria-required", node.required.then_some("true"))
        .attr("aria-describedby", part(node, "notes"))
        .attr("aria-invalid", invalid(editor, node))
        .on(ev::input, move |event| editor.enter(&stored.read_value(), &event_target_value(&event)))
        // A focused row that is being removed gets this event too, after its state is gone.
        .on(ev::change, move |_| {
            stored.try_with_value(|node| editor.leave(node));
        })
        .on(ev::focus, move |_| {
            if suggests {
                offer(editor, &stored.read_value(), offered);
            }
        });
    let options = move || offered.get().into_iter().map(|value| view! { <option value=value /> }).collect_view();
    view! {
        {control}
        {suggests.then(|| view! { <datalist id=part(node, "offers")>{options}</datalist> })}
    }
    .into_any()
}

/// A user who may not list something gets no suggestions for it, and types the value.
fn offer(editor: Editor, node: &Node, offered: RwSignal<Vec<String>>) {
    let suggestions = editor.peek().suggestions(node);
    match suggestions {
        Suggestions::Known(values) => offered.set(values),
        Suggestions::Ask(question) => {
            let home = editor.home.get_value();
            task::spawn_local(async move {
                offered.try_set(suggest(home.cluster, home.namespace, question).await.unwrap_or_default());
            });
        }
    }
}

pub fn select(editor: Editor, node: &Node) -> AnyView {
    let (chosen, options, target) = (editor.text(node), editor.layout(node, Draft::options), node.clone());
    let option = move |(value, words): (String, Text)| {
        let own = value.clone();
        view! { <option value=value prop:selected=move || chosen.read() == own>{words.localize()}</option> }
    };
    view! {
        <select
            id=part(node, "control")
            disabled=node.locked
            class:unset=move || chosen.read().is_empty()
            aria-describedby=part(node, "notes")
            aria-invalid=invalid(editor, node)
            on:change=move |event| editor.enter(&target, &event_target_value(&event))
        >
            {move || options.get().into_iter().map(option).collect_view()}
        </select>
    }
    .into_any()
}
