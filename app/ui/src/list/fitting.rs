//! Fitting a table to its width. The browser tells whether it overflows, and the model what gives way next.

use kubridge_model::list::fitting::{Step, steps};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{HtmlElement, ResizeObserver};

use super::state::List;
use crate::runtime::router;

/// With the value [`ALL`], the table keeps every column and scrolls.
pub const PARAMETER: &str = "columns";
pub const ALL: &str = "all";

/// The style of each cell of the column at this place.
pub fn cell_style(at: usize) -> String {
    format!("display:var(--column-{at},table-cell)")
}

/// Keeps the table inside `frame` fitted. Gives the number of columns that have given way.
///
/// A change of the rows only ever takes further steps, so that columns do not come and go under the pointer.
pub fn fit(list: List, frame: NodeRef<html::Div>) -> Signal<usize> {
    let shows_all = router::parameter(PARAMETER);
    let plan = Memo::new(move |_| match shows_all.get().as_str() {
        ALL => Vec::new(),
        _ => steps(&list.columns.shown.read(), &list.query.read(), &list.columns.choice.read()),
    });
    let (taken, width) = (RwSignal::new(Vec::new()), StoredValue::new(0));
    let refit = move |afresh: bool| {
        request_animation_frame(move || {
            let Some(frame) = frame.try_get_untracked().flatten() else { return };
            let is_resized = width.get_value() != frame.client_width();
            let mut steps = taken.get_untracked();
            if afresh || is_resized {
                steps.drain(..).for_each(|step| set(&frame, step, false));
            }
            for step in plan.get_untracked().into_iter().skip(steps.len()) {
                if frame.scroll_width() <= frame.client_width() {
                    break;
                }
                set(&frame, step, true);
                steps.push(step);
            }
            width.set_value(frame.client_width());
            taken.set(steps);
        });
    };
    // Other rows come with the first page after a change of the query.
    let answered = Memo::new(move |_| list.feed.with(|_| list.query.get_untracked()));
    Effect::new(move || {
        plan.track();
        answered.track();
        refit(true);
    });
    Effect::new(move |_| {
        let frame = frame.get()?;
        let callback = Closure::<dyn Fn()>::new(move || refit(false));
        let observer = ResizeObserver::new(callback.as_ref().unchecked_ref()).ok()?;
        observer.observe(&frame);
        observer.observe(&frame.first_element_child()?);
        Some(Observer(observer, callback))
    });
    Signal::derive(move || taken.read().iter().filter(|step| matches!(step, Step::Hide(_))).count())
}

/// It stops before its callback is freed.
struct Observer(ResizeObserver, #[expect(dead_code, reason = "it is only kept alive")] Closure<dyn Fn()>);

impl Drop for Observer {
    fn drop(&mut self) {
        self.0.disconnect();
    }
}

fn set(frame: &HtmlElement, step: Step, is_taken: bool) {
    let attribute = match step {
        Step::Hide(at) => {
            return drop(frame.style().set_property(&format!("--column-{at}"), if is_taken { "none" } else { "" }));
        }
        Step::WrapNames => "data-wrap-names",
        Step::HideActions => "data-hide-actions",
        Step::WrapAll => "data-wrap-all",
    };
    let _ = frame.toggle_attribute_with_force(attribute, is_taken);
}
