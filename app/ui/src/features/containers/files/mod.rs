//! The file browser. The URL's `path` is the folder on show, and its `file` the one in the editor.

mod browser;
mod changes;
mod dropping;
mod editor;
mod table;
mod uploads;

use kubridge_api::containers::list_folder;
use kubridge_model::base::error::Error;
use kubridge_model::features::containers::ContainerRights;
use kubridge_model::features::containers::files::path;
use kubridge_model::kube::container::ContainerRef;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use self::browser::FileBrowser;
use self::uploads::Uploads;
use crate::runtime::router;
use crate::widgets::{Icon, Loading, icon};

const UP: Icon = Icon("M8 13V3M4 7l4-4 4 4");

pub fn view(container: ContainerRef, rights: ContainerRights) -> AnyView {
    let (folder, file) = (router::parameter("path"), router::parameter("file"));
    let browser = FileBrowser {
        container: StoredValue::new(container),
        rights: StoredValue::new(rights),
        folder: Memo::new(move |_| path::normal(&folder.read())),
        listing: RwSignal::new(None),
        requests: RwSignal::new(0),
    };
    let uploads = Uploads::new(browser);
    let content = move || match file.get().as_str() {
        "" => untrack(|| folder_view(browser, uploads)),
        file => untrack(|| editor::editor(browser, path::normal(file))),
    };
    (content, uploads.list()).into_any()
}

fn folder_view(browser: FileBrowser, uploads: Uploads) -> AnyView {
    let FileBrowser { folder, listing, requests, .. } = browser;
    let filter = RwSignal::new(String::new());
    let hovering = dropping::accept(move |sources| uploads.add(sources));
    Effect::new(move |shown: Option<String>| {
        let asked = (folder.get(), requests.get());
        if shown.as_ref() != Some(&asked.0) {
            listing.set(None);
            filter.set(String::new());
        }
        let container = browser.container.get_value();
        spawn_local(async move {
            let answer = list_folder(container, asked.0.clone()).await.map_err(Error::from);
            if folder.try_get_untracked().zip(requests.try_get_untracked()) == Some(asked) {
                listing.set(Some(answer));
            }
        });
        folder.get()
    });
    let go = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.is_composing() {
            router::go(&browser.href("path", &event_target_value(&event)));
        }
    };
    let content = move || match listing.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => browser.error(error),
        Some(Ok(listing)) => untrack(|| table::table(browser, listing, filter)),
    };
    view! {
        <div class="stream-bar">
            <a class="icon-button" aria-label=t!("Parent folder", "上级文件夹") href=move || browser.href("path", path::split(&folder.get()).0)>{icon(UP)}</a>
            <input class="mono file-path" aria-label=t!("Path", "路径") spellcheck="false" prop:value=folder on:keydown=go />
            <button class="icon-button" aria-label=t!("Refresh", "刷新") on:click=move |_| browser.refresh()>{icon(Icon::RESTART)}</button>
            <span class="search">
                {icon(Icon::SEARCH)}
                <input type="search" aria-label=t!("Filter by name", "按名称筛选") placeholder=t!("Filter by name", "按名称筛选") bind:value=filter />
            </span>
            {browser.button("button", Icon::PLUS, t!("New folder", "新建文件夹"), Callback::new(move |()| changes::new_folder(browser)))}
            {uploads.buttons()}
        </div>
        <div class="file-list" class:dragging=hovering>{content}</div>
    }
    .into_any()
}
