//! A YAML value that remembers its place in the text.

use std::sync::Arc;

use serde_json::Value;

use crate::base::finding::TextPosition;

/// An alias shares its anchor's node, so a tree is never larger than its text.
#[derive(Debug)]
pub struct Node {
    pub place: TextPosition,
    /// The levels of nesting inside it.
    pub height: usize,
    pub content: Content,
}

/// A key, its place and its value.
pub type MapEntry = (String, (TextPosition, Arc<Node>));

#[derive(Debug)]
pub enum Content {
    Scalar(Value),
    List(Vec<Arc<Node>>),
    /// Sorted by key. A `BTreeMap` would take ten times the memory for the small maps that manifests are made of.
    Map(Box<[MapEntry]>),
}

impl Node {
    pub fn new(place: TextPosition, content: Content) -> Self {
        let height = match &content {
            Content::Scalar(_) => None,
            Content::List(items) => items.iter().map(|item| item.height + 1).max(),
            Content::Map(entries) => entries.iter().map(|(_, (_, value))| value.height + 1).max(),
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

    pub fn is_null(&self) -> bool {
        matches!(self.content, Content::Scalar(Value::Null))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Content::Scalar(value) = &self.content { value.as_str() } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|(_, value)| &**value)
    }

    fn entry(&self, key: &str) -> Option<&(TextPosition, Arc<Node>)> {
        let Content::Map(entries) = &self.content else { return None };
        Some(&entries[entries.binary_search_by(|(found, _)| found.as_str().cmp(key)).ok()?].1)
    }

    /// The place of the longest start of `path` that exists. It takes each of the API server's spellings:
    /// `env[0].name`, `labels[a.b/c]`, `labels.a.b/c` and `.containers[name="web"].image`.
    pub fn find(&self, path: &str) -> Option<TextPosition> {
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
            (Content::Map(_), Some((key, rest))) => self.entry(key).map(|(place, value)| (*place, value, rest))?,
            // A key may hold dots itself. Of keys that start alike, the longest sorts last.
            (Content::Map(entries), None) => entries.iter().rev().find_map(|(key, (place, value))| {
                let rest =
                    path.strip_prefix(key.as_str()).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))?;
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
            let found = &self.get(key)?.content;
            Some(
                matches!(found, Content::Scalar(value) if wanted.parse::<Value>().is_ok_and(|wanted| wanted == *value)),
            )
        });
        verdicts.reduce(|all, one| all && one).unwrap_or(false)
    }
}
