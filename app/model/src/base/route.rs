//! The console's URLs, below the base path. Portals link to them, so each one keeps working for good.

use std::fmt;

use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use crate::base::pages::PageId;
use crate::base::resource::{ObjectRef, path_segment};
use crate::base::text::Text;

/// Stands for "no namespace" in a path. No namespace can have this name.
const NO_NAMESPACE: &str = "-";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Route {
    Home,
    Page(PageId),
    List(String),
    Create(String),
    Object(ObjectRef, ObjectPage),
    /// A Helm release, which has no resource.
    Release(ObjectRef),
    NotFound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectPage {
    Detail,
    Edit,
    Logs,
    Terminal,
    Files,
}

impl ObjectPage {
    const ALL: [Self; 5] = [Self::Detail, Self::Edit, Self::Logs, Self::Terminal, Self::Files];

    fn segment(self) -> Option<&'static str> {
        match self {
            Self::Detail => None,
            Self::Edit => Some("edit"),
            Self::Logs => Some("logs"),
            Self::Terminal => Some("terminal"),
            Self::Files => Some("files"),
        }
    }
}

impl Route {
    pub fn detail(object: &ObjectRef) -> Self {
        Self::Object(object.clone(), ObjectPage::Detail)
    }

    pub fn parse(path: &str) -> Self {
        let parts = path.split('/').filter(|part| !part.is_empty());
        let decoded: Vec<_> = parts.map(|part| percent_decode_str(part).decode_utf8_lossy()).collect();
        let segments: Vec<&str> = decoded.iter().map(AsRef::as_ref).collect();
        if let Some(page) = PageId::ALL.iter().find(|page| page.segments() == segments) {
            return Self::Page(*page);
        }
        match segments[..] {
            [] => Self::Home,
            ["resources", resource] => Self::List(resource.to_owned()),
            ["resources", resource, "new"] => Self::Create(resource.to_owned()),
            ["resources", resource, cluster, namespace, name, ref below @ ..] if below.len() < 2 => {
                let object = ObjectRef {
                    cluster: cluster.to_owned(),
                    resource: resource.to_owned(),
                    namespace: (namespace != NO_NAMESPACE).then(|| namespace.to_owned()),
                    name: name.to_owned(),
                };
                let page = ObjectPage::ALL.into_iter().find(|page| page.segment() == below.first().copied());
                page.map_or(Self::NotFound, |page| Self::Object(object, page))
            }
            ["helm", cluster, namespace, name] => {
                let [cluster, namespace, name] = [cluster, namespace, name].map(str::to_owned);
                Self::Release(ObjectRef { cluster, resource: String::new(), namespace: Some(namespace), name })
            }
            _ => Self::NotFound,
        }
    }

    pub fn path(&self) -> String {
        let segments = match self {
            Self::Home | Self::NotFound => return "/".to_owned(),
            Self::Page(page) => page.segments(),
            Self::List(resource) => vec!["resources", resource],
            Self::Create(resource) => vec!["resources", resource, "new"],
            Self::Object(ObjectRef { cluster, resource, namespace, name }, page) => {
                let object = ["resources", resource, cluster, namespace.as_deref().unwrap_or(NO_NAMESPACE), name];
                object.into_iter().chain(page.segment()).collect()
            }
            Self::Release(ObjectRef { cluster, namespace, name, .. }) => {
                vec!["helm", cluster, namespace.as_deref().unwrap_or(NO_NAMESPACE), name]
            }
        };
        segments.into_iter().flat_map(|segment| ["/".to_owned(), path_segment(segment)]).collect()
    }

    /// Whether the page is about clusters, and not about the console itself.
    pub fn is_scoped(&self) -> bool {
        !matches!(self, Self::Page(page) if !page.is_scoped())
    }

    /// The object or the release that the page is about.
    pub fn subject(&self) -> Option<&ObjectRef> {
        if let Self::Object(subject, _) | Self::Release(subject) = self { Some(subject) } else { None }
    }

    /// The list that the page is, or that leads to it.
    pub fn list(&self) -> Option<Self> {
        match self {
            Self::Release(_) => Some(Self::Page(PageId::Helm)),
            other => other.resource().map(|resource| Self::List(resource.to_owned())),
        }
    }

    pub fn resource(&self) -> Option<&str> {
        match self {
            Self::List(resource) | Self::Create(resource) => Some(resource),
            Self::Object(object, _) => Some(&object.resource),
            _ => None,
        }
    }
}

/// Words that lead to a page.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Link {
    pub label: Text,
    /// Below the console's base path.
    pub path: String,
}

/// A URL's parameters. An empty value is the same as none, and a key may repeat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Query(Vec<(String, String)>);

impl Query {
    pub fn parse(text: &str) -> Self {
        let pairs = form_urlencoded::parse(text.trim_start_matches('?').as_bytes()).into_owned();
        Self(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(found, _)| found == key).map(|(_, value)| value.as_str())
    }

    /// Each distinct value of `key`.
    pub fn all(&self, key: &str) -> Vec<String> {
        let mut values = Vec::new();
        for (found, value) in &self.0 {
            if found == key && !values.contains(value) {
                values.push(value.clone());
            }
        }
        values
    }

    /// Replaces the value of `key`; an empty one removes it.
    pub fn with(self, key: &str, value: &str) -> Self {
        self.with_all(key, &[value.to_owned()])
    }

    pub fn without(mut self, keys: &[&str]) -> Self {
        self.0.retain(|(found, _)| !keys.contains(&found.as_str()));
        self
    }

    pub fn with_all(mut self, key: &str, values: &[String]) -> Self {
        self.0.retain(|(found, _)| found != key);
        self.0.extend(values.iter().filter(|value| !value.is_empty()).map(|value| (key.to_owned(), value.clone())));
        self
    }
}

/// With the leading `?`, or nothing at all.
impl fmt::Display for Query {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return Ok(());
        }
        write!(out, "?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.0).finish())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn object(cluster: &str, namespace: Option<&str>, name: &str) -> ObjectRef {
        let namespace = namespace.map(str::to_owned);
        ObjectRef { cluster: cluster.into(), resource: "daemonsets.apps".into(), namespace, name: name.into() }
    }

    #[test]
    fn the_published_paths_keep_their_meaning() {
        let web = object("prod", Some("shop"), "web");
        let cases = [
            ("/", Route::Home),
            ("/problems", Route::Page(PageId::Problems)),
            ("/operations", Route::Page(PageId::Operations)),
            ("/devices", Route::Page(PageId::Devices)),
            ("/scheduling-gates", Route::Page(PageId::Gates)),
            ("/settings/menu", Route::Page(PageId::Menu)),
            ("/resources", Route::Page(PageId::Catalog)),
            ("/resources/pods", Route::List("pods".into())),
            ("/resources/pods/new", Route::Create("pods".into())),
            ("/resources/daemonsets.apps/prod/shop/web", Route::detail(&web)),
            ("/resources/daemonsets.apps/prod/-/web", Route::detail(&object("prod", None, "web"))),
            ("/resources/daemonsets.apps/prod/shop/web/edit", Route::Object(web.clone(), ObjectPage::Edit)),
        ];
        for (path, route) in cases {
            assert_eq!(Route::parse(path), route);
            assert_eq!(route.path(), path);
        }
        assert_eq!(Route::parse("/resources/pods/prod/shop/web/nonsense"), Route::NotFound);
    }

    #[test]
    fn no_two_pages_share_a_path() {
        for route in PageId::ALL.iter().copied().map(Route::Page) {
            assert_eq!(Route::parse(&route.path()), route);
        }
    }

    #[test]
    fn any_context_name_survives_a_url() {
        for cluster in ["arn:aws:eks:eu-west-1:1:cluster/prod", "a%2Fb", "生产 ?#&+", "new"] {
            let route = Route::detail(&object(cluster, Some("shop"), "system:web"));
            assert_eq!(Route::parse(&route.path()), route);
            assert_eq!(
                Query::parse(&Query::default().with("cluster", cluster).to_string()).get("cluster"),
                Some(cluster)
            );
        }
    }
}
