//! What creating and editing share: the form, and its way to the review dialog.

use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::form::Severity;
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::views::{NonEmpty, Object};
use kubridge_model::review::Change;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::editor::{Editor, later};
use super::field::draw;
use crate::review::ReviewDialog;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{Notice, Tone};

pub struct Frame {
    pub title: String,
    /// Beside the title.
    pub facts: AnyView,
    /// Between the title and the form.
    pub notices: AnyView,
    pub cancel_href: String,
    pub may_save: Signal<Option<Verdict>>,
}

pub fn page(editor: Editor, Frame { title, facts, notices, cancel_href, may_save }: Frame) -> AnyView {
    let (draft, change) = (editor.draft, RwSignal::new(None));
    router::guard_leaving(Signal::derive(move || draft.read().is_changed()));
    let refusal =
        Memo::new(move |_| if let Some(Verdict::Refused(why)) = may_save.get() { Some(why.localize()) } else { None });
    let faulty = editor.is_faulty(&draft.read_untracked().root());

    let reviewing = Memo::new(move |_| change.read().is_some());
    keep_focus(reviewing);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let draft = draft.read();
        editor.tried.set(Some(draft.faults()));
        if let Some(fault) = draft.faults().into_iter().next() {
            return editor.show_field(fault.id);
        }
        if change.read().is_none() {
            let (metadata, mut object) = (Object::of(draft.object()).metadata(), editor.home.get_value());
            metadata.name().clone_into(&mut object.name);
            object.namespace = metadata.namespace().non_empty().map(str::to_owned).or(object.namespace);
            change.set(Some(Change {
                object,
                original: draft.original().cloned(),
                draft: draft.object().clone(),
                pinned: Vec::new(),
            }));
        }
    };
    let on_findings = Callback::new(move |findings| show_findings(editor, findings));
    let on_edit = Callback::new(move |edited: Change| draft.write().replace(edited.draft, edited.original));
    let on_saved = Callback::new(|object: ObjectRef| router::replace(&router::detail_href(&object)));
    let root = draft.read_untracked().root();
    view! {
        <div class="page form-page">
            <header class="page-header"><h1>{title}</h1>{facts}</header>
            {move || refusal.get().map(|why| view! { <Notice tone=Tone::Warning>{why}</Notice> })}
            {notices}
            // The review works on a copy of the draft, so whatever was typed meanwhile would be lost.
            <form novalidate inert=move || reviewing.get() on:submit=save>
                {draw(editor, root)}
                <div class="form-footer">
                    <span class="error-text spacer">
                        <span hidden=move || editor.tried.read().is_none() || !faulty.get()>
                            {t!("Check the marked fields in every tab.", "请检查所有标签页中的表单是否正确。")}
                        </span>
                    </span>
                    <a class="button" href=cancel_href>{t!("Cancel", "取消")}</a>
                    <button
                        class="button primary"
                        disabled=move || refusal.read().is_some()
                        aria-busy=move || change.read().is_some().then_some("true")
                    >
                        {t!("Save", "保存")}
                    </button>
                </div>
            </form>
        </div>
        <ReviewDialog change=change on_saved=on_saved on_edit=on_edit on_findings=on_findings />
    }
    .into_any()
}

/// An inert form loses the focus. It goes back afterwards, unless an error has drawn it elsewhere.
fn keep_focus(inert: Memo<bool>) {
    Effect::new(move |held: Option<Option<HtmlElement>>| {
        if inert.get() {
            return document().active_element()?.dyn_into::<HtmlElement>().ok();
        }
        let held = held.flatten()?;
        later(Box::new(move || {
            if document().active_element().is_none_or(|active| active.tag_name() == "BODY") {
                held.focus().ok();
            }
        }));
        None
    });
}

/// Puts the dry run's findings on their fields, and says whether that is enough. If it is not, the review dialog
/// opens, where any field can be mended. It also opens when a second Save meets the very same errors.
fn show_findings(editor: Editor, findings: Vec<Finding>) -> bool {
    let (mut draft, mut errors) = (editor.draft.write(), Vec::new());
    let before = draft.server_errors();
    draft.clear_server_errors();
    for finding in findings {
        if finding.is_error() {
            errors.push(draft.add_server_error(&finding.field, finding.message, Severity::Refused));
        } else {
            draft.add_server_error(&finding.field, finding.message, Severity::Warning);
        }
    }
    let enough = errors.iter().all(Option::is_some) && draft.server_errors() != before;
    drop(draft);
    if let Some(Some(first)) = errors.into_iter().next().filter(|_| enough) {
        editor.show_field(first);
    }
    enough
}
