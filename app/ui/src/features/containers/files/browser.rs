//! What the parts of the file browser share.

use kubridge_model::base::error::Error;
use kubridge_model::base::route::{ObjectPage, Query};
use kubridge_model::features::containers::ContainerRights;
use kubridge_model::features::containers::files::listing::Listing;
use kubridge_model::kube::container::ContainerRef;
use leptos::prelude::*;

use crate::features::containers::debug;
use crate::runtime::router;
use crate::widgets::{Icon, VerdictButton, icon};

#[derive(Clone, Copy)]
pub struct FileBrowser {
    pub container: StoredValue<ContainerRef>,
    pub rights: StoredValue<ContainerRights>,
    pub folder: Memo<String>,
    pub listing: RwSignal<Option<Result<Listing, Error>>>,
    /// Counts the requests for a listing, so that only the latest is shown.
    pub requests: RwSignal<u32>,
}

impl FileBrowser {
    pub fn refresh(self) {
        self.requests.try_update(|count| *count += 1);
    }

    pub fn query(self, path: &str) -> Query {
        self.container.read_value().to_query().with("path", path)
    }

    /// `key` is `path` for a folder, or `file`.
    pub fn href(self, key: &str, path: &str) -> String {
        let query = untrack(router::query).with("path", "").with("file", "").with(key, path);
        router::page_href(&self.container.read_value().pod, ObjectPage::Files, query)
    }

    pub fn error(self, error: Error) -> AnyView {
        debug::error_screen(error, &self.container.read_value(), &self.rights.read_value().debug)
    }

    /// A button that changes files.
    pub fn button(self, class: &'static str, shape: Icon, words: String, on_press: Callback<()>) -> AnyView {
        let (label, words) = if class.starts_with("icon-button") { (Some(words), None) } else { (None, Some(words)) };
        let verdict = Some(self.rights.read_value().run.clone());
        view! { <VerdictButton verdict=verdict class=class label=label on_press=on_press>{icon(shape)}{words}</VerdictButton> }.into_any()
    }
}
