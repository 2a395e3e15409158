//! What creating and editing share: the form, and its way to the review dialog.

use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query};
use kubridge_model::form::{Draft, Severity, Widget};
use kubridge_model::kinds::{self, Panel};
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::views::{NonEmpty, Object};
use kubridge_model::review::Change;
use leptos::ev::{FocusEvent, SubmitEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::editor::{Editor, later};
use super::field::draw;
use crate::review::ReviewDialog;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{Notice, Tone};

/// The parameter with which the page of an object that workloads read opens after a save.
pub const SAVED: &str = "saved";

/// What the page calls the draft's kind.
pub fn noun(draft: &Draft) -> String {
    if draft.form.is_generated() { Object::of(draft.object()).kind().to_owned() } else { draft.form.title.localize() }
}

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
    let (change, was_tried, help) = (RwSignal::new(None), RwSignal::new(false), RwSignal::new(String::new()));
    router::guard_leaving(Signal::derive(move || editor.peek().is_changed()));
    let refusal =
        Memo::new(move |_| if let Some(Verdict::Refused(why)) = may_save.get() { Some(why.localize()) } else { None });
    let faulty = editor.is_faulty(&editor.peek().root());

    let reviewing = Memo::new(move |_| change.read().is_some());
    keep_focus(reviewing);
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        was_tried.set(true);
        if let Some(fault) = editor.check_all() {
            return editor.show_field(fault.id);
        }
        let draft = editor.peek();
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
    let on_edit =
        Callback::new(move |edited: Change| _ = editor.change(|draft| draft.replace(edited.draft, edited.original)));
    let on_saved = Callback::new(|object: ObjectRef| {
        let is_read = kinds::kind(&object.resource).panels.contains(&Panel::Readers);
        let query = Query::default().with(SAVED, if is_read { "1" } else { "" });
        router::replace(&router::page_href(&object, ObjectPage::Detail, query));
    });
    let explain = move |event: FocusEvent| {
        let field = event_target::<Element>(&event).closest(".form-field, [data-help]").ok().flatten();
        help.set(field.and_then(|field| field.get_attribute("data-help")).unwrap_or_default());
    };
    let complains = Memo::new(move |_| was_tried.get() && faulty.get());
    let root = editor.peek().root();
    view! {
        <div class="page form-page">
            <header class="page-header"><h1>{title}</h1>{facts}</header>
            {move || refusal.get().map(|why| view! { <Notice tone=Tone::Warning>{why}</Notice> })}
            {notices}
            // The review works on a copy of the draft, so whatever was typed meanwhile would be lost.
            <form novalidate inert=move || reviewing.get() on:submit=save on:focusin=explain>
                {draw(editor, root.clone())}
                <div class="form-footer">
                    <p class="error-text spacer" hidden=move || !complains.get()>
                        {match root.field.widget {
                            Widget::Tabs(_) => t!("Check the marked fields in every tab.", "请检查所有标签页中的表单是否正确。"),
                            _ => t!("Check the marked fields.", "请检查标出的字段。"),
                        }}
                    </p>
                    <p class="form-description spacer" hidden=complains title=help>{help}</p>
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
        <ReviewDialog change=change on_saved=on_saved on_edit=on_edit on_findings=on_findings is_form=true />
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
    let (before, mut errors) = (editor.peek().server_errors(), Vec::new());
    editor.change(|draft| {
        draft.clear_server_errors();
        for finding in findings {
            if finding.is_error() {
                errors.push(draft.add_server_error(&finding.field, finding.message, Severity::Refused));
            } else {
                draft.add_server_error(&finding.field, finding.message, Severity::Warning);
            }
        }
    });
    let enough = errors.iter().all(Option::is_some) && editor.peek().server_errors() != before;
    if let Some(Some(first)) = errors.into_iter().next().filter(|_| enough) {
        editor.show_field(first);
    }
    enough
}
