//! What one answer about devices may cost: all its selectors, and the search for a node that fits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// A step is about one turn of a loop or one call in CEL.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_DEVICE: usize = 1000;
/// Devices that are only looked up or copied.
pub const ITEMS_PER_STEP: usize = 8;
/// For steps that are far slower than the usual, such as compiling a regular expression.
const BASE_TIME: Duration = Duration::from_secs(10);
const TIME_PER_DEVICE: Duration = Duration::from_millis(1);

/// The time since some fixed moment, or [`Duration::MAX`] once nobody waits for the answer.
pub type Stopwatch = Arc<dyn Fn() -> Duration + Send + Sync>;

/// Clones spend from the same count.
#[derive(Clone)]
pub struct Budget {
    spent: Arc<AtomicUsize>,
    steps: usize,
    deadline: Duration,
    stopwatch: Stopwatch,
}

impl Budget {
    pub fn new(steps: usize, time: Duration, stopwatch: Stopwatch) -> Self {
        Self { spent: Arc::default(), steps, deadline: stopwatch().saturating_add(time), stopwatch }
    }

    pub fn for_devices(count: usize, stopwatch: Stopwatch) -> Self {
        Self::new(BASE_STEPS + STEPS_PER_DEVICE * count, BASE_TIME + TIME_PER_DEVICE * count as u32, stopwatch)
    }

    /// Half of what is left, so that one costly selector leaves room for the others.
    pub fn half(&self) -> Self {
        let (spent, now) = (self.spent(), (self.stopwatch)());
        Self {
            steps: spent + self.steps.saturating_sub(spent) / 2,
            deadline: now + self.deadline.saturating_sub(now) / 2,
            ..self.clone()
        }
    }

    /// Whether the work may go on.
    #[must_use]
    pub fn spend(&self, steps: usize) -> bool {
        self.spent.fetch_add(steps, Ordering::Relaxed);
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.spent() > self.steps || (self.stopwatch)() >= self.deadline
    }

    pub fn spent(&self) -> usize {
        self.spent.load(Ordering::Relaxed)
    }
}

#[cfg(test)]
impl Budget {
    /// No time passes for it.
    pub(super) fn of_steps(steps: usize) -> Self {
        Self::new(steps, Duration::from_secs(1), Arc::new(|| Duration::ZERO))
    }
}
