//! The interner that the stores of one cluster share. An application's names, labels and images recur in most of its kinds.

use std::sync::Arc;
use std::time::Duration;

use kubridge_model::cache::interner::Interner;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use tokio::time::Instant;

#[derive(Clone, Default)]
pub struct SharedInterner(Arc<Mutex<(Interner, Option<Instant>)>>);

impl SharedInterner {
    pub fn lock(&self) -> MappedMutexGuard<'_, Interner> {
        MutexGuard::map(self.0.lock(), |(interner, _)| interner)
    }

    /// Each store asks for it, and it is done at most once in `interval`.
    pub fn drop_unused(&self, interval: Duration) {
        let (interner, last) = &mut *self.0.lock();
        if last.is_none_or(|then| then.elapsed() >= interval) {
            interner.drop_unused();
            *last = Some(Instant::now());
        }
    }
}
