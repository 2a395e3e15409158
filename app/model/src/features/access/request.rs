//! The request that "who can" asks about, and what a binding allows of it.

use super::facts::Rule;
use crate::base::resource::{self, ApiResource};
use crate::base::text::Text;
use crate::kube::resources::NAMESPACES;
use crate::text;

/// Those of the built-in kinds. Discovery does not keep them.
const SUBRESOURCES: [&str; 14] = [
    "approval",
    "attach",
    "binding",
    "ephemeralcontainers",
    "eviction",
    "exec",
    "finalize",
    "log",
    "portforward",
    "proxy",
    "resize",
    "scale",
    "status",
    "token",
];

/// A request about one namespace counts as made in it, so a RoleBinding there can allow these.
const VERBS_ON_OWN_NAMESPACE: [&str; 5] = ["get", "update", "patch", "delete", "*"];

pub struct Request<'a> {
    verb: &'a str,
    name: &'a str,
    group: String,
    /// With any subresource, or else a URL that is no resource.
    resource: String,
    served: Option<&'a ApiResource>,
}

impl<'a> Request<'a> {
    pub fn new(verb: &'a str, typed: &str, name: &'a str, served: &'a [ApiResource]) -> Self {
        if typed.starts_with('/') {
            return Self { verb, name: "", group: String::new(), resource: typed.to_owned(), served: None };
        }
        let typed = typed.to_lowercase();
        let (whole, part) = typed.find('/').map_or((&*typed, ""), |slash| typed.split_at(slash));
        let (word, group) = resource::split(whole);
        let is_meant = |one: &&ApiResource| {
            let (plural, own_group) = resource::split(&one.resource);
            let is_named = plural == word
                || one.kind.eq_ignore_ascii_case(word)
                || one.short_names.iter().any(|short| short == word);
            is_named && (group.is_empty() || group == own_group)
        };
        let served = served.iter().find(|one| one.resource == whole).or_else(|| served.iter().find(is_meant));
        let (plural, group) = resource::split(served.map_or(whole, |served| &served.resource));
        Self {
            verb,
            name,
            group: if whole == "*" { "*" } else { group }.to_owned(),
            resource: [plural, part].concat(),
            served,
        }
    }

    /// Where it may not be what was meant.
    pub fn doubt(&self) -> Option<Text> {
        let (whole, part) = self.resource.split_once('/').unwrap_or((&self.resource, ""));
        if self.served.is_none() && !["", "*"].contains(&whole) {
            return Some(text!(
                "The cluster serves no resource “{whole}”, so it is taken as typed. Write its group after a dot.",
                "集群未提供资源 “{whole}”，因此按原样匹配。API 分组请写在 “.” 之后。"
            ));
        }
        (!whole.is_empty() && !part.is_empty() && !SUBRESOURCES.contains(&part)).then(|| {
            text!(
                "“{part}” is taken as a subresource, and no built-in kind has that one. An object's name goes in the box for names.",
                "“{part}” 被当作子资源，但内置类型都没有这个子资源。对象名称请填在“名称”一栏。"
            )
        })
    }

    /// The names that a role's rules limit it to, through a binding in `namespace`: none for all, and `None` if it is refused.
    pub fn allowed_names(&self, rules: &[Rule], namespace: &str) -> Option<Vec<String>> {
        if self.resource.starts_with('/') {
            return (namespace.is_empty() && rules.iter().any(|rule| rule.covers_url(self.verb, &self.resource)))
                .then(Vec::new);
        }
        let covering: Vec<_> =
            rules.iter().filter(|rule| rule.covers(self.verb, &self.group, &self.resource)).collect();
        let allows =
            |name: &str| covering.iter().any(|rule| rule.names.is_empty() || rule.names.iter().any(|one| one == name));
        let only = match self.served.filter(|served| !served.namespaced && !namespace.is_empty()) {
            Some(served) if served.resource == NAMESPACES && VERBS_ON_OWN_NAMESPACE.contains(&self.verb) => {
                Some(namespace)
            }
            Some(_) => return None,
            None => None,
        };
        match (self.name, only) {
            ("", Some(only)) => allows(only).then(|| vec![only.to_owned()]),
            ("", None) if allows("") => Some(Vec::new()),
            ("", None) => {
                let names: std::collections::BTreeSet<_> =
                    covering.iter().flat_map(|rule| rule.names.clone()).collect();
                (!names.is_empty()).then(|| names.into_iter().collect())
            }
            (name, only) => (only.is_none_or(|only| only == name) && allows(name)).then(Vec::new),
        }
    }
}

/// What a rule gives through a RoleBinding: no URLs, and of the kinds without namespaces only the namespace itself.
pub fn within_a_namespace(rule: &Rule, served: &[ApiResource]) -> Option<Rule> {
    let is_cluster_wide = |word: &String| {
        let plural = word.split('/').next().unwrap_or_default();
        let is_named = |one: &&ApiResource| {
            let (own, group) = resource::split(&one.resource);
            own == plural && rule.groups.iter().any(|listed| listed == group || listed == "*")
        };
        let mut named = served.iter().filter(is_named).peekable();
        named.peek().is_some() && named.all(|one| !one.namespaced && one.resource != NAMESPACES)
    };
    let resources: Vec<_> = rule.resources.iter().filter(|word| !is_cluster_wide(word)).cloned().collect();
    (!resources.is_empty()).then(|| Rule { resources, urls: Vec::new(), ..rule.clone() })
}
