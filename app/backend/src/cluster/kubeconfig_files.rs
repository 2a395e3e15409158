//! Kubeconfig files as raw JSON. An entry is looked at only when it is used, so an odd one spoils no other.

use std::error::Error;
use std::fmt;
use std::path::{Path, PathBuf};

use kubridge_model::base::encoding;
use kubridge_model::base::text::Text;
use kubridge_model::kube::views::{Kubeconfig, KubeconfigUser};
use kubridge_model::text;
use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser};
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, Options};

/// Each of these is relative to the file that names it.
pub const PATHS: [&str; 4] = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];

/// Some files, in order. The first to have a name wins.
pub struct Files(Vec<(PathBuf, Value)>);

#[derive(Debug)]
pub struct KubeconfigError {
    file: PathBuf,
    cause: String,
}

impl fmt::Display for KubeconfigError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "cannot use the kubeconfig {}: {}", self.file.display(), self.cause)
    }
}

impl Error for KubeconfigError {}

impl From<KubeconfigError> for Text {
    fn from(KubeconfigError { file, cause }: KubeconfigError) -> Self {
        unreadable(&file, cause)
    }
}

pub fn unreadable(file: &Path, cause: impl fmt::Display) -> Text {
    let file = file.display();
    text!("{file} cannot be read: {cause}", "无法读取 {file}：{cause}")
}

impl Files {
    pub fn read(files: &[PathBuf]) -> Result<Self, KubeconfigError> {
        let mut all = Vec::new();
        for file in files {
            let document = text_of(file).and_then(|text| parse(&text));
            all.push((file.clone(), document.map_err(|cause| KubeconfigError { file: file.clone(), cause })?));
        }
        Ok(Self(all))
    }

    pub fn current_context(&self) -> Option<String> {
        self.0.iter().map(|(_, document)| string_field(document, "current-context")).find(|name| !name.is_empty())
    }

    /// The name and namespace of each context.
    pub fn contexts(&self) -> Vec<(String, String)> {
        let mut contexts: Vec<(String, String)> = Vec::new();
        for entry in self.0.iter().flat_map(|(_, document)| Kubeconfig::of(document).contexts().raw_items()) {
            let name = string_field(entry, "name");
            if !name.is_empty() && contexts.iter().all(|(known, _)| *known != name) {
                contexts.push((name, string_field(&entry["context"], "namespace")));
            }
        }
        contexts
    }

    /// The cluster and the user of a context, with the paths in them resolved.
    pub fn cluster_and_user(&self, context: &str) -> Result<(Value, Value), Text> {
        let (_, fields) = self.entry("context", context)?;
        let (cluster, user) = (string_field(fields, "cluster"), string_field(fields, "user"));
        if cluster.is_empty() {
            return Err(text!("The context names no cluster.", "该上下文没有指定 cluster。"));
        }
        let cluster = resolved(self.entry("cluster", &cluster)?);
        // Over plain HTTP, as through `kubectl proxy`, no user is needed.
        let known = self.holder("user", &user).is_some();
        Ok((cluster, if known { resolved(self.entry("user", &user)?) } else { Value::Null }))
    }

    fn holder(&self, kind: &str, name: &str) -> Option<&(PathBuf, Value)> {
        self.0.iter().find(|(_, document)| named(document, kind, name).next().is_some())
    }

    pub(super) fn entry(&self, kind: &str, name: &str) -> Result<(&Path, &Value), Text> {
        let (file, document) = self.holder(kind, name).ok_or_else(|| missing(kind, name))?;
        Ok((file, entry(document, kind, name)?))
    }
}

/// The `cluster`, `user` or `context` of this name.
pub fn entry<'a>(document: &'a Value, kind: &str, name: &str) -> Result<&'a Value, Text> {
    let mut found = named(document, kind, name);
    match (found.next(), found.next()) {
        (Some(only), None) => Ok(&only[kind]),
        (None, _) => Err(missing(kind, name)),
        _ => Err(text!(
            "The kubeconfig has several {kind}s named “{name}”. Keep one.",
            "kubeconfig 中有多个名为 “{name}” 的 {kind}。请只保留一个。"
        )),
    }
}

/// A name, which some providers write as a bare number.
pub fn string_field(of: &Value, field: &str) -> String {
    of[field].as_number().map_or_else(|| of[field].as_str().unwrap_or_default().to_owned(), ToString::to_string)
}

fn named<'a>(document: &'a Value, kind: &str, name: &str) -> impl Iterator<Item = &'a Value> {
    document[format!("{kind}s")]
        .as_array()
        .into_iter()
        .flatten()
        .filter(move |entry| string_field(entry, "name") == name)
}

fn missing(kind: &str, name: &str) -> Text {
    text!("The kubeconfig has no {kind} named “{name}”.", "kubeconfig 中没有名为 “{name}” 的 {kind}。")
}

fn resolved((file, entry): (&Path, &Value)) -> Value {
    let mut entry = entry.clone();
    // A bare command is looked for on PATH.
    let command =
        KubeconfigUser::of(&entry).exec().command().contains(std::path::is_separator).then_some("exec/command");
    for field in PATHS.into_iter().chain(command) {
        if let Some(Value::String(path)) = entry.pointer_mut(&format!("/{field}"))
            && !path.is_empty()
        {
            *path = file.parent().unwrap_or(file).join(&*path).to_string_lossy().into_owned();
        }
    }
    entry
}

pub(super) fn text_of(file: &Path) -> Result<String, String> {
    encoding::decode(&std::fs::read(file).map_err(|error| error.to_string())?).map_err(|message| message.en)
}

/// The first YAML document of a text, and what follows it. kubectl reads only the former.
pub(super) fn split(text: &str) -> (&str, &str) {
    let end =
        Parser::new_from_str(text).map_while(Result::ok).find(|(event, _)| matches!(event, Event::DocumentEnd { .. }));
    text.split_at(end.and_then(|(_, span)| span.start.byte_offset()).unwrap_or(text.len()))
}

pub(super) fn parse(text: &str) -> Result<Value, String> {
    let mut options = Options::default();
    options.duplicate_keys = DuplicateKeyPolicy::LastWins;
    options.non_finite_float_policy = NonFiniteFloatPolicy::AsString;
    // A snippet would quote the file, credentials and all.
    options.with_snippet = false;
    let document: Value =
        serde_saphyr::from_str_with_options(split(text).0, options).map_err(|error| error.to_string())?;
    let view = Kubeconfig::of(&document);
    let lists = [view.clusters(), view.users(), view.contexts()];
    let whole = document.is_object() && lists.iter().all(|list| list.raw().is_null() || list.raw().is_array());
    if !(whole || document.is_null()) {
        return Err("it does not hold lists of clusters, users and contexts".to_owned());
    }
    Ok(document)
}

/// For work that reads files.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Text> + Send + 'static,
) -> Result<T, Text> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(|error| kubridge_model::base::error::Error::internal(error).message)?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_document_is_read() {
        let mine = serde_json::json!({"users": [], "note": "密钥\n---\n"});
        for before in ["", "# 注释\n---\n"] {
            for after in ["", "---\n", "---\n[broken", "...\nusers: 1"] {
                let text = format!("{before}users: []\nnote: |\n  密钥\n  ---\n{after}");
                assert_eq!(parse(&text).as_ref(), Ok(&mine), "{text}");
            }
        }
        for empty in ["", "# Nothing", "---\n---\nusers: []", "---\n# Nothing\n---\nusers: []"] {
            assert_eq!(parse(empty), Ok(Value::Null), "{empty}");
        }
    }
}
