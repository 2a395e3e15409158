//! The wiring: the tables that plug the features into the engines, and the split into two downloads.

mod dialogs;
mod download;
mod pages;
mod panels;
mod previews;

use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::navigation::NavigationGroup;
use kubridge_model::base::pages::PageId;
use leptos::prelude::*;

use crate::features::{devices, problems, usage};
use crate::runtime::{console, embed, language, retry, router};
use crate::shell::{ADAPT_ENTRIES, COUNT, Shell};
use crate::widgets::{ErrorScreen, deferred};
use crate::{identity, list};

#[component]
pub fn App() -> impl IntoView {
    leptos::server_fn::client::set_server_url(router::base());
    if let Some(root) = document().document_element() {
        let _ = root.set_attribute("lang", language::current().tag());
    }
    embed::start();
    deferred::DOWNLOAD.fill(|| Box::pin(download::load()));
    COUNT.fill(|page| if page == PageId::Problems { problems::count() } else { ().into_any() });
    ADAPT_ENTRIES.fill(|group, entries, served| match group {
        NavigationGroup::Devices if !entries.is_empty() => devices::with_served_kinds(entries, served),
        _ => entries,
    });
    list::USAGE.fill(usage::columns);
    let loaded = retry::until_answered(console::load);
    move || match loaded.get() {
        None => ().into_any(),
        Some(Err(error)) if error.kind == ErrorKind::SignedOut => identity::Screen::Page(error).show(),
        Some(Ok(())) if identity::is_hand_over() => identity::Screen::HandOver.show(),
        Some(Err(error)) => view! { <main class="doorway"><ErrorScreen error=error /></main> }.into_any(),
        Some(Ok(())) => view! { <Shell page=pages::page stands_alone=pages::stands_alone /> }.into_any(),
    }
}
