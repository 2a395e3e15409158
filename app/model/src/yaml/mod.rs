//! Manifests as text. What is read is the object that kubectl would send, and what is written kubectl reads back.

mod budget;
pub mod json;
mod node;
mod parse;
mod scalar;
mod syntax;
mod write;

use std::sync::Arc;

use serde_json::Value;

pub use self::budget::IsCancelled;
use self::node::{Content, Node};
pub use self::parse::Read;
use self::parse::Strictness;
pub use self::write::write;
use crate::base::finding::{Finding, TextPosition};
use crate::text;

/// Of one text, with each item of a list counted.
const MAX_DOCUMENTS: usize = 2000;
/// A group, a slash and a version come to no more. The items of a list each get a copy of its type.
const MAX_TYPE_BYTES: usize = 317;
/// Each search can visit every value of a map or a list.
const MAX_LOCATED: usize = 200;
const MAX_FIELD_BYTES: usize = 1024;

/// A value, and where in the text each part of it stands.
#[derive(Clone, Debug)]
pub struct Document {
    pub value: Value,
    root: Arc<Node>,
}

impl Document {
    fn new(root: Arc<Node>) -> Self {
        Self { value: root.value(), root }
    }

    pub fn place(&self) -> TextPosition {
        self.root.place
    }

    /// Puts each finding at its field or, if the text lacks the field, at the nearest one around it.
    pub fn locate(&self, findings: &mut [Finding]) {
        let open = findings.iter_mut().filter(|one| one.place.is_none() && one.field.len() <= MAX_FIELD_BYTES);
        for finding in open.take(MAX_LOCATED) {
            finding.place = self.root.find(&finding.field);
        }
    }
}

/// Every object of a text, in order: empty documents are passed over, and lists give their items.
pub fn read_objects(text: &str, is_cancelled: IsCancelled) -> Read<Vec<Document>> {
    let (objects, warnings) = find_objects(text, is_cancelled)?;
    Ok((objects.into_iter().map(Object::into_document).collect(), warnings))
}

/// The objects, if any, of a text that another program has installed already.
pub fn read_installed(text: &str, is_cancelled: IsCancelled) -> Result<Vec<Value>, Finding> {
    let mut objects = Vec::new();
    for root in parse::documents(text, Strictness::Lenient, is_cancelled)?.0 {
        collect(Object { root, implied: None }, &mut objects)?;
    }
    Ok(objects.into_iter().map(|object| object.into_document().value).collect())
}

fn find_objects(text: &str, is_cancelled: IsCancelled) -> Read<Vec<Object>> {
    let (roots, warnings) = parse::documents(text, Strictness::Strict, is_cancelled)?;
    let mut objects = Vec::new();
    for root in roots {
        collect(Object { root, implied: None }, &mut objects)?;
    }
    if objects.is_empty() {
        let message = text!(
            "The text holds no object. Paste a manifest, or choose a file.",
            "文本中没有任何对象。请粘贴清单，或选择一个文件。"
        );
        return Err(Finding::error("", message));
    }
    Ok((objects, warnings))
}

/// The only value of a text.
pub fn read_one(text: &str, is_cancelled: IsCancelled) -> Read<Document> {
    match parse::documents(text, Strictness::Strict, is_cancelled)? {
        (roots, _) if roots.is_empty() => Err(Finding::error("", text!("The text is empty.", "文本为空。"))),
        (roots, _) if roots.len() > 1 => {
            let message = text!(
                "A second document starts here, and only one object is edited at a time. Remove it.",
                "此处开始了第二个文档，而一次只能编辑一个对象。请将其删除。"
            );
            Err(Finding::error("", message).at(roots[1].place))
        }
        (mut roots, warnings) => Ok((Document::new(roots.remove(0)), warnings)),
    }
}

/// The reader's objections to a text of manifests. It expands no alias.
pub fn check(text: &str, is_cancelled: IsCancelled) -> Vec<Finding> {
    find_objects(text, is_cancelled).map_or_else(|error| vec![error], |(_, warnings)| warnings)
}

const TYPE_FIELDS: [&str; 2] = ["apiVersion", "kind"];

/// A document, or an item of a list, before its value is built.
struct Object {
    root: Arc<Node>,
    /// The [`TYPE_FIELDS`] of an item that has none. The API server's own lists, such as a PodList, name them once.
    implied: Option<[String; 2]>,
}

impl Object {
    fn into_document(self) -> Document {
        let mut document = Document::new(self.root);
        for (field, word) in TYPE_FIELDS.into_iter().zip(self.implied.into_iter().flatten()) {
            document.value[field] = word.into();
        }
        document
    }
}

fn collect(object: Object, objects: &mut Vec<Object>) -> Result<(), Finding> {
    let Object { root, implied } = &object;
    let refuse = |message| Err(Finding::error("", message).at(root.place));
    if !matches!(root.content, Content::Map(_)) {
        return refuse(text!(
            "This is not an object with apiVersion, kind and metadata. Separate several objects with “---” lines.",
            "这不是带有 apiVersion、kind 和 metadata 的对象。多个对象请用 “---” 行分隔。"
        ));
    }
    let [api_version, kind] = match implied {
        Some(words) => words.each_ref().map(String::as_str),
        None => TYPE_FIELDS.map(|field| root.get(field).and_then(Node::as_str).unwrap_or_default()),
    };
    for (field, word) in TYPE_FIELDS.into_iter().zip([api_version, kind]) {
        if word.is_empty() {
            return refuse(text!(
                "This document has no {field}. Check its spelling and that it is not indented.",
                "此文档缺少 {field}。请检查拼写，并确认它没有被缩进。"
            ));
        }
        if word.len() > MAX_TYPE_BYTES {
            return refuse(text!(
                "This document's {field} is longer than any that Kubernetes takes.",
                "此文档的 {field} 超过了 Kubernetes 允许的长度。"
            ));
        }
    }
    match (kind.strip_suffix("List"), root.get("items").map(|items| &items.content)) {
        (Some(kind), Some(Content::List(items))) => items.iter().try_for_each(|item| {
            let untyped = TYPE_FIELDS.iter().all(|field| item.get(field).is_none_or(Node::is_null));
            let implied = untyped.then(|| [api_version, kind].map(str::to_owned));
            collect(Object { root: item.clone(), implied }, objects)
        }),
        (Some(""), Some(Content::Scalar(Value::Null))) => Ok(()),
        _ if objects.len() == MAX_DOCUMENTS => refuse(text!(
            "The text holds more than {MAX_DOCUMENTS} objects. Split it into several files.",
            "文本中的对象超过了 {MAX_DOCUMENTS} 个。请拆分为多个文件。"
        )),
        _ => {
            objects.push(object);
            Ok(())
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn reading_and_writing_stop_when_they_are_cancelled() {
        let work = |check| {
            (read_objects("{apiVersion: v1, kind: Pod}", check).is_ok(), write(&json!({"a": 1}), check).is_ok())
        };
        assert_eq!(work((|| false) as IsCancelled), (true, true));
        assert_eq!(work(|| true), (false, false));
    }
}
