//! A part of a page that a TypeScript module draws. Its setup, commands and events cross as JSON text.

use kubridge_model::base::error::Error;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    type Module;
    #[wasm_bindgen(method)]
    fn mount(this: &Module, host: &web_sys::Element, setup: &str, report: &Closure<dyn Fn(String)>) -> Handle;

    type Handle;
    #[wasm_bindgen(method)]
    fn send(this: &Handle, command: &str);
    #[wasm_bindgen(method)]
    fn dispose(this: &Handle);
}

struct Mounted {
    handle: Handle,
    _report: Closure<dyn Fn(String)>,
}

impl Drop for Mounted {
    fn drop(&mut self) {
        self.handle.dispose();
    }
}

#[derive(Clone, Copy)]
pub struct GlueView {
    pub host: NodeRef<Div>,
    mounted: RwSignal<Option<Mounted>, LocalStorage>,
}

impl GlueView {
    /// Mounted on `host`, and anew whenever `setup` changes.
    pub fn new(
        name: &'static str,
        setup: Memo<String>,
        on_event: Callback<String>,
        failure: RwSignal<Option<Error>>,
    ) -> Self {
        let glue_view = Self { host: NodeRef::new(), mounted: RwSignal::new_local(None) };
        let module = RwSignal::new_local(None::<Module>);
        spawn_local(async move {
            match crate::runtime::glue::load(name).await {
                Ok(loaded) => drop(module.try_set(Some(loaded.unchecked_into()))),
                Err(error) => drop(failure.try_set(Some(error))),
            }
        });
        Effect::new(move || {
            if let (Some(module), Some(host), setup) = (module.get(), glue_view.host.get(), setup.get()) {
                glue_view.mounted.set(None);
                let report = Closure::new(move |event| on_event.try_run(event).unwrap_or_default());
                glue_view.mounted.set(Some(Mounted { handle: module.mount(&host, &setup, &report), _report: report }));
            }
        });
        glue_view
    }

    /// An effect that calls this, or [`Self::send`], runs again at each mount.
    pub fn is_mounted(&self) -> bool {
        self.mounted.with(Option::is_some)
    }

    pub fn send(&self, command: &str) {
        self.mounted.with(|mounted| mounted.iter().for_each(|mounted| mounted.handle.send(command)));
    }
}
