//! Answers a question about RBAC from the cached roles and bindings.

use super::facts::{BindingFacts, RoleFacts, Rule, Subject};
use super::{Access, Question};
use crate::base::resource::{self, ApiResource};
use crate::base::text::{Label, Text};
use crate::cache::analysis::{Analysis, Gap, Outcome, Scope};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::{Rows, Snapshot};
use crate::detail::Section;
use crate::kube::resources::{CLUSTER_ROLE_BINDINGS, CLUSTER_ROLES, NAMESPACES, ROLE_BINDINGS, ROLES};
use crate::list::row::Cell;
use crate::text;

const GROUP: &str = "rbac.authorization.k8s.io";
const SHOWN_ROWS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Audit {
    pub scope: Scope,
    pub question: Question,
}

/// One rule, or several of one role, that a binding gives to a subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grant {
    pub subject: Subject,
    /// Empty for the whole cluster.
    pub namespace: String,
    /// For "who can", only its names are filled in.
    pub rule: Rule,
    role: Cell,
    binding: Cell,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Grants {
    pub all: Vec<Grant>,
    warning: Option<Text>,
}

/// A resource as RBAC names it.
struct Requested<'a> {
    group: String,
    resource: String,
    served: Option<&'a ApiResource>,
}

impl<'a> Requested<'a> {
    fn of(typed: &str, served: &'a [ApiResource]) -> Self {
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
        Self { group: if whole == "*" { "*" } else { group }.to_owned(), resource: [plural, part].concat(), served }
    }
}

impl Analysis for Audit {
    type Memo = ();
    type Part = Grants;
    type Report = Grants;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn is_subject(&self, resource: &ApiResource) -> bool {
        resource.resource == ROLE_BINDINGS
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> Grants {
        let list = |resource, wanted: bool| match wanted {
            true => snapshot.list(resource, Some(namespace)).unwrap_or_default(),
            false => Rows::default(),
        };
        let is_first = namespace.is_empty() || self.scope != Scope::Everything;
        let (wide, local) = (list(CLUSTER_ROLE_BINDINGS, is_first), list(ROLE_BINDINGS, !namespace.is_empty()));
        let (cluster_roles, roles) = (list(CLUSTER_ROLES, true), list(ROLES, !namespace.is_empty()));
        let (asked, requested) = (self.subjects(), self.requested(snapshot));
        let mut all = Vec::new();
        for (row, binding) in local.with::<BindingFacts>().chain(wide.with()) {
            let role = if binding.is_of_cluster_role { &cluster_roles } else { &roles }.named(&binding.role);
            let Some(RoleFacts(rules)) = role.and_then(|role| role.facts()) else { continue };
            let rules = match (&self.question, &requested) {
                (Question::WhoCan { verb, name, .. }, Some(requested)) => {
                    Vec::from_iter(granted(rules, row, verb, requested, name))
                }
                _ => rules.clone(),
            };
            for subject in binding.subjects.iter().filter(|one| asked.as_ref().is_none_or(|asked| asked.contains(one)))
            {
                all.extend(rules.iter().map(|rule| grant(subject, rule, row, binding)));
            }
        }
        let warning = requested.filter(|one| one.served.is_none() && one.group != "*").map(|Requested { resource, .. }| {
            text!(
                "The cluster serves no resource “{resource}”, so it is taken as typed. Write its group after a dot.",
                "集群未提供资源 “{resource}”，因此按原样匹配。API 分组请写在 “.” 之后。"
            )
        });
        Grants { all, warning }
    }

    fn report(&self, parts: &[&Grants]) -> Grants {
        let mut all: Vec<_> = parts.iter().flat_map(|part| part.all.iter().cloned()).collect();
        all.sort_by(|one, other| one.subject.cmp(&other.subject));
        Grants { all, warning: parts.iter().find_map(|part| part.warning.clone()) }
    }
}

/// What a role's rules allow of a request through one binding, as a rule that has only names.
fn granted(rules: &[Rule], binding: &CachedRow, verb: &str, requested: &Requested, name: &str) -> Option<Rule> {
    let covering: Vec<_> =
        rules.iter().filter(|rule| rule.covers(verb, &requested.group, &requested.resource)).collect();
    let is_unlimited = covering.iter().any(|rule| rule.names.is_empty());
    let mut names = (!is_unlimited).then(|| covering.iter().flat_map(|rule| rule.names.clone()).collect::<Vec<_>>());
    let mut keep_only = |only: &str| {
        let is_allowed = names.as_ref().is_none_or(|names| names.iter().any(|name| name == only));
        names = Some(Vec::from_iter(is_allowed.then(|| only.to_owned())));
    };
    match requested.served.filter(|served| !served.namespaced && !binding.namespace.is_empty()) {
        // A request about one namespace counts as made in it.
        Some(served) if served.resource == NAMESPACES && verb != "create" => keep_only(&binding.namespace),
        Some(_) => return None,
        None => {}
    }
    if !name.is_empty() {
        keep_only(name);
    }
    // A request to create, or to delete a collection, carries no name unless it is about a subresource.
    let has_no_name = ["create", "deletecollection"].contains(&verb) && !requested.resource.contains('/');
    if names.as_ref().is_some_and(Vec::is_empty) || (has_no_name && !is_unlimited) {
        return None;
    }
    let mut names = names.filter(|_| name.is_empty()).unwrap_or_default();
    names.sort();
    names.dedup();
    Some(Rule { names, verbs: Vec::new(), groups: Vec::new(), resources: Vec::new(), urls: Vec::new() })
}

fn grant(subject: &Subject, rule: &Rule, row: &CachedRow, binding: &BindingFacts) -> Grant {
    let kind = if row.namespace.is_empty() { "ClusterRoleBinding" } else { "RoleBinding" };
    let role = match binding.is_of_cluster_role {
        true => Cell::object(GROUP, "ClusterRole", "", &binding.role),
        false => Cell::object(GROUP, "Role", &row.namespace, &binding.role),
    };
    let binding = Cell::object(GROUP, kind, &row.namespace, &row.name);
    Grant { subject: subject.clone(), namespace: row.namespace.to_string(), rule: rule.clone(), role, binding }
}

impl Audit {
    /// `None` for anyone.
    fn subjects(&self) -> Option<Vec<Subject>> {
        Some(match self.question.clone() {
            Question::WhoCan { .. } => return None,
            Question::User { name, groups } => {
                Subject::User(name).aliases().into_iter().chain(groups.into_iter().map(Subject::Group)).collect()
            }
            Question::Group(name) => Subject::Group(name).aliases(),
            Question::Account { namespace, name } => Subject::Account { namespace, name }.aliases(),
        })
    }

    fn requested<'a>(&self, snapshot: &'a dyn Snapshot) -> Option<Requested<'a>> {
        let Question::WhoCan { resource, .. } = &self.question else { return None };
        Some(Requested::of(resource, snapshot.served()))
    }

    pub fn answer(&self, outcome: &Outcome<Grants>) -> Access {
        let is_who = matches!(self.question, Question::WhoCan { .. });
        let list = |words: &[String]| Cell::list(words.iter().map(String::as_str));
        let row = |Grant { subject, namespace, rule, role, binding }: &Grant| {
            let place = if namespace.is_empty() {
                Cell::words(text!("Whole cluster", "整个集群"))
            } else {
                Cell::text(namespace)
            };
            let (subject, names) = (Cell::text(&subject.to_string()), list(&rule.names));
            if is_who {
                return vec![subject, place, names, role.clone(), binding.clone()];
            }
            let groups = Cell::list(rule.groups.iter().map(|group| if group.is_empty() { "core" } else { group }));
            let resources = list(&[&rule.resources[..], &rule.urls].concat());
            vec![list(&rule.verbs), resources, groups, names, place, subject, binding.clone()]
        };
        let (place, names, binding) =
            (Label("Where", "范围"), Label("Only these names", "限定名称"), Label("Binding", "绑定"));
        let head: &[_] = match is_who {
            true => &[Label("Who", "对象"), place, names, Label("Role", "角色"), binding],
            false => &[
                Label("Verbs", "操作"),
                Label("Resources", "资源"),
                Label("API groups", "API 分组"),
                names,
                place,
                Label("As", "身份"),
                binding,
            ],
        };
        // The URLs that are no resources lie in no namespace.
        let all: Vec<_> =
            outcome.report.all.iter().filter(|one| one.rule.urls.is_empty() || one.namespace.is_empty()).collect();
        let note = match all.len().saturating_sub(SHOWN_ROWS) {
            0 => (all.is_empty() && outcome.gaps.is_empty())
                .then(|| text!("No binding grants this.", "没有绑定授予此权限。")),
            more => Some(text!(
                "And {more} more. Choose a namespace to see fewer.",
                "另有 {more} 项。选择名称空间可缩小范围。"
            )),
        };
        let rows = all.into_iter().take(SHOWN_ROWS).map(row).collect();
        let warnings = Gap::note(&outcome.gaps).into_iter().chain(outcome.report.warning.clone()).collect();
        Access { grants: Section { note, ..Section::table(Label("Grants", "授权"), head, rows) }, warnings }
    }
}
