//! The bindings to `frontend/glue/editor.ts`.

use kubridge_model::base::error::Error;
use kubridge_model::base::finding::Finding;
use kubridge_model::base::text::Language;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

use super::assist::{Assistant, assistant};
use crate::runtime::language::Localize;
use crate::runtime::{glue, language};

#[wasm_bindgen]
extern "C" {
    pub type EditorModule;
    #[wasm_bindgen(method)]
    fn create(
        this: &EditorModule,
        host: &HtmlElement,
        label: &str,
        language: &str,
        text: &str,
        before: Option<String>,
        on_change: &Closure<dyn Fn(String)>,
    ) -> EditorHandle;

    pub type EditorHandle;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &EditorHandle, text: &str);
    #[wasm_bindgen(method, js_name = setBefore)]
    pub fn set_before(this: &EditorHandle, text: &str);
    #[wasm_bindgen(method, js_name = setReadOnly)]
    pub fn set_read_only(this: &EditorHandle, read_only: bool);
    #[wasm_bindgen(method, js_name = addMarker)]
    fn add_marker(this: &EditorHandle, line: usize, column: usize, message: &str, error: bool);
    #[wasm_bindgen(method, js_name = showMarkers)]
    fn show_markers(this: &EditorHandle);
    #[wasm_bindgen(method, js_name = goTo)]
    pub fn go_to(this: &EditorHandle, line: usize, column: usize);
    #[wasm_bindgen(method)]
    fn assist(this: &EditorHandle, assistant: &Assistant);
    #[wasm_bindgen(method)]
    fn dispose(this: &EditorHandle);
}

pub async fn load() -> Result<EditorModule, Error> {
    if language::current() == Language::Chinese {
        glue::load("editor-zh").await?;
    }
    Ok(glue::load("editor").await?.unchecked_into())
}

/// One editor, which lives as long as this does.
pub struct Monaco {
    handle: EditorHandle,
    _on_change: Closure<dyn Fn(String)>,
    _assistant: Option<Assistant>,
}

impl Monaco {
    pub fn new(
        module: &EditorModule,
        host: &HtmlElement,
        label: &str,
        language: &str,
        text: RwSignal<String>,
        before: Option<Signal<String>>,
        cluster: Option<Signal<String>>,
    ) -> Self {
        let on_change = Closure::new(move |typed: String| _ = text.try_set(typed));
        let before = before.map(|before| before.get_untracked());
        let handle = module.create(host, label, language, &text.get_untracked(), before, &on_change);
        let assistant = cluster.map(assistant).inspect(|assistant| handle.assist(assistant));
        Self { handle, _on_change: on_change, _assistant: assistant }
    }

    pub fn mark(&self, findings: &[Finding]) {
        for (finding, place) in findings.iter().filter_map(|finding| Some((finding, finding.place?))) {
            self.add_marker(place.line, place.column, &finding.message.localize(), finding.is_error());
        }
        self.show_markers();
    }
}

impl std::ops::Deref for Monaco {
    type Target = EditorHandle;

    fn deref(&self) -> &EditorHandle {
        &self.handle
    }
}

impl Drop for Monaco {
    fn drop(&mut self) {
        self.dispose();
    }
}
