//! Manifests as text. What is read is the object that kubectl would send, and what is written kubectl reads back.

mod node;
mod parse;
mod scalar;
mod syntax;
mod write;

use std::sync::Arc;

use kubridge_model::json::Fields;
use kubridge_model::problem::Problem;
use kubridge_model::review::{Finding, Place, Reading};
use kubridge_model::text;
use serde_json::Value;

use self::node::{Content, Node};
pub use self::write::write;

/// Of one text, with each item of a list counted.
const MAX_DOCUMENTS: usize = 2000;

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

    pub fn place(&self) -> Place {
        self.root.place
    }

    /// Puts each finding at its field or, if the text lacks the field, at the nearest one around it.
    pub fn locate(&self, findings: &mut [Finding]) {
        for finding in findings.iter_mut().filter(|finding| finding.place.is_none()) {
            finding.place = self.root.find(&finding.field);
        }
    }
}

/// What was read, with the reader's warnings.
pub type Read<T> = Result<(T, Vec<Finding>), Finding>;

/// Every object of a text, in order: empty documents are passed over, and lists give their items.
pub fn read_objects(text: &str) -> Read<Vec<Document>> {
    let (roots, warnings) = parse::documents(text)?;
    let mut objects = Vec::new();
    for root in roots {
        collect(Document::new(root), &mut objects)?;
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
pub fn read_one(text: &str) -> Read<Document> {
    match parse::documents(text)? {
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

/// Reads the only value of a text, and places `findings` in it.
pub async fn reading(text: String, mut findings: Vec<Finding>) -> Result<Reading, Problem> {
    Ok(match aside(move || read_one(&text)).await? {
        Ok((document, warnings)) => {
            findings.iter_mut().for_each(|finding| finding.place = None);
            document.locate(&mut findings);
            findings.extend(warnings);
            Reading { value: Some(document.value), findings }
        }
        Err(error) => Reading { value: None, findings: vec![error] },
    })
}

/// The reader's objections to a text of manifests.
pub async fn check(text: String) -> Result<Vec<Finding>, Problem> {
    aside(move || read_objects(&text).map_or_else(|error| vec![error], |(_, warnings)| warnings)).await
}

/// Runs work on megabytes of text where it holds up no live stream.
pub(crate) async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Problem> {
    tokio::task::spawn_blocking(work).await.map_err(Problem::internal)
}

fn collect(document: Document, objects: &mut Vec<Document>) -> Result<(), Finding> {
    let refuse = |message| Err(Finding::error("", message).at(document.place()));
    let Document { value, root } = &document;
    if !value.is_object() {
        return refuse(text!(
            "This is not an object with apiVersion, kind and metadata. Separate several objects with “---” lines.",
            "这不是带有 apiVersion、kind 和 metadata 的对象。多个对象请用 “---” 行分隔。"
        ));
    }
    if let Some(field) = ["apiVersion", "kind"].into_iter().find(|field| value.filled(field).is_none()) {
        return refuse(text!(
            "This document has no {field}. Check its spelling and that it is not indented.",
            "此文档缺少 {field}。请检查拼写，并确认它没有被缩进。"
        ));
    }
    let item_kind = value.string("kind").strip_suffix("List");
    match (item_kind, root.get("items").map(|items| &items.content)) {
        (Some(kind), Some(Content::List(items))) => items.iter().try_for_each(|item| {
            let mut item = Document::new(item.clone());
            // The API server's own lists, such as a PodList, name the type once for all their items.
            if item.value.is_object() && item.value["kind"].is_null() && item.value["apiVersion"].is_null() {
                item.value["kind"] = kind.into();
                item.value["apiVersion"] = value["apiVersion"].clone();
            }
            collect(item, objects)
        }),
        (Some(""), Some(Content::Scalar(Value::Null))) => Ok(()),
        _ if objects.len() == MAX_DOCUMENTS => refuse(text!(
            "The text holds more than {MAX_DOCUMENTS} objects. Split it into several files.",
            "文本中的对象超过了 {MAX_DOCUMENTS} 个。请拆分为多个文件。"
        )),
        _ => {
            objects.push(document);
            Ok(())
        }
    }
}
