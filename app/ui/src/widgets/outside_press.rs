//! Closing a menu when the user turns to something else.

use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;
use web_sys::{EventTarget, Node};

/// Clears `open` at a press outside `root`. Gives the same check for the target of another event, such as the focus.
pub fn close_on_outside_press(root: NodeRef<html::Div>, open: RwSignal<bool>) -> impl Fn(Option<EventTarget>) + Copy {
    let close_if_outside = move |target: Option<EventTarget>| {
        let is_inside = |node: Node| root.get_untracked().is_some_and(|root| root.contains(Some(&node)));
        if open.get_untracked() && target.and_then(|target| target.dyn_into().ok()).is_some_and(|node| !is_inside(node))
        {
            open.set(false);
        }
    };
    let presses = window_event_listener(ev::pointerdown, move |event| close_if_outside(event.target()));
    on_cleanup(move || presses.remove());
    close_if_outside
}
