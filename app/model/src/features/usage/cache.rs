//! The readings that a page holds, and which of them to ask for next.

use super::Usage;
use crate::base::resource::Target;

/// A metrics server measures once or a few times a minute.
const LIFETIME_MS: f64 = 30_000.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UsageCache {
    entries: Vec<CachedUsage>,
    available: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct CachedUsage {
    target: Target,
    reading: Usage,
    /// In milliseconds.
    at: f64,
}

impl CachedUsage {
    /// A clock that was set back ages it too.
    fn is_fresh(&self, now: f64) -> bool {
        (now - self.at).abs() < LIFETIME_MS
    }

    fn is_about(&self, target: &Target) -> bool {
        self.target.uid == target.uid && self.target.object == target.object
    }
}

impl UsageCache {
    /// Whether there is anything to show. A failure does not change that, so no column comes and goes with it.
    pub fn available(&self) -> bool {
        self.available
    }

    pub fn reading(&self, target: &Target) -> Option<&Usage> {
        self.entries.iter().find(|entry| entry.is_about(target)).map(|entry| &entry.reading)
    }

    /// Those of `wanted` that have no fresh reading. A cluster that had no answer is left alone meanwhile, however
    /// fast its rows change.
    pub fn due(&self, wanted: &[Target], now: f64) -> Vec<Target> {
        let settles = |entry: &CachedUsage, target: &Target| {
            let silent = matches!(entry.reading, Usage::NotServed | Usage::Failed);
            entry.is_fresh(now)
                && if silent { entry.target.object.cluster == target.object.cluster } else { entry.is_about(target) }
        };
        wanted.iter().filter(|target| !self.entries.iter().any(|entry| settles(entry, target))).cloned().collect()
    }

    /// An object that `readings` do not reach has failed. Old readings go, so none is shown as current.
    pub fn note(&mut self, asked: Vec<Target>, readings: Vec<Usage>, now: f64) {
        self.entries.retain(|entry| entry.is_fresh(now) && !asked.iter().any(|target| entry.is_about(target)));
        let mut readings = readings.into_iter();
        let entry = |target| CachedUsage { target, reading: readings.next().unwrap_or(Usage::Failed), at: now };
        self.entries.extend(asked.into_iter().map(entry));
        self.available = self.entries.iter().any(|entry| match entry.reading {
            Usage::Used(_) | Usage::Unmeasured => true,
            Usage::Failed => self.available,
            Usage::Forbidden | Usage::NotServed => false,
        });
    }
}
