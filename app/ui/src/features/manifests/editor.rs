//! An object's YAML, to read and, where the user may, to edit.

use kubridge_api::manifests::{read_yaml, show_yaml, write_yaml};
use kubridge_model::base::error::Error;
use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verdict;
use kubridge_model::review::{Change, ObjectYaml};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use crate::review::{ReviewDialog, reveal_button, target};
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::editor::{CodeEditor, after_typing};
use crate::widgets::{Dialog, ErrorNotice, Loading, dialog, toast};

#[derive(Clone, Copy)]
struct YamlEditor {
    object: StoredValue<ObjectRef>,
    shown: RwSignal<Option<ObjectYaml>>,
    /// What the text's changes are counted from. It moves on when a review merges.
    original: StoredValue<Option<Value>>,
    text: RwSignal<String>,
    /// The text that was last sent to be read, so that a pause after "Save" does not wipe the cluster's findings.
    read: StoredValue<String>,
    findings: RwSignal<Vec<Finding>>,
    error: RwSignal<Option<Error>>,
    unchanged: RwSignal<bool>,
    change: RwSignal<Option<Change>>,
    /// The review's latest edit, while it is being turned into text.
    adopting: RwSignal<Option<Change>>,
}

impl YamlEditor {
    fn load(self, reveal: bool) {
        let object = self.object.get_value();
        spawn_local(async move {
            match show_yaml(object, reveal).await {
                Ok(shown) => {
                    self.original.try_set_value(shown.object.clone());
                    self.text.try_set(shown.text.clone());
                    self.shown.try_set(Some(shown));
                }
                Err(error) => _ = self.error.try_set(Some(error.into())),
            }
        });
    }

    fn may_edit(self) -> bool {
        self.shown.with(|shown| matches!(shown, Some(ObjectYaml { object: Some(_), may_edit: Verdict::Allowed, .. })))
    }

    /// The review works on a copy and hands that back, so whatever was typed meanwhile would be lost.
    fn takes_typing(self) -> bool {
        self.may_edit() && self.change.with(Option::is_none) && self.adopting.with(Option::is_none)
    }

    fn is_edited(self) -> bool {
        self.shown.with(|shown| shown.as_ref().is_some_and(|shown| self.text.with(|text| *text != shown.text)))
    }

    /// Marks the reader's objections, or else `findings`, and then saves if asked to.
    fn mark(self, findings: Vec<Finding>, save: bool) {
        let text = self.text.get_untracked();
        self.read.set_value(text.clone());
        spawn_local(async move {
            let answer = read_yaml(text.clone(), findings).await;
            if self.text.try_with_untracked(|now| *now == text) != Some(true) {
                return;
            }
            self.error.set(answer.as_ref().err().map(|error| error.0.clone()));
            let Ok(reading) = answer else { return };
            self.findings.set(reading.findings);
            if let Some(draft) = reading.value.filter(|_| save) {
                self.change.set(Some(Change {
                    object: self.object.get_value(),
                    original: self.original.get_value(),
                    draft,
                    pinned: Vec::new(),
                }));
            }
        });
    }

    /// The original and the text move together, or the difference between them would count as the user's.
    fn adopt(self, change: Change) {
        self.adopting.set(Some(change.clone()));
        spawn_local(async move {
            let written = write_yaml(change.draft.clone()).await;
            if self.adopting.try_with_untracked(|latest| latest.as_ref() == Some(&change)) != Some(true) {
                return;
            }
            self.error.set(written.as_ref().err().map(|error| error.0.clone()));
            // JSON is YAML too, so the edit is kept even when the server does not answer.
            self.text.set(written.unwrap_or_else(|_| format!("{:#}", change.draft)));
            self.original.set_value(change.original);
            self.adopting.set(None);
        });
    }

    fn state(self) -> String {
        match self.shown.with(|shown| shown.as_ref().map(|shown| (shown.may_edit.clone(), shown.object.is_some()))) {
            Some((Verdict::Refused(reason), _)) => reason.localize(),
            Some((_, false)) => t!("Reveal the values to edit.", "显示密文后才能编辑。"),
            _ if self.unchanged.get() => t!("No changes", "没有改动"),
            _ => String::new(),
        }
    }
}

pub fn open_editor(object: ObjectRef) {
    dialog::open(move |close| content(object.clone(), close));
}

fn content(object: ObjectRef, close: Callback<()>) -> AnyView {
    let (name, clusters) = (object.qualified_name(), vec![object.cluster.clone()]);
    let (title, target) = (t!("YAML of {name}", "{name} 的 YAML"), target(&object.cluster, &object.resource));
    let yaml = YamlEditor {
        object: StoredValue::new(object),
        shown: RwSignal::default(),
        original: StoredValue::default(),
        text: RwSignal::default(),
        read: StoredValue::default(),
        findings: RwSignal::default(),
        error: RwSignal::default(),
        unchanged: RwSignal::default(),
        change: RwSignal::default(),
        adopting: RwSignal::default(),
    };
    yaml.load(false);
    router::guard_leaving(Signal::derive(move || yaml.is_edited()));
    let check = move |()| {
        if untrack(|| yaml.may_edit()) && yaml.read.get_value() != yaml.text.get_untracked() {
            yaml.unchanged.set(false);
            yaml.mark(Vec::new(), false);
        }
    };
    after_typing(yaml.text, Callback::new(check));

    let save = Callback::new(move |()| {
        if untrack(|| yaml.takes_typing()) {
            yaml.unchanged.set(false);
            yaml.mark(Vec::new(), true);
        }
    });
    let leave = Callback::new(move |()| {
        let question = t!("Close and lose your unsaved changes?", "关闭并放弃未保存的修改？");
        if !untrack(|| yaml.is_edited()) || window().confirm_with_message(&question).unwrap_or(true) {
            close.run(());
        }
    });
    let saved = Callback::new(move |_| {
        toast::success(t!("Saved {name}.", "已保存 {name}。"));
        close.run(());
    });
    let show_findings = Callback::new(move |findings| {
        yaml.mark(findings, false);
        true
    });
    let cluster = Signal::stored(yaml.object.get_value().cluster);
    let loaded = Memo::new(move |_| yaml.shown.with(Option::is_some));
    let editor = move || match loaded.get() {
        true => {
            let read_only = Signal::derive(move || !yaml.takes_typing());
            view! { <CodeEditor text=yaml.text label="YAML" read_only=read_only markers=yaml.findings on_save=save cluster /> }
                .into_any()
        }
        false => yaml.error.with(Option::is_none).then(Loading).into_any(),
    };
    let hidden = move || yaml.shown.with(|shown| matches!(shown, Some(ObjectYaml { object: None, .. })));
    view! {
        <Dialog title=title class="full review" clusters=clusters on_close=leave>
            <div class="dialog-body">
                {target}
                {editor}
                {move || yaml.error.get().map(|error| view! { <ErrorNotice error=error /> })}
            </div>
            <footer>
                <span class="review-state" role="status">{move || yaml.state()}</span>
                {move || hidden().then(|| reveal_button(Callback::new(move |()| yaml.load(true))))}
                {dialog::close_button(leave)}
                <button type="button" class="button primary" disabled=move || !yaml.may_edit() on:click=move |_| save.run(())>
                    {t!("Save", "保存")}
                </button>
            </footer>
        </Dialog>
        <ReviewDialog
            change=yaml.change
            on_saved=saved
            on_edit=Callback::new(move |change| yaml.adopt(change))
            on_findings=show_findings
            on_unchanged=Callback::new(move |()| yaml.unchanged.set(true))
        />
    }
    .into_any()
}
