//! The text that is being imported, with its checks and its plan.

use kubridge_api::manifests::{check_manifests, plan_import};
use kubridge_model::base::error::Error;
use kubridge_model::base::finding::Finding;
use kubridge_model::base::text_limit::{MAX_TEXT_BYTES, too_large};
use kubridge_model::features::manifests::{Conversion, Effect as Outcome, Generated, ImportRequest, Step};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::File;

use super::files;
use crate::widgets::{LatestTask, toast};

#[derive(Clone, Copy)]
pub struct Import {
    pub cluster: Signal<String>,
    pub namespace: Signal<String>,
    pub text: RwSignal<String>,
    /// The last text that exists elsewhere too: in a file, or in the cluster.
    pub kept: RwSignal<String>,
    /// The text that was last sent, so that a pause after "Save" does not wipe the cluster's findings.
    sent: StoredValue<String>,
    /// The text that the last plan was made from.
    pub planned: StoredValue<String>,
    pub generated: StoredValue<Generated>,
    pub findings: RwSignal<Vec<Finding>>,
    pub error: RwSignal<Option<Error>>,
    pub planning: RwSignal<bool>,
    check_task: LatestTask,
    plan_task: LatestTask,
    pub steps: RwSignal<Option<Vec<Step>>>,
    pub conversion: RwSignal<Option<Conversion>>,
}

impl Import {
    pub fn new(cluster: Signal<String>, namespace: Signal<String>) -> Self {
        Self {
            cluster,
            namespace,
            text: RwSignal::default(),
            kept: RwSignal::default(),
            sent: StoredValue::default(),
            planned: StoredValue::default(),
            generated: StoredValue::default(),
            findings: RwSignal::default(),
            error: RwSignal::default(),
            planning: RwSignal::default(),
            check_task: LatestTask::default(),
            plan_task: LatestTask::default(),
            steps: RwSignal::default(),
            conversion: RwSignal::default(),
        }
    }

    pub fn is_unsaved(self) -> bool {
        self.text.with(|text| !text.trim().is_empty() && self.kept.with(|kept| kept != text))
    }

    /// The text to send, unless it is past the limit.
    fn outgoing(self) -> Option<String> {
        let text = self.text.get_untracked();
        self.sent.set_value(text.clone());
        let fits = text.len() <= MAX_TEXT_BYTES;
        self.error.set((!fits).then(|| Error::invalid(too_large())));
        fits.then_some(text)
    }

    pub fn check(self) {
        if self.sent.with_value(|sent| self.text.with_untracked(|text| text == sent)) {
            return;
        }
        let Some(text) = self.outgoing().filter(|text| !text.trim().is_empty()) else {
            return self.findings.set(Vec::new());
        };
        self.check_task.spawn(async move {
            let answer = check_manifests(text.clone()).await;
            if self.text.try_with_untracked(|now| *now == text) == Some(true)
                && self.steps.with_untracked(Option::is_none)
            {
                self.findings.set(answer.unwrap_or_default());
            }
        });
    }

    pub fn plan(self, reveal: bool) {
        let Some(text) = self.outgoing().filter(|_| !self.planning.get_untracked()) else { return };
        let (cluster, namespace) = (self.cluster.get_untracked(), self.namespace.get_untracked());
        self.planning.set(true);
        self.plan_task.spawn(async move {
            let answer = plan_import(ImportRequest { cluster, namespace, text: text.clone(), reveal }).await;
            // Nothing can be typed meanwhile, but a file can take the text's place.
            if self.planning.try_set(false).is_some() || self.text.with_untracked(|now| *now != text) {
                return;
            }
            self.planned.set_value(text);
            let mut plan = match answer {
                Ok(plan) => plan,
                Err(error) => return self.error.set(Some(error.into())),
            };
            let was_sent = self.generated.read_value().leave_out(&mut plan.steps);
            plan.findings.extend(plan.steps.iter().flat_map(|step| step.findings.clone()));
            self.findings.set(plan.findings);
            if plan.conversion.is_some() {
                self.conversion.set(plan.conversion);
            } else if plan.steps.iter().any(|step| step.effect.writes()) {
                self.steps.set(Some(plan.steps));
            } else if was_sent {
                self.generated.set_value(Generated::default());
                self.error.set(Some(Error::invalid(kubridge_model::text!(
                    "The documents with generateName were sent already, and Operations has the results of those that arrived. Save again to send them once more.",
                    "带有 generateName 的文档已经发送过，已送达的结果见“操作记录”。再次保存将重新发送它们。"
                ))));
            } else if !plan.steps.is_empty() && plan.steps.iter().all(|step| step.effect == Outcome::Unchanged) {
                self.kept.set(self.planned.get_value());
                toast::success(t!("No changes", "没有改动"));
            }
        });
    }

    pub fn take(self, files: Vec<File>) {
        let question = t!("Replace the text in the editor with the file?", "用文件替换编辑器中的文本？");
        if files.is_empty() || (untrack(|| self.is_unsaved()) && window().confirm_with_message(&question) == Ok(false))
        {
            return;
        }
        self.planning.set(true);
        spawn_local(async move {
            match files::read(&files).await {
                Ok(text) => {
                    self.error.try_set(None);
                    self.kept.try_set(text.clone());
                    self.text.try_set(text);
                }
                Err(message) => _ = self.error.try_set(Some(Error::invalid(message))),
            }
            self.planning.try_set(false);
        });
    }
}
