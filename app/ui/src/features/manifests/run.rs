//! Writing an import's documents, and the result of each.

use std::sync::Arc;

use kubridge_model::features::manifests::{Effect as Outcome, Step};
use kubridge_model::kinds::operations::OperationRequest;
use kubridge_model::operations::{Item, ItemState};
use leptos::prelude::*;

use super::import::Import;
use crate::operations::Launch;
use crate::runtime::router;
use crate::widgets::toast;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Preview,
    Writing,
    Done,
}

#[derive(Clone)]
pub struct Row {
    pub step: Step,
    pub result: RwSignal<Option<Item>>,
    /// Whether the user lets this document take fields from other managers.
    pub forced: RwSignal<bool>,
}

impl Row {
    pub fn conflicts(&self) -> bool {
        !self.step.write.takeovers.is_empty()
    }

    pub fn lacks_consent(&self) -> bool {
        self.conflicts() && !self.forced.get()
    }

    pub fn is_written(&self) -> bool {
        self.step.effect.writes() && !self.lacks_consent()
    }
}

#[derive(Clone, Copy)]
pub struct ImportRun {
    pub import: Import,
    pub rows: StoredValue<Vec<Row>>,
    pub selected: RwSignal<usize>,
    pub launch: Launch,
}

impl ImportRun {
    pub fn count(self, test: fn(&Row) -> bool) -> usize {
        self.rows.with_value(|rows| rows.iter().filter(|row| test(row)).count())
    }

    pub fn stage(self) -> Stage {
        match self.launch.detail() {
            Some(detail) if !detail.operation.is_running() => Stage::Done,
            _ if self.launch.is_pressed() => Stage::Writing,
            _ => Stage::Preview,
        }
    }

    /// The rows that the operation's items stand for, with their places.
    fn sent(self) -> Vec<(usize, Row)> {
        self.rows.get_value().into_iter().enumerate().filter(|(_, row)| untrack(|| row.is_written())).collect()
    }

    pub fn write(self) {
        self.launch.start(OperationRequest::Import(self.sent().into_iter().map(|(_, row)| row.step.write).collect()));
    }

    /// Hands each item's result to its row.
    pub fn follow(self) {
        let results = Memo::new(move |_| {
            let sent = self.launch.is_started().then(|| self.sent());
            Arc::new(sent.into_iter().flatten().map(|(index, row)| (index, row.result)).collect::<Vec<_>>())
        });
        // From the press on: the dialog can be closed before the server says that it has started.
        let is_sent = Memo::new(move |_| self.launch.may_have_started());
        Effect::new(move |was_sent: Option<bool>| {
            let (is_sent, mut generated) = (is_sent.get(), self.import.generated.write_value());
            for (_, row) in self.sent() {
                if is_sent {
                    generated.note(&row.step);
                } else if was_sent == Some(true) {
                    generated.note_result(&row.step, ItemState::NotSent);
                }
            }
            is_sent
        });
        Effect::new(move |has_ended: Option<Option<()>>| {
            let (detail, results) = (self.launch.detail()?, results.get());
            for item in &detail.items {
                let (_, result) = results.get(item.position)?;
                if result.with_untracked(|known| known.as_ref() != Some(item)) {
                    result.set(Some(item.clone()));
                }
            }
            let failed =
                detail.items.iter().find(|item| item.state != ItemState::Done).map(|item| results[item.position].0);
            (!detail.operation.is_running())
                .then(|| has_ended.flatten().or_else(|| untrack(|| self.end(failed))))
                .map(drop)
        });
    }

    fn end(self, failed: Option<usize>) -> Option<()> {
        for (_, row) in self.sent() {
            row.result
                .get()
                .into_iter()
                .for_each(|item| self.import.generated.write_value().note_result(&row.step, item.state));
        }
        if let Some(index) = failed {
            self.selected.set(index);
            return None;
        }
        if self.count(|row| row.step.effect == Outcome::Refused || row.lacks_consent()) == 0 {
            self.import.kept.set(self.import.planned.get_value());
            self.import.generated.set_value(Default::default());
        }
        let [row] = &self.rows.get_value()[..] else { return None };
        // A warning must not vanish with the dialog.
        let item = row.result.get().filter(|item| item.note.is_none())?;
        let name = item.target.object.qualified_name();
        toast::success(t!("Saved {name}.", "已保存 {name}。"));
        router::go(&router::detail_href(&item.target.object));
        Some(())
    }
}
