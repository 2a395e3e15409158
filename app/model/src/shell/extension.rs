//! Links that the configuration adds to the More menu of chosen kinds.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::resource;
use crate::base::resource::{ObjectRef, path_segment};
use crate::base::text::Text;
use crate::kube::views::Object;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extension {
    pub label: Text,
    /// Each is a resource, with or without its group, or a kind: `daemonsets.apps`, `daemonsets`, `DaemonSet`.
    pub kinds: Vec<String>,
    /// An http or https URL with `{placeholders}`, which the server has checked.
    pub url: String,
}

impl Extension {
    /// `None` for an object of another kind, or one that lacks a label which the URL needs.
    pub fn link(&self, place: &ObjectRef, object: &Value) -> Option<String> {
        let names = [place.resource.as_str(), resource::split(&place.resource).0, Object::of(object).kind()];
        self.kinds.iter().find(|kind| names.iter().any(|name| name.eq_ignore_ascii_case(kind)))?;
        fill(&self.url, |placeholder| value(placeholder, place, object)).ok()
    }
}

/// What a placeholder stands for.
fn value<'a>(placeholder: &str, place: &'a ObjectRef, object: &'a Value) -> Option<&'a str> {
    let object = Object::of(object);
    Some(match placeholder {
        "cluster" => &place.cluster,
        "namespace" => place.namespace.as_deref().unwrap_or_default(),
        "name" => &place.name,
        "resource" => &place.resource,
        "kind" => object.kind(),
        "uid" => object.metadata().uid(),
        other => object.metadata().labels().get(other.strip_prefix("label:")?)?,
    })
}

/// Puts each value in escaped, so that it stays one path segment or one parameter. The error is the placeholder that
/// has no value, or no end.
fn fill<'a>(template: &str, value: impl Fn(&str) -> Option<&'a str>) -> Result<String, &str> {
    let mut parts = template.split('{');
    let mut url = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (placeholder, rest) = part.split_once('}').ok_or(part)?;
        url += &path_segment(value(placeholder).ok_or(placeholder)?);
        url += rest;
    }
    Ok(url)
}

/// Checks a configured URL, and gives its host with a stand-in for the cluster. The error completes "the url …".
pub fn checked_host(template: &str) -> Result<String, String> {
    let known = |placeholder: &str| {
        let label = placeholder.strip_prefix("label:").is_some_and(|key| !key.is_empty());
        (label || value(placeholder, &ObjectRef::default(), &Value::Null).is_some()).then_some("x")
    };
    fill(template, known).map_err(|placeholder| {
        format!(
            "holds {{{placeholder}, which is none of {{cluster}}, {{namespace}}, {{name}}, {{resource}}, {{kind}}, \
             {{uid}} and {{label:KEY}}; write a brace that is meant as such as %7B"
        )
    })?;
    let rest = ["https://", "http://"].iter().find_map(|scheme| template.strip_prefix(scheme));
    let host = rest.ok_or("must begin with https:// or http://")?.split(['/', '?', '#']).next().unwrap_or_default();
    // Whoever can name or label an object must not get to choose the site that its link leads to.
    let host = fill(host, |placeholder| (placeholder == "cluster").then_some("x"));
    host.map_err(|_| "can have no placeholder but {cluster} in its host".to_owned())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn link(kind: &str, url: &str) -> Option<String> {
        let (cluster, resource) = ("a/b?c=d&e#{name} 生".to_owned(), "daemonsets.apps".to_owned());
        let place = ObjectRef { cluster, resource, namespace: Some("shop".into()), name: "web".into() };
        let object = json!({"kind": "DaemonSet", "metadata": {"labels": {"example.com/team": "pay"}}});
        Extension { label: Text::verbatim("Go"), kinds: vec![kind.into()], url: url.into() }.link(&place, &object)
    }

    #[test]
    fn a_value_cannot_leave_its_place_in_the_url() {
        assert_eq!(
            link("daemonsets.apps", "https://x.test/{namespace}?c={cluster}&t={label:example.com/team}").unwrap(),
            "https://x.test/shop?c=a%2Fb%3Fc%3Dd%26e%23%7Bname%7D%20%E7%94%9F&t=pay"
        );
    }

    #[test]
    fn a_link_is_for_its_kinds_and_for_objects_that_have_its_labels() {
        for kind in ["daemonsets.apps", "daemonsets", "DaemonSet"] {
            assert_eq!(link(kind, "https://x.test/{name}").as_deref(), Some("https://x.test/web"));
        }
        assert_eq!(link("daemonsets.example.com", "https://x.test/"), None);
        assert_eq!(link("daemonsets", "https://x.test/{label:other}"), None);
    }
}
