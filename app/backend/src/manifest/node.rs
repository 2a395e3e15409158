//! A YAML value that remembers its place in the text.

use std::collections::BTreeMap;
use std::sync::Arc;

use kubridge_model::review::Place;
use serde_json::Value;

/// An alias shares its anchor's node, so a tree is never larger than its text.
#[derive(Debug)]
pub struct Node {
    pub place: Place,
    /// The levels of nesting inside it.
    pub height: usize,
    pub content: Content,
}

/// Each value with the place of its key.
pub type Entries = BTreeMap<String, (Place, Arc<Node>)>;

#[derive(Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Arc<Node>>),
    Map(Entries),
}

impl Node {
    pub fn new(place: Place, content: Content) -> Self {
        let height = match &content {
            Content::Scalar(_) => None,
            Content::List(items) => items.iter().map(|item| item.height + 1).max(),
            Content::Map(entries) => entries.values().map(|(_, value)| value.height + 1).max(),
        };
        Self { place, height: height.unwrap_or_default(), content }
    }

    pub fn value(&self) -> Value {
        match &self.content {
            Content::Scalar(value) => value.clone(),
            Content::List(items) => items.iter().map(|item| item.value()).collect(),
            Content::Map(entries) => entries.iter().map(|(key, (_, value))| (key.clone(), value.value())).collect(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let Content::Map(entries) = &self.content else { return None };
        entries.get(key).map(|(_, value)| &**value)
    }

    /// The place of the longest start of `path` that exists. It takes each of the API server's spellings:
    /// `env[0].name`, `labels[a.b/c]`, `labels.a.b/c` and `.containers[name="web"].image`.
    pub fn find(&self, path: &str) -> Option<Place> {
        let path = path.strip_prefix('.').unwrap_or(path);
        let bracketed = path.strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (place, child, rest) = match (&self.content, bracketed) {
            (Content::List(items), Some((index, rest))) => {
                let item = match index.parse::<usize>() {
                    Ok(index) => items.get(index),
                    Err(_) => items.iter().find(|item| item.matches(index)),
                }?;
                (item.place, item, rest)
            }
            (Content::Map(entries), Some((key, rest))) => {
                entries.get(key).map(|(place, value)| (*place, value, rest))?
            }
            // A key may hold dots itself. Of keys that start alike, the longest sorts last.
            (Content::Map(entries), None) => entries.iter().rev().find_map(|(key, (place, value))| {
                let rest = path.strip_prefix(key).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))?;
                Some((*place, value, rest))
            })?,
            _ => return None,
        };
        child.find(rest).or(Some(place))
    }

    /// Against `containerPort=80,protocol="TCP"`, whose later keys may be defaults that the text leaves out.
    fn matches(&self, selector: &str) -> bool {
        let verdicts = selector.split(',').filter_map(|term| {
            let (key, wanted) = term.split_once('=')?;
            Some(serde_json::from_str::<Value>(wanted).ok() == Some(self.get(key)?.value()))
        });
        verdicts.reduce(|all, one| all && one).unwrap_or(false)
    }
}
