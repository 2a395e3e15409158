//! One text file, in the editor.

use kubridge_api::containers::read_text;
use kubridge_model::base::error::Error;
use kubridge_model::features::containers::files::document::Document;
use kubridge_model::features::containers::files::path;
use kubridge_model::features::containers::files::saving::SaveMethod;
use kubridge_model::kube::access::Verdict;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::browser::FileBrowser;
use crate::features::containers::transfer;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::editor::CodeEditor;
use crate::widgets::{ErrorNotice, Icon, Loading, Notice, Tone, icon, toast};

#[derive(Clone, Copy)]
struct Editing {
    browser: FileBrowser,
    file: StoredValue<String>,
    /// As the container has it.
    saved: RwSignal<Option<Document>>,
    text: RwSignal<String>,
    busy: RwSignal<bool>,
    failure: RwSignal<Option<Error>>,
}

pub fn editor(browser: FileBrowser, file: String) -> AnyView {
    let (saved, text, busy, failure) = Default::default();
    let editing = Editing { browser, file: StoredValue::new(file.clone()), saved, text, busy, failure };
    let read = read_text(browser.container.get_value(), file.clone());
    spawn_local(async move {
        match read.await {
            Ok(document) => drop((text.try_set(document.text.clone()), saved.try_set(Some(document)))),
            Err(error) => drop(failure.try_set(Some(error.into()))),
        }
    });
    router::guard_leaving(Signal::derive(move || editing.changed()));

    let ((folder, name), query) = (path::split(&file), browser.query(&file));
    let (opened, name) = (Memo::new(move |_| saved.read().is_some()), name.to_owned());
    let locked = Signal::derive(move || {
        let impossible = matches!(*saved.read(), None | Some(Document { saving: SaveMethod::Impossible(_), .. }));
        impossible || browser.rights.read_value().run != Verdict::Allowed
    });
    let save = Callback::new(move |()| {
        if !locked.get_untracked() {
            editing.save()
        }
    });
    let content = move || match opened.get() {
        true => {
            view! { <CodeEditor text=text label=name.clone() language=name.clone() read_only=locked on_save=save /> }
                .into_any()
        }
        false => failure.get().map_or_else(|| view! { <Loading /> }.into_any(), |error| browser.error(error)),
    };
    view! {
        <div class="stream-bar">
            <a class="button" href=browser.href("path", folder)>{icon(Icon::CHEVRON_LEFT)}{t!("Back to the folder", "返回文件夹")}</a>
            <span class="mono file-name">{path::visible(&file)}</span>
            <span class="badge warning" hidden=move || !editing.changed()>{t!("Unsaved", "未保存")}</span>
            <span class="spacer"></span>
            <button class="button" on:click=move |_| transfer::download("file", &query)>{icon(Icon::DOWNLOAD)}{t!("Download", "下载")}</button>
            <button class="button primary" disabled=locked aria-disabled=move || busy.get().then_some("true") on:click=move |_| save.run(())>
                {t!("Save", "保存")}
            </button>
        </div>
        <div class="stream-notices">{move || editing.notices()}</div>
        <div class="file-editor">{content}</div>
    }
    .into_any()
}

impl Editing {
    fn changed(self) -> bool {
        self.saved.read().as_ref().is_some_and(|saved| saved.text != *self.text.read())
    }

    fn notices(self) -> Option<AnyView> {
        let Document { saving, mixed_line_ends, .. } = self.saved.get()?;
        let caution = match (self.browser.rights.get_value().run, saving) {
            (Verdict::Refused(why), _) | (_, SaveMethod::Impossible(why)) => Some(why.localize()),
            (_, SaveMethod::InPlace(why)) => Some(
                why.localize()
                    + &t!(
                        " So it cannot be replaced in one step: saving writes over it once all the text has arrived, and a full disk could leave it incomplete.",
                        "因此无法一步替换：保存时会在内容全部到达后原地覆盖，磁盘已满时文件可能不完整。"
                    ),
            ),
            (_, SaveMethod::Atomic) => None,
        };
        let mixed = mixed_line_ends.then(|| {
            t!(
                "This file mixes kinds of line ends. Saving makes them all the same.",
                "该文件混用了不同的换行符，保存时会统一。"
            )
        });
        let cautions =
            caution.into_iter().chain(mixed).map(|words| view! { <Notice tone=Tone::Warning>{words}</Notice> });
        Some(
            (cautions.collect_view(), self.failure.get().map(|error| view! { <ErrorNotice error=error /> })).into_any(),
        )
    }

    fn save(self) {
        let Some(document) = self.saved.get_untracked().filter(|_| !self.busy.get_untracked()) else { return };
        if !untrack(|| self.changed()) {
            return toast::success(t!("No changes", "没有修改"));
        }
        let (file, text, container) =
            (self.file.get_value(), self.text.get_untracked(), self.browser.container.get_value());
        let overwrite = if document.saving == SaveMethod::Atomic { "atomically" } else { "in-place" };
        let query = self.browser.query(&file).with("overwrite", overwrite).with("version", &document.version);
        self.busy.set(true);
        self.failure.set(None);
        spawn_local(async move {
            let content = document.content(&text);
            let failure = transfer::upload(&query, &content.as_str().into(), Box::new(|_| true)).await.err();
            if failure.is_none() {
                // The new version counts only if it is of this text: someone else may have written since.
                let read =
                    read_text(container, file.clone()).await.ok().filter(|read| read.content(&read.text) == content);
                self.saved.try_set(Some(Document { text, ..read.unwrap_or(document) }));
                let file = path::visible(&file);
                toast::success(t!("Saved {file}", "已保存 {file}"));
            }
            self.failure.try_set(failure);
            self.busy.try_set(false);
        });
    }
}
