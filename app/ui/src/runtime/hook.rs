//! How an engine calls a feature that it may not name: it declares a [`Hook`], and `app` fills it.

use std::sync::OnceLock;

pub struct Hook<T>(OnceLock<T>);

impl<T: Copy> Hook<T> {
    pub const fn empty() -> Self {
        Self(OnceLock::new())
    }

    /// The first value stays.
    pub fn fill(&self, value: T) {
        _ = self.0.set(value);
    }

    pub fn get(&self) -> T {
        *self.0.get().expect("`app` fills a hook before its first use")
    }
}
