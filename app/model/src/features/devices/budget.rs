//! What one answer about devices may cost: all its selectors, and the search for a node that fits.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use crate::base::pool;

/// A step is about one turn of a loop or one call in CEL.
const BASE_STEPS: usize = 1_000_000;
const STEPS_PER_DEVICE: usize = 1000;
/// Devices that are only looked up or copied.
pub const ITEMS_PER_STEP: usize = 8;
/// For steps that are far slower than the usual, such as compiling a regular expression.
const BASE_TIME: Duration = Duration::from_secs(10);
const TIME_PER_DEVICE: Duration = Duration::from_millis(1);

/// Clones spend from the same count.
#[derive(Clone)]
pub struct Budget {
    spent: Arc<AtomicUsize>,
    steps: usize,
    deadline: Instant,
    cancellation: CancellationToken,
}

impl Budget {
    /// It also ends when the current job of the pool is cancelled.
    pub fn new(steps: usize, time: Duration) -> Self {
        Self { spent: Arc::default(), steps, deadline: Instant::now() + time, cancellation: pool::cancellation() }
    }

    pub fn for_devices(count: usize) -> Self {
        Self::new(BASE_STEPS + STEPS_PER_DEVICE * count, BASE_TIME + TIME_PER_DEVICE * count as u32)
    }

    /// Half of what is left, so that one costly selector leaves room for the others.
    pub fn half(&self) -> Self {
        let (spent, now) = (self.spent(), Instant::now());
        Self {
            steps: spent + self.steps.saturating_sub(spent) / 2,
            deadline: now + self.deadline.saturating_duration_since(now) / 2,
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
        self.spent() > self.steps || self.cancellation.is_cancelled() || Instant::now() >= self.deadline
    }

    pub fn spent(&self) -> usize {
        self.spent.load(Ordering::Relaxed)
    }
}
