//! What the row cache keeps of roles and bindings, and how the RBAC authorizer matches them.

use crate::kube::views::{List, NonEmpty, PolicyRule, Role, RoleBinding};

/// Of an aggregated role too: a controller writes the gathered rules into it, and the authorizer reads only those.
#[derive(Debug, PartialEq, Eq)]
pub struct RoleFacts(pub Vec<Rule>);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rule {
    pub verbs: Vec<String>,
    pub groups: Vec<String>,
    pub resources: Vec<String>,
    pub names: Vec<String>,
    pub urls: Vec<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct BindingFacts {
    pub is_of_cluster_role: bool,
    pub role: String,
    pub subjects: Vec<Subject>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    User(String),
    Group(String),
    Account { namespace: String, name: String },
}

impl RoleFacts {
    pub fn of(role: Role) -> Self {
        let owned = |words: List<&str>| words.iter().map(str::to_owned).collect();
        let rule = |rule: PolicyRule| Rule {
            verbs: owned(rule.verbs()),
            groups: owned(rule.api_groups()),
            resources: owned(rule.resources()),
            names: owned(rule.resource_names()),
            urls: owned(rule.non_resource_urls()),
        };
        Self(role.rules().iter().map(rule).collect())
    }
}

impl Rule {
    pub fn covers_url(&self, verb: &str, url: &str) -> bool {
        let matches = |own: &String| own == url || (own.ends_with('*') && url.starts_with(own.trim_end_matches('*')));
        self.verbs.iter().any(|own| own == "*" || own == verb) && self.urls.iter().any(matches)
    }

    /// Whatever its names. `resource` may be followed by a slash and a subresource.
    pub fn covers(&self, verb: &str, group: &str, resource: &str) -> bool {
        let has = |words: &[String], wanted: &str| words.iter().any(|word| word == "*" || word == wanted);
        let of_any = resource.split_once('/').is_some_and(|(_, part)| self.resources.contains(&format!("*/{part}")));
        has(&self.verbs, verb) && has(&self.groups, group) && (has(&self.resources, resource) || of_any)
    }
}

impl BindingFacts {
    pub fn of(binding: RoleBinding) -> Self {
        let subjects = binding.subjects().iter().filter_map(|subject| {
            let name = subject.name().to_owned();
            Some(match subject.kind() {
                "User" => Subject::User(name),
                "Group" => Subject::Group(name),
                _ => {
                    let namespace = subject.namespace().non_empty().or(binding.metadata().namespace().non_empty())?;
                    Subject::Account { namespace: namespace.to_owned(), name }
                }
            })
        });
        let role = binding.role_ref();
        Self {
            is_of_cluster_role: role.kind() == "ClusterRole",
            role: role.name().to_owned(),
            subjects: subjects.collect(),
        }
    }
}

impl Subject {
    /// Every subject that a request of this one counts as.
    pub fn aliases(self) -> Vec<Self> {
        let group = |name: &str| Self::Group(name.to_owned());
        let account = match &self {
            Self::Group(_) => return vec![self],
            Self::User(name) if name == "system:anonymous" => return vec![self, group("system:unauthenticated")],
            Self::User(name) => name.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':')),
            Self::Account { namespace, name } => Some((&**namespace, &**name)),
        };
        let mut all = match account {
            Some((namespace, name)) => vec![
                Self::Account { namespace: namespace.to_owned(), name: name.to_owned() },
                Self::User(format!("system:serviceaccount:{namespace}:{name}")),
                group("system:serviceaccounts"),
                group(&format!("system:serviceaccounts:{namespace}")),
            ],
            None => vec![self],
        };
        all.push(group("system:authenticated"));
        all
    }
}

/// As in `Group ops` or `ServiceAccount shop/web`.
impl std::fmt::Display for Subject {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::User(name) => write!(out, "User {name}"),
            Self::Group(name) => write!(out, "Group {name}"),
            Self::Account { namespace, name } => write!(out, "ServiceAccount {namespace}/{name}"),
        }
    }
}
