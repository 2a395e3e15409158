//! How much work one answer about devices may take: its selectors, and the search for a node that fits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// A step is about one turn of a loop or one call in CEL.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_DEVICE: usize = 1000;
/// Devices that are only looked up or copied.
pub const ITEMS_PER_STEP: usize = 8;

/// It gives [`Duration::MAX`] once nobody waits for the answer. The time itself counts for nothing here, so a busy
/// machine gives the same answers as an idle one.
pub type Stopwatch = Arc<dyn Fn() -> Duration + Send + Sync>;

/// Clones spend from the same count.
#[derive(Clone)]
pub struct Budget {
    spent: Arc<AtomicUsize>,
    steps: usize,
    stopwatch: Stopwatch,
}

impl Budget {
    pub fn new(steps: usize, stopwatch: Stopwatch) -> Self {
        Self { spent: Arc::default(), steps, stopwatch }
    }

    pub fn for_devices(count: usize, stopwatch: Stopwatch) -> Self {
        Self::new(BASE_STEPS + STEPS_PER_DEVICE * count, stopwatch)
    }

    /// Half of what is left, so that one costly piece of work leaves room for the others.
    pub fn half(&self) -> Self {
        Self { steps: self.spent() + self.left() / 2, ..self.clone() }
    }

    /// Whether the work may go on.
    #[must_use]
    pub fn spend(&self, steps: usize) -> bool {
        self.spent.fetch_add(steps, Ordering::Relaxed);
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent() > self.steps || self.is_cancelled()
    }

    pub fn is_cancelled(&self) -> bool {
        (self.stopwatch)() == Duration::MAX
    }

    pub fn spent(&self) -> usize {
        self.spent.load(Ordering::Relaxed)
    }

    pub fn left(&self) -> usize {
        self.steps.saturating_sub(self.spent())
    }
}

#[cfg(test)]
impl Budget {
    pub(super) fn of_steps(steps: usize) -> Self {
        Self::new(steps, Arc::new(|| Duration::ZERO))
    }
}
