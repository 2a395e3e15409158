//! Adding a field of the schema to an object, and taking one out.

use kubridge_model::form::{Draft, Node, Offer};
use leptos::ev;
use leptos::prelude::*;

use super::editor::{Editor, focus};
use crate::runtime::language::Localize;
use crate::widgets::{Icon, icon};

/// One field of `owner`, with the button that removes it.
pub fn property(editor: Editor, owner: StoredValue<Node>, node: Node) -> AnyView {
    let (name, own) = (node.label().localize(), node.clone());
    let remove = move |_| {
        editor.change(|draft| draft.remove(&owner.read_value(), &own));
        focus(&format!("{}-picker", owner.read_value().id), &["input"]);
    };
    let button = (!node.locked && !node.required).then(|| {
        view! {
            <button type="button" class="icon-button danger" title=t!("Remove", "移除") aria-label=t!("Remove: {name}", "移除：{name}") on:click=remove>
                {icon(Icon::CLOSE)}
            </button>
        }
    });
    view! { <div class="form-property">{(editor.draw)(editor, node)}{button}</div> }.into_any()
}

pub fn picker(editor: Editor, owner: StoredValue<Node>) -> AnyView {
    let node = owner.get_value();
    let (offers, takes_any) = (editor.layout(&node, Draft::offers), editor.peek().takes_any_key(&node));
    let (typed, objection) = (RwSignal::new(String::new()), RwSignal::new(None));
    let add = move || match editor.change(|draft| draft.add_field(&owner.read_value(), &typed.get_untracked())) {
        Some(Ok(added)) => {
            typed.set(String::new());
            editor.show_field(added.id);
        }
        refused => objection.set(refused.and_then(Result::err).map(|why| why.localize())),
    };
    let on_input = move |event: ev::Event| {
        typed.set(event_target_value(&event));
        objection.set(None);
        // A name can be the start of another, so only a pick from the list adds at once.
        let cause = js_sys::Reflect::get(&event, &"inputType".into()).ok().and_then(|cause| cause.as_string());
        let is_picked = cause.is_none_or(|cause| cause == "insertReplacementText");
        if is_picked && offers.read_untracked().iter().any(|offer| offer.name == *typed.read_untracked()) {
            add();
        }
    };
    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            event.prevent_default();
            add();
        }
    };
    let option = |Offer { name, summary, .. }| view! { <option value=name label=summary /> };
    let (id, list) = (format!("{}-picker", node.id), format!("{}-offers", node.id));
    let words = if takes_any { t!("Add a key", "添加键") } else { t!("Add a field", "添加字段") };
    view! {
        <div class="form-picker" id=id hidden=move || !takes_any && offers.read().is_empty()>
            <label class="search">
                {icon(Icon::PLUS)}
                <input
                    aria-label=words.clone()
                    placeholder=words
                    list=list.clone()
                    autocomplete="off"
                    autocapitalize="off"
                    spellcheck="false"
                    prop:value=typed
                    on:input=on_input
                    on:keydown=on_key
                />
            </label>
            <button type="button" class="button" hidden=move || typed.read().is_empty() on:click=move |_| add()>{t!("Add", "添加")}</button>
            <datalist id=list>{move || offers.get().into_iter().map(option).collect_view()}</datalist>
            {move || objection.get().map(|why| view! { <p class="form-error" role="alert">{why}</p> })}
        </div>
    }
    .into_any()
}
