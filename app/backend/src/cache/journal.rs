//! A store's latest changes, from which a viewer learns cheaply that its page has stayed the same.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::CachedRow;

/// Several seconds of a busy cluster. A viewer who is further behind looks at all rows again.
const KEPT: usize = 2048;

pub enum Edit {
    Added(Arc<CachedRow>),
    Removed(Arc<CachedRow>),
}

/// A point in one journal.
#[derive(Clone, Copy)]
pub struct JournalPosition {
    journal: u64,
    edits: usize,
}

pub struct Journal {
    end: JournalPosition,
    latest: VecDeque<Edit>,
}

impl Default for Journal {
    fn default() -> Self {
        static JOURNALS: AtomicU64 = AtomicU64::new(0);
        Self {
            end: JournalPosition { journal: JOURNALS.fetch_add(1, Ordering::Relaxed), edits: 0 },
            latest: VecDeque::new(),
        }
    }
}

impl Journal {
    pub fn end(&self) -> JournalPosition {
        self.end
    }

    pub fn note(&mut self, edit: Edit) {
        if self.latest.len() == KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back(edit);
        self.end.edits = self.end.edits.wrapping_add(1);
    }

    /// `None` if they are no longer all known.
    pub fn since(&self, mark: JournalPosition) -> Option<impl Iterator<Item = &Edit>> {
        let first = self.latest.len().checked_sub(self.end.edits.wrapping_sub(mark.edits))?;
        (mark.journal == self.end.journal).then(|| self.latest.range(first..))
    }
}
