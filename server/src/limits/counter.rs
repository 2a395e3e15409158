//! Counting what is held open, by key.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use parking_lot::Mutex;

pub struct Counter<K>(Arc<Mutex<HashMap<K, usize>>>);

/// Counts until it is dropped.
pub struct Counted<K: Eq>(Arc<Mutex<HashMap<K, usize>>>, K);

impl<K> Default for Counter<K> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<K: Clone + Eq + Hash> Counter<K> {
    /// `None` if the key has reached `limit`.
    pub fn acquire(&self, key: K, limit: usize) -> Option<Counted<K>> {
        let mut counts = self.0.lock();
        let count = counts.entry(key.clone()).or_default();
        (*count < limit).then(|| {
            *count += 1;
            Counted(self.0.clone(), key)
        })
    }

    pub fn sum(&self, wanted: impl Fn(&K) -> bool) -> usize {
        self.0.lock().iter().filter(|(key, _)| wanted(key)).map(|(_, count)| count).sum()
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }
}

impl<K: Eq> Drop for Counted<K> {
    fn drop(&mut self) {
        self.0.lock().retain(|key, count| {
            *count -= usize::from(*key == self.1);
            *count > 0
        });
    }
}
