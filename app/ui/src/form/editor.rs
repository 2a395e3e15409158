//! The state that a form's widgets share.
//!
//! A keystroke wakes only its own field and the nodes around it. Any other change wakes all that is drawn.

use std::collections::HashMap;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::form::{Draft, FieldFault, Marks, Node, Preview, Reach, Severity};
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// The table of previews: the parts of a form that a feature works out from the draft.
pub type Previews = fn(Preview, Editor, &Node) -> AnyView;

#[derive(Clone, Copy)]
pub struct Editor {
    /// Typing does not notify it.
    draft: RwSignal<Draft>,
    /// By a node's id: notified by typing in that node or anywhere inside it.
    typing: StoredValue<HashMap<String, ArcTrigger>>,
    marks: StoredValue<Marks>,
    /// What is shown on the fields.
    faults: RwSignal<Vec<FieldFault>>,
    /// The object's place. A new one has no name here.
    pub home: StoredValue<ObjectRef>,
    /// The id of a field on its way into view: each tab and fold around it opens.
    pub field_to_show: RwSignal<String>,
    /// Draws any node, for the widgets that hold others.
    pub draw: fn(Editor, Node) -> AnyView,
    pub preview: Previews,
}

impl Editor {
    pub fn new(draft: Draft, home: ObjectRef, draw: fn(Self, Node) -> AnyView, preview: Previews) -> Self {
        Self {
            draft: RwSignal::new(draft),
            typing: StoredValue::default(),
            marks: StoredValue::default(),
            faults: RwSignal::default(),
            home: StoredValue::new(home),
            field_to_show: RwSignal::default(),
            draw,
            preview,
        }
    }

    /// The draft as it is now, without following it.
    pub fn peek(self) -> impl std::ops::Deref<Target = Draft> {
        self.draft.read_untracked()
    }

    /// Follows what typing cannot change, such as which rows a list has.
    pub fn layout<T: PartialEq + Send + Sync + 'static>(self, node: &Node, read: fn(&Draft, &Node) -> T) -> Memo<T> {
        let node = node.clone();
        Memo::new(move |_| read(&self.draft.read(), &node))
    }

    /// Follows what depends on a node and its contents alone.
    pub fn watch<T: PartialEq + Send + Sync + 'static>(self, node: &Node, read: fn(&Draft, &Node) -> T) -> Memo<T> {
        let (typing, node) = (self.trigger(&node.id), node.clone());
        Memo::new(move |_| {
            typing.track();
            read(&self.draft.read(), &node)
        })
    }

    /// Follows anything in the draft. `read` runs at each keystroke, so it must be quick.
    pub fn watch_all<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Draft) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        let typing = self.trigger(&self.peek().root().id);
        Memo::new(move |_| {
            typing.track();
            read(&self.draft.read())
        })
    }

    fn trigger(self, id: &str) -> ArcTrigger {
        self.typing.write_value().entry(id.to_owned()).or_default().clone()
    }

    /// Typing or choosing.
    pub fn enter(self, node: &Node, input: &str) {
        let reach = self.draft.try_update_untracked(|draft| draft.enter(node, input));
        self.entered(node, reach);
    }

    /// See [`Draft::refuse`].
    pub fn refuse(self, node: &Node, why: Text) {
        let reach = self.draft.try_update_untracked(|draft| draft.refuse(node, why));
        self.entered(node, reach.map(|()| Reach::Field));
    }

    /// A focused row that is being removed is left too, after the page's state may be gone.
    pub fn leave(self, node: &Node) {
        let reach = self.draft.try_update_untracked(|draft| draft.normalize(node));
        self.entered(node, reach.map(|()| Reach::Field));
    }

    fn entered(self, node: &Node, reach: Option<Reach>) {
        let Some(reach) = reach else { return };
        self.marks.write_value().suspect(&self.peek(), node);
        if reach == Reach::Form {
            self.change(|_| ());
            return;
        }
        let ends = node.id.match_indices('.').map(|(dot, _)| dot).chain([node.id.len()]);
        ends.filter_map(|end| self.typing.read_value().get(&node.id[..end]).cloned())
            .for_each(|typing| typing.notify());
        self.show_faults();
    }

    /// Any other edit. `None` if the page has been left.
    pub fn change<T>(self, edit: impl FnOnce(&mut Draft) -> T) -> Option<T> {
        let result = self.draft.try_update(edit)?;
        self.marks.write_value().prune(&self.peek());
        self.show_faults();
        Some(result)
    }

    /// Marks all that stops a save, and gives the first.
    pub fn check_all(self) -> Option<FieldFault> {
        let first = self.marks.write_value().check_all(&self.peek());
        self.show_faults();
        first
    }

    fn show_faults(self) {
        let faults = self.marks.read_value().faults(&self.peek());
        if *self.faults.read_untracked() != faults {
            self.faults.set(faults);
        }
    }

    pub fn text(self, node: &Node) -> Memo<String> {
        self.watch(node, Draft::text)
    }

    pub fn children(self, node: &Node) -> Memo<Vec<Node>> {
        self.layout(node, Draft::children)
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
