//! Writing an import's documents, and the result of each.

use kubridge_model::base::error::Error;
use kubridge_model::features::manifests::{Effect as Outcome, Step, Written};
use leptos::prelude::*;

use super::import::Import;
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
    pub result: RwSignal<Option<Result<Written, Error>>>,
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
    pub stage: RwSignal<Stage>,
    pub written: RwSignal<usize>,
}

impl ImportRun {
    pub fn count(self, test: fn(&Row) -> bool) -> usize {
        self.rows.with_value(|rows| rows.iter().filter(|row| test(row)).count())
    }

    /// One after the other, since a document may need those before it.
    pub async fn write(self) -> Option<()> {
        if self.stage.get_untracked() != Stage::Preview {
            return None;
        }
        self.stage.set(Stage::Writing);
        let rows = self.rows.get_value();
        let mut failed = None;
        for (index, row) in rows.iter().enumerate().filter(|(_, row)| untrack(|| row.is_written())) {
            let answer = kubridge_api::manifests::import(row.step.write.clone()).await.map_err(Error::from);
            self.written.try_update(|written| *written += usize::from(answer.is_ok()))?;
            failed = failed.or(answer.is_err().then_some(index));
            row.result.set(Some(answer));
        }
        self.stage.set(Stage::Done);
        if let Some(index) = failed {
            self.selected.set(index);
        } else if untrack(|| self.count(|row| row.step.effect == Outcome::Refused || row.lacks_consent())) == 0 {
            self.import.kept.set(self.import.planned.get_value());
        }
        if let [row] = &rows[..] {
            let Written { object, warnings } = row.result.get_untracked()?.ok()?;
            // A warning that the preview did not have must not vanish with the dialog.
            let was_seen = |message| row.step.findings.iter().any(|seen| seen.message == message);
            warnings.into_iter().all(|warning| was_seen(warning.message)).then_some(())?;
            let name = object.qualified_name();
            toast::success(t!("Saved {name}.", "已保存 {name}。"));
            router::go(&router::detail_href(&object));
        }
        Some(())
    }
}
