//! A revision's rendered manifest: its objects, and its text with the values of its Secrets hidden.

use std::collections::HashMap;

use serde_json::Value;

use crate::base::error::Error;
use crate::kube::views::Object;
use crate::review::secret::{self, is_secret};
use crate::yaml::{self, IsCancelled};

const UNREADABLE: &str = "# (hidden: this document could not be read, and may hold a Secret)\n";

pub struct Manifest<'a>(Vec<Document<'a>>);

struct Document<'a> {
    /// With the separator before it.
    text: &'a str,
    /// `None` if it cannot be read.
    objects: Option<Vec<Value>>,
}

impl<'a> Manifest<'a> {
    /// Each document is read by itself, as Helm does, so one that is odd costs no other.
    pub fn read(text: &'a str, is_cancelled: IsCancelled) -> Self {
        let starts: Vec<_> =
            [0].into_iter().chain(text.match_indices("\n---").map(|(at, _)| at + 1)).chain([text.len()]).collect();
        let texts = starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).take_while(|_| !is_cancelled());
        Self(texts.map(|text| Document { text, objects: yaml::read_installed(text, is_cancelled).ok() }).collect())
    }

    pub fn objects(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter_map(|document| document.objects.as_ref()).flatten()
    }

    pub fn unreadable(&self) -> usize {
        self.0.iter().filter(|document| document.objects.is_none()).count()
    }

    /// A value that differs from the same Secret's in `before` gets another placeholder, so that a diff shows it.
    pub fn masked(&self, before: Option<&Self>, is_cancelled: IsCancelled) -> Result<String, Error> {
        let secrets = before.into_iter().flat_map(Self::objects).filter(|object| is_secret(object));
        let earlier: HashMap<_, _> = secrets.map(|object| (place(object), object)).collect();
        let mut masked = String::new();
        for Document { text, objects } in &self.0 {
            let source = text.lines().find(|line| line.starts_with("# Source: ")).map(|line| format!("{line}\n"));
            let head = format!("---\n{}", source.unwrap_or_default());
            match objects {
                None => masked += &(head + UNREADABLE),
                Some(objects) if !objects.iter().any(is_secret) => masked += text,
                Some(objects) => {
                    for object in objects {
                        let shown = match earlier.get(&place(object)) {
                            _ if !is_secret(object) => object.clone(),
                            Some(old) => secret::hide_both(old, object).1,
                            None => secret::hide(object),
                        };
                        masked += &(head.clone() + &yaml::write(&shown, is_cancelled)?);
                    }
                }
            }
        }
        Ok(masked)
    }
}

fn place(object: &Value) -> (&str, &str) {
    let metadata = Object::of(object).metadata();
    (metadata.namespace(), metadata.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAP: &str = "---\n# Source: c/map.yaml\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, name: b}\n";

    #[test]
    fn no_form_of_a_secret_shows_its_value() {
        let head = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\n";
        for secret in [
            format!("{head}stringData:\n  key: hunter2 # or hunter3\n"),
            format!("{head}stringData: {{key: hunter2, key: hunter3}}\n"),
            format!("{head}stringData: hunter2\n"),
            format!("{head}stringData: {{key: [hunter2\n"),
            format!("# hunter2\n{head}data: {{key: hunter2}}\n"),
            "apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: Secret, stringData: {key: hunter2}}]\n"
                .to_owned(),
            r#"{"apiVersion": "v1", "kind": "Secret", "stringData": {"key": "hunter2"}}"#.to_owned(),
        ] {
            let text = format!("{MAP}---\n{secret}");
            let masked = Manifest::read(&text, || false).masked(None, || false).unwrap();
            assert!(masked.starts_with(MAP) && masked.contains("(hidden") && !masked.contains("hunter"), "{masked}");
        }
    }

    #[test]
    fn a_key_that_is_written_twice_has_its_last_value_as_in_helm() {
        let text = format!("{MAP}---\n# Source: c/empty.yaml\n");
        let manifest = Manifest::read(&text, || false);
        assert_eq!((manifest.objects().map(place).collect::<Vec<_>>(), manifest.unreadable()), (vec![("", "b")], 0));
    }
}
