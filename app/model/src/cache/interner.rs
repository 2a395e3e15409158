//! Values that many rows repeat, each held once.

use std::any::{Any, TypeId};
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use arcstr::ArcStr;

#[derive(Default)]
pub struct Interner {
    words: HashSet<ArcStr>,
    /// By the hash of their type and value. Of two values with one hash, the later is held.
    values: HashMap<u64, Arc<dyn Any + Send + Sync>>,
}

impl Interner {
    pub fn word(&mut self, word: &str) -> ArcStr {
        self.words.get(word).cloned().unwrap_or_else(|| {
            let word: ArcStr = word.into();
            self.words.insert(word.clone());
            word
        })
    }

    /// For a word that is unique more often than not, and so is not worth a place of its own.
    pub fn word_if_held(&self, word: &str) -> ArcStr {
        self.words.get(word).cloned().unwrap_or_else(|| word.into())
    }

    pub fn pairs<'a>(&mut self, pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Labels {
        let (keys, values): (Vec<_>, Vec<_>) = pairs.map(|(key, value)| (self.word(key), self.word(value))).unzip();
        Labels { keys: self.value(keys), values: values.into() }
    }

    pub fn value<T: Any + Send + Sync + Hash + Eq>(&mut self, value: T) -> Arc<T> {
        let hash = self.values.hasher().hash_one((TypeId::of::<T>(), &value));
        let held = self.values.get(&hash).and_then(|held| held.clone().downcast::<T>().ok());
        held.filter(|held| **held == value).unwrap_or_else(|| {
            let value = Arc::new(value);
            self.values.insert(hash, value.clone());
            value
        })
    }

    /// For lists that differ in only a few of their items.
    pub fn values<T: Any + Send + Sync + Hash + Eq>(&mut self, values: impl IntoIterator<Item = T>) -> Box<[Arc<T>]> {
        values.into_iter().map(|value| self.value(value)).collect()
    }

    /// What only an unused value holds may stay until the next call.
    pub fn drop_unused(&mut self) {
        self.values.retain(|_, value| Arc::strong_count(value) > 1);
        self.words.retain(|word| ArcStr::strong_count(word) > Some(1));
    }
}

/// Labels, or a flat selector such as a Service's, by key. The objects of one chart have the same keys.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels {
    keys: Arc<Vec<ArcStr>>,
    values: Box<[ArcStr]>,
}

impl Labels {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.keys.iter().zip(&self.values).map(|(key, value)| (&**key, &**value))
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find(|(found, _)| *found == key).map(|(_, value)| value)
    }

    /// Whether all of these pairs are among `labels`.
    pub fn selects(&self, labels: &Self) -> bool {
        self.iter().all(|(key, value)| labels.get(key) == Some(value))
    }
}

impl std::fmt::Display for Labels {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(","))
    }
}

#[test]
fn empty_lists_of_different_types_are_each_held_once() {
    let mut interner = Interner::default();
    let first = interner.value(Vec::<u8>::new());
    interner.value(Vec::<String>::new());
    assert!(Arc::ptr_eq(&first, &interner.value(Vec::new())));
}
