//! Files and folders that are dropped on the window.

use js_sys::Array;
use leptos::ev::{self, DragEvent};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type Transfer;
    #[wasm_bindgen(method, getter)]
    fn items(this: &Transfer) -> JsValue;

    type TransferItem;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &TransferItem) -> Option<js_sys::Object>;
    #[wasm_bindgen(method, js_name = getAsFile)]
    fn file(this: &TransferItem) -> Option<js_sys::Object>;
}

/// Hands on what is dropped, for as long as the calling view lasts. The signal says whether files hover over it.
pub fn accept(dropped: impl Fn(Array) + 'static) -> RwSignal<bool> {
    let hovering = RwSignal::new(false);
    // Dragged text is left to the inputs.
    let claim = |event: &DragEvent| {
        let files = event.data_transfer().filter(|transfer| transfer.types().includes(&"Files".into(), 0));
        files.inspect(|_| event.prevent_default())
    };
    let listeners = [
        window_event_listener(ev::dragover, move |event| hovering.set(claim(&event).is_some())),
        window_event_listener(ev::dragleave, move |_| hovering.set(false)),
        window_event_listener(ev::drop, move |event| {
            hovering.set(false);
            // The browser empties the list once the event is over, so it cannot wait for the script to load.
            if let Some(transfer) = claim(&event) {
                let items = Array::from(&transfer.unchecked_ref::<Transfer>().items());
                let items = items.iter().map(JsCast::unchecked_into::<TransferItem>);
                dropped(items.filter_map(|item| item.entry().or_else(|| item.file())).collect());
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
    hovering
}
