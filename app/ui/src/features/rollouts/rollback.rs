//! Going back to a revision. The server drafts the change, and it is then reviewed like any other edit.

use kubridge_model::actions::ActionSpec;
use kubridge_model::base::resource::Target;
use kubridge_model::features::rollouts::actions::roll_back::RollBack;
use kubridge_model::features::rollouts::panel::RevisionSummary;
use kubridge_model::review::Change;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::review::ReviewDialog;
use crate::runtime::language::Localize;
use crate::widgets::{GuardedButton, icon, kubectl_fold, toast};

#[derive(Clone, Copy)]
pub struct Rollback {
    target: StoredValue<Target>,
    change: RwSignal<Option<Change>>,
    /// The revision that the change goes back to.
    number: RwSignal<i64>,
}

impl Rollback {
    pub fn new(target: &Target) -> Self {
        Self { target: StoredValue::new(target.clone()), change: RwSignal::new(None), number: RwSignal::new(0) }
    }

    /// Mount it once, beside the buttons.
    pub fn dialog(self) -> AnyView {
        let saved = Callback::new(|_| toast::success(t!("Rolled back.", "已回滚。")));
        let command = Signal::derive(move || Some(RollBack(self.number.get()).kubectl(&self.target.read_value())));
        let below = move || {
            kubectl_fold(
                t!("Show as kubectl, without edits made here", "显示为 kubectl 命令（不含此处的修改）"),
                command,
            )
        };
        let title = Signal::derive(move || {
            let number = self.number.get();
            t!("Compare YAML: roll back to revision {number}", "对比 YAML：回滚到版本 {number}")
        });
        view! { <ReviewDialog change=self.change on_saved=saved below=below title=title /> }.into_any()
    }

    pub fn open(self, entry: &RevisionSummary) {
        let (planned, number) =
            (kubridge_api::rollouts::plan_rollback(self.target.get_value(), entry.name.clone()), entry.number);
        spawn_local(async move {
            match planned.await {
                Ok(change) => drop((self.number.try_set(number), self.change.try_set(Some(change)))),
                Err(error) => toast::failure(error.0.message.localize()),
            }
        });
    }

    /// In a table's row the revision's number goes without saying, and is `spelt_out` only for screen readers.
    pub fn button(self, entry: &RevisionSummary, class: &'static str, spelt_out: bool) -> AnyView {
        let (needs, number, entry) = (RollBack::rights(&self.target.read_value().object), entry.number, entry.clone());
        let press = Callback::new(move |()| self.open(&entry));
        let label = t!("Roll back to revision {number}", "回滚到版本 {number}");
        let words = if spelt_out { label.clone() } else { RollBack::LABEL.localize() };
        view! { <GuardedButton needs=needs on_press=press class=class label=Some(label)>{icon(RollBack::ICON)}{words}</GuardedButton> }.into_any()
    }
}
