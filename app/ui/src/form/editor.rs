//! The state that a form's widgets share.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::form::{Draft, FieldFault, Node, Preview, Severity};
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// The table of previews: the parts of a form that a feature works out from the draft.
pub type Previews = fn(Preview, Editor, &Node) -> AnyView;

#[derive(Clone, Copy)]
pub struct Editor {
    /// Widgets never read this while they draw. Each has a memo of its own value, so typing redraws nothing else.
    pub draft: RwSignal<Draft>,
    /// The object's place. A new one has no name here.
    pub home: StoredValue<ObjectRef>,
    /// The faults that the last Save met, if there was one. A field that is only unfinished is not marked before that.
    pub tried: RwSignal<Option<Vec<FieldFault>>>,
    /// What is shown on the fields.
    pub faults: Memo<Vec<FieldFault>>,
    /// The id of a field on its way into view: each tab and fold around it opens.
    pub field_to_show: RwSignal<String>,
    /// Draws any node, for the widgets that hold others.
    pub draw: fn(Editor, Node) -> AnyView,
    pub preview: Previews,
}

impl Editor {
    pub fn new(draft: Draft, home: ObjectRef, draw: fn(Self, Node) -> AnyView, preview: Previews) -> Self {
        let (draft, tried) = (RwSignal::new(draft), RwSignal::new(None::<Vec<FieldFault>>));
        let faults = Memo::new(move |_| {
            let (draft, tried) = (draft.read(), tried.read());
            let mut faults = draft.faults();
            faults.retain(|fault| fault.is_invalid() || tried.iter().flatten().any(|met| met.id == fault.id));
            faults.extend(draft.server_errors());
            faults
        });
        Self { draft, home: StoredValue::new(home), tried, faults, field_to_show: RwSignal::default(), draw, preview }
    }

    pub fn text(self, node: &Node) -> Memo<String> {
        let node = node.clone();
        Memo::new(move |_| self.draft.read().text(&node))
    }

    pub fn children(self, node: &Node) -> Memo<Vec<Node>> {
        let node = node.clone();
        Memo::new(move |_| self.draft.read().children(&node))
    }

    /// The first message on this very node.
    pub fn fault(self, node: &Node) -> Memo<Option<FieldFault>> {
        let id = node.id.clone();
        Memo::new(move |_| self.faults.read().iter().find(|fault| fault.id == id).cloned())
    }

    /// Whether there is an error on a node or anywhere in it.
    pub fn is_faulty(self, node: &Node) -> Memo<bool> {
        let node = node.clone();
        let is_error_in = move |fault: &FieldFault| fault.severity != Severity::Warning && node.contains(&fault.id);
        Memo::new(move |_| self.faults.read().iter().any(&is_error_in))
    }

    /// Opens the way to a field and puts the cursor in it.
    pub fn show_field(self, id: String) {
        self.field_to_show.set(id.clone());
        later(Box::new(move || {
            focus(&id, &["input:not([readonly]), select, textarea", "button"]);
            self.field_to_show.try_set(String::new());
        }));
    }
}

/// Far more turns of the executor than a redraw takes, which is two or three for each nested tab or fold.
const REDRAW_TURNS: usize = 100;

/// Runs once the page has been redrawn, and before the next key press. Both the redraw and this wait take only
/// microtasks. A timer would not do: a busy browser delivers keys ahead of timers.
pub fn later(task: Box<dyn FnOnce()>) {
    spawn_local(async move {
        for _ in 0..REDRAW_TURNS {
            tick().await;
        }
        task();
    });
}

/// Focuses what the first fruitful selector finds in the element of a node.
pub fn focus(id: &str, selectors: &[&str]) {
    let Some(element) = document().get_element_by_id(id) else { return };
    let found = selectors.iter().find_map(|selector| element.query_selector(selector).ok().flatten());
    if let Some(control) = found.as_ref().and_then(|found| found.dyn_ref::<HtmlElement>()) {
        control.focus().ok();
    }
}
