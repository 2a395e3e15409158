//! A question to the server whose answer only matters until the next one, or until its page is left.

use futures::FutureExt;
use futures::future::{AbortHandle, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Dropping a call aborts its request, and the server then stops working on it. Never use it for a write.
#[derive(Clone, Copy)]
pub struct LatestTask(StoredValue<Option<AbortOnDrop>>);

struct AbortOnDrop(AbortHandle);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

impl Default for LatestTask {
    fn default() -> Self {
        Self(StoredValue::new(None))
    }
}

impl LatestTask {
    /// Ends the task before it.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        let (task, handle) = abortable(task);
        self.0.try_set_value(Some(AbortOnDrop(handle)));
        spawn_local(task.map(drop));
    }
}
