//! Image references, and the guarded patch that changes them.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::base::resource::Target;
use crate::base::text::{Text, half_width};
use crate::kube::pod;
use crate::kube::pod::ContainerRole;
use crate::kube::views::Workload;
use crate::text;

const MAX_TAG_LENGTH: usize = 128;

/// `repository[:tag][@digest]`, where the repository may begin with `host:port/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Image<'a> {
    pub repository: &'a str,
    pub tag: Option<&'a str>,
    pub digest: Option<&'a str>,
}

impl<'a> Image<'a> {
    pub fn parse(reference: &'a str) -> Self {
        let (name, digest) = reference.split_once('@').map_or((reference, None), |(name, digest)| (name, Some(digest)));
        match name.rsplit_once(':') {
            Some((repository, tag)) if !tag.contains('/') => Self { repository, tag: Some(tag), digest },
            _ => Self { repository: name, tag: None, digest },
        }
    }

    /// Whether each part that is there is filled, and holds only the signs that it may.
    pub fn is_well_formed(&self) -> bool {
        let made_of = |part: &str, signs: &str| {
            !part.is_empty() && part.chars().all(|letter| letter.is_ascii_alphanumeric() || signs.contains(letter))
        };
        let (host, path) = self.repository.split_once('/').unzip();
        let is_digest = |(algorithm, hash)| made_of(algorithm, "._-+") && made_of(hash, "");
        host.is_none_or(|host| made_of(host, "._-:[]"))
            && path.unwrap_or(self.repository).split('/').all(|name| made_of(name, "._-"))
            && self.tag.is_none_or(|tag| self.with_tag(tag).is_ok())
            && self.digest.is_none_or(|digest| digest.split_once(':').is_some_and(is_digest))
    }

    /// The reference with a tag as the user typed it. A digest would override the tag, so it is dropped.
    pub fn with_tag(&self, typed: &str) -> Result<String, Text> {
        let typed: String = typed.chars().map(half_width).collect();
        let tag = typed.trim();
        let tag = tag.strip_prefix(self.repository).and_then(|rest| rest.strip_prefix(':')).unwrap_or(tag);
        if let Some(bad) = tag.chars().find(|letter| !letter.is_ascii_alphanumeric() && !"_.-".contains(*letter)) {
            return Err(text!(
                "A tag cannot hold “{bad}”. Use letters, digits, “_”, “.” and “-”.",
                "版本标签不能包含 “{bad}”。请使用字母、数字、“_”、“.” 和 “-”。"
            ));
        }
        if tag.is_empty() || tag.starts_with(['.', '-']) || tag.len() > MAX_TAG_LENGTH {
            return Err(text!(
                "A tag has 1 to {MAX_TAG_LENGTH} characters and does not begin with “.” or “-”.",
                "版本标签的长度为 1 到 {MAX_TAG_LENGTH} 个字符，且不能以 “.” 或 “-” 开头。"
            ));
        }
        Ok(format!("{}:{tag}", self.repository))
    }
}

/// One container of a workload's pod template, as the user saw it, and its new image.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImageChange {
    pub role: ContainerRole,
    pub index: usize,
    pub name: String,
    pub from: String,
    pub to: String,
}

/// Each container of a workload's pod template as it is now, with no new image yet.
pub fn in_use(workload: Workload) -> Vec<ImageChange> {
    let seen = pod::containers(workload.spec().template().spec()).into_iter().map(|one| {
        let (name, from) = (one.name().to_owned(), one.image().to_owned());
        ImageChange { role: one.role, index: one.index, name, from, to: String::new() }
    });
    seen.collect()
}

/// A JSON Patch that fails whole if the object was replaced, or if a container has moved or has another image by now.
pub fn patch(target: &Target, changes: &[ImageChange]) -> Value {
    let mut operations = vec![json!({"op": "test", "path": "/metadata/uid", "value": target.uid})];
    for ImageChange { role, index, name, from, to } in changes {
        let container = format!("/spec/template/spec/{}/{index}", role.list());
        operations.extend([
            json!({"op": "test", "path": format!("{container}/name"), "value": name}),
            json!({"op": "test", "path": format!("{container}/image"), "value": from}),
            json!({"op": "replace", "path": format!("{container}/image"), "value": to}),
        ]);
    }
    Value::Array(operations)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_tag_keeps_the_registry_port_and_drops_the_digest() {
        let cases = [
            ("reg.test:5000/app", "2", "reg.test:5000/app:2"),
            ("reg.test:5000/team/app:1", " v2.0 ", "reg.test:5000/team/app:v2.0"),
            ("app:1@sha256:0123abcd", "2", "app:2"),
            ("app@sha256:0123abcd", "２", "app:2"),
            ("app:1", "app:2", "app:2"),
        ];
        for (reference, tag, expected) in cases {
            assert_eq!(Image::parse(reference).with_tag(tag).as_deref(), Ok(expected));
        }
    }

    #[test]
    fn a_bad_tag_is_refused_with_its_cause() {
        let refusal = |tag: &str| Image::parse("app:1").with_tag(tag).unwrap_err().en;
        assert!(refusal("other:2").contains("“:”"));
        assert!(refusal("1 2").contains("“ ”"));
        assert!(refusal("-rc").contains("does not begin"));
        assert!(refusal(&"9".repeat(129)).contains("1 to 128"));
    }
}
