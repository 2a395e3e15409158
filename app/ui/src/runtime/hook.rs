//! How an engine calls a feature that it may not name: it declares a [`Plug`], and `app` fills it.

use std::sync::OnceLock;

pub struct Plug<T>(OnceLock<T>);

impl<T: Copy> Plug<T> {
    pub const fn empty() -> Self {
        Self(OnceLock::new())
    }

    /// The first value stays.
    pub fn fill(&self, value: T) {
        _ = self.0.set(value);
    }

    pub fn get(&self) -> T {
        *self.0.get().expect("`app` fills a plug before its first use")
    }
}
