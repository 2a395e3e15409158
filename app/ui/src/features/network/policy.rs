//! A NetworkPolicy in words, while it is edited.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::network::forms::in_words;
use kubridge_model::form::Node;
use leptos::prelude::*;

use crate::form::Editor;
use crate::widgets::{SectionLayout, section_body};

pub fn policy_in_words(editor: Editor, _: &Node) -> AnyView {
    let words = editor.watch_all(|draft| in_words(draft.object()));
    let body = move || section_body(&words.read(), &ObjectRef::default(), SectionLayout::Card);
    view! { <section class="sections form-preview" aria-label=t!("In words", "策略说明")>{body}</section> }.into_any()
}
