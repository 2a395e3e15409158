//! The queue of uploads. One runs at a time, and it goes on while the user browses.

use js_sys::Array;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::containers::files::{path, size};
use kubridge_model::kube::access::Verdict;
use kubridge_model::text;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::browser::FileBrowser;
use crate::features::containers::transfer;
use crate::features::containers::transfer::Item;
use crate::features::containers::window::Uploading;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::files::chosen;
use crate::widgets::{Icon, icon, toast};

const UPLOAD: Icon = Icon("M8 10.7v-8M4.8 5.7L8 2.5l3.2 3.2M3 13.5h10");

#[derive(Clone)]
struct Upload {
    path: String,
    item: Item,
    /// For a folder, whether to merge it into one of the same name.
    replace: bool,
    /// It also tells one upload from another.
    sent: ArcRwSignal<f64>,
    failure: Option<Error>,
}

#[derive(Clone, Copy)]
pub struct Uploads {
    browser: FileBrowser,
    queue: RwSignal<Vec<Upload>, LocalStorage>,
    running: RwSignal<bool>,
}

impl Uploads {
    pub fn new(browser: FileBrowser) -> Self {
        let Uploading(running) = use_context().unwrap_or_default();
        router::guard_leaving(running.into());
        Self { browser, queue: RwSignal::new_local(Vec::new()), running }
    }

    pub fn buttons(self) -> AnyView {
        let input = NodeRef::<html::Input>::new();
        // A browser's chooser takes files or a folder, never both.
        let choose = move |folder| {
            Callback::new(move |()| {
                if let Some(input) = input.get_untracked() {
                    input.set_webkitdirectory(folder);
                    input.click();
                }
            })
        };
        view! {
            {self.browser.button("button", Icon::FOLDER, t!("Upload folder", "上传文件夹"), choose(true))}
            {self.browser.button("button primary", UPLOAD, t!("Upload", "上传"), choose(false))}
            <input type="file" multiple hidden node_ref=input on:change=move |event| self.add(chosen(&event).into_iter().collect()) />
        }
        .into_any()
    }

    /// Queues what was chosen or dropped, for the folder on show.
    pub fn add(self, sources: Array) {
        if let Verdict::Refused(reason) = &self.browser.rights.read_value().run {
            return toast::failure(reason.localize());
        }
        let (folder, listing) = (self.browser.folder.get_untracked(), self.browser.listing.get_untracked());
        let entries = listing.and_then(Result::ok).map(|listing| listing.entries).unwrap_or_default();
        // The container refuses a name that is taken too, but only once everything has been sent.
        let upload = move |item: Item| {
            let name = item.name();
            let taken = entries.iter().any(|entry| entry.name == name);
            let failure =
                taken.then(|| Error::new(ErrorKind::AlreadyExists, text!("This name is taken.", "该名称已存在。")));
            Upload { path: path::join(&folder, &name), item, replace: false, sent: ArcRwSignal::new(0.0), failure }
        };
        spawn_local(async move {
            match transfer::gather(sources).await {
                Ok(items) => {
                    if self.queue.try_update(|queue| queue.extend(items.into_iter().map(upload))).is_some() {
                        self.run();
                    }
                }
                Err(error) => toast::failure(error.message.localize()),
            }
        });
    }

    fn run(self) {
        if std::mem::replace(&mut *self.running.write(), true) {
            return;
        }
        let next =
            move || self.queue.try_with_untracked(|queue| queue.iter().find(|one| one.failure.is_none()).cloned())?;
        spawn_local(async move {
            while let Some(upload) = next() {
                let query =
                    self.browser.query(&upload.path).with("overwrite", if upload.replace { "atomically" } else { "" });
                let query = query.with("folder", if upload.item.folder() { "true" } else { "" });
                let sent = upload.sent.clone();
                let progress = move |bytes| {
                    sent.set(bytes);
                    self.queue.try_with_untracked(|queue| queue.iter().any(|one| one.sent == sent)) == Some(true)
                };
                let failure = transfer::upload(&query, &upload.item.body(), Box::new(progress)).await.err();
                self.replace(&upload, failure.is_some().then(|| Upload { failure, ..upload.clone() }));
                self.browser.refresh();
            }
            self.running.try_set(false);
        });
    }

    fn replace(self, old: &Upload, new: Option<Upload>) {
        self.queue.try_update(|queue| {
            if let Some(index) = queue.iter().position(|one| one.sent == old.sent) {
                queue.splice(index..=index, new);
            }
        });
    }

    pub fn list(self) -> AnyView {
        let rows = move || self.queue.get().into_iter().map(|upload| self.row(upload)).collect_view();
        view! { <ul class="uploads" aria-label=t!("Uploads", "上传任务")>{rows}</ul> }.into_any()
    }

    fn row(self, upload: Upload) -> AnyView {
        let (name, total, sent) =
            (path::visible(&upload.path), upload.item.body().size(), Signal::<f64>::from(upload.sent.clone()));
        let state = match upload.failure.clone() {
            None => view! {
                <progress aria-label=name.clone() max=total value=move || sent.get()></progress>
                <span class="muted">{move || format!("{} / {}", size(sent.get() as u64), size(total as u64))}</span>
            }
            .into_any(),
            Some(Error { kind, message, .. }) => {
                let (taken, failed) = (kind == ErrorKind::AlreadyExists, upload.clone());
                let words = match (taken && !upload.replace, upload.item.folder()) {
                    (true, true) => t!("Merge", "合并"),
                    (true, false) => t!("Replace", "替换"),
                    (false, _) => t!("Retry", "重试"),
                };
                let again = move |_| {
                    self.replace(
                        &failed,
                        Some(Upload { replace: failed.replace || taken, failure: None, ..failed.clone() }),
                    );
                    self.run();
                };
                view! {
                    <span class="error-text spacer" role="alert">{message.localize()}</span>
                    <button class="button small" on:click=again>{words}</button>
                }
                .into_any()
            }
        };
        view! {
            <li class="stream-bar">
                {icon(UPLOAD)}<span class="mono">{name}</span>{state}
                <button class="icon-button" aria-label=t!("Cancel this upload", "取消此上传") on:click=move |_| self.replace(&upload, None)>{icon(Icon::CLOSE)}</button>
            </li>
        }
        .into_any()
    }
}
