//! Answers a question about RBAC from the cached roles and bindings.

use super::facts::{BindingFacts, RoleFacts, Rule, Subject};
use super::request::{Request, within_a_namespace};
use super::{Access, Question};
use crate::base::resource::ApiResource;
use crate::base::text::{Label, Text};
use crate::cache::analysis::{Analysis, Gap, Outcome, Scope};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::{Rows, Snapshot};
use crate::detail::Section;
use crate::kube::resources::{CLUSTER_ROLE_BINDINGS, CLUSTER_ROLES, ROLE_BINDINGS, ROLES};
use crate::list::row::Cell;
use crate::text;

const GROUP: &str = "rbac.authorization.k8s.io";
const SHOWN_ROWS: usize = 500;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AccessAnalysis {
    pub scope: Scope,
    pub question: Question,
}

/// One rule, or several of one role, that a binding gives to a subject.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BoundRule {
    pub subject: Subject,
    /// Empty for the whole cluster.
    pub namespace: String,
    /// For "who can", only its names are filled in.
    pub rule: Rule,
    role: Cell,
    binding: Cell,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct BoundRules {
    pub all: Vec<BoundRule>,
    warning: Option<Text>,
}

impl Analysis for AccessAnalysis {
    type Memo = ();
    type Part = BoundRules;
    type Report = BoundRules;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn is_subject(&self, resource: &ApiResource) -> bool {
        resource.resource == ROLE_BINDINGS
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> BoundRules {
        let list = |resource, wanted: bool| match wanted {
            true => snapshot.list(resource, Some(namespace)).unwrap_or_default(),
            false => Rows::default(),
        };
        let is_first = namespace.is_empty() || self.scope != Scope::Everything;
        let (wide, local) = (list(CLUSTER_ROLE_BINDINGS, is_first), list(ROLE_BINDINGS, !namespace.is_empty()));
        let (cluster_roles, roles) = (list(CLUSTER_ROLES, true), list(ROLES, !namespace.is_empty()));
        let (asked, request) = (self.subjects(), self.request(snapshot));
        let mut all = Vec::new();
        for (row, binding) in local.with::<BindingFacts>().chain(wide.with()) {
            let role = if binding.is_of_cluster_role { &cluster_roles } else { &roles }.named(&binding.role);
            let Some(RoleFacts(rules)) = role.and_then(|role| role.facts()) else { continue };
            let rules = match &request {
                Some(request) => Vec::from_iter(
                    request.allowed_names(rules, &row.namespace).map(|names| Rule { names, ..Rule::default() }),
                ),
                None if row.namespace.is_empty() => rules.clone(),
                None => rules.iter().filter_map(|rule| within_a_namespace(rule, snapshot.served())).collect(),
            };
            for subject in binding.subjects.iter().filter(|one| asked.as_ref().is_none_or(|asked| asked.contains(one)))
            {
                all.extend(rules.iter().map(|rule| bound_rule(subject, rule, row, binding)));
            }
        }
        BoundRules { all, warning: request.and_then(|request| request.doubt()) }
    }

    fn report(&self, parts: &[&BoundRules]) -> BoundRules {
        let mut all: Vec<_> = parts.iter().flat_map(|part| part.all.iter().cloned()).collect();
        all.sort_by(|one, other| one.subject.cmp(&other.subject));
        BoundRules { all, warning: parts.iter().find_map(|part| part.warning.clone()) }
    }
}

fn bound_rule(subject: &Subject, rule: &Rule, row: &CachedRow, binding: &BindingFacts) -> BoundRule {
    let kind = if row.namespace.is_empty() { "ClusterRoleBinding" } else { "RoleBinding" };
    let role = match binding.is_of_cluster_role {
        true => Cell::object(GROUP, "ClusterRole", "", &binding.role),
        false => Cell::object(GROUP, "Role", &row.namespace, &binding.role),
    };
    let binding = Cell::object(GROUP, kind, &row.namespace, &row.name);
    BoundRule { subject: subject.clone(), namespace: row.namespace.to_string(), rule: rule.clone(), role, binding }
}

impl AccessAnalysis {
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

    fn request<'a>(&'a self, snapshot: &'a dyn Snapshot) -> Option<Request<'a>> {
        let Question::WhoCan { verb, resource, name } = &self.question else { return None };
        Some(Request::new(verb, resource, name, snapshot.served()))
    }

    pub fn answer(&self, outcome: &Outcome<BoundRules>) -> Access {
        let is_who = matches!(self.question, Question::WhoCan { .. });
        let list = |words: &[String]| Cell::list(words.iter().map(String::as_str));
        let row = |BoundRule { subject, namespace, rule, role, binding }: &BoundRule| {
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
        let all = &outcome.report.all;
        let note = match all.len().saturating_sub(SHOWN_ROWS) {
            0 => (all.is_empty() && outcome.gaps.is_empty())
                .then(|| text!("No binding grants this.", "没有绑定授予此权限。")),
            more => Some(text!(
                "And {more} more. Choose a namespace to see fewer.",
                "另有 {more} 项。选择名称空间可缩小范围。"
            )),
        };
        let rows = all.iter().take(SHOWN_ROWS).map(row).collect();
        let warnings = Gap::note(&outcome.gaps).into_iter().chain(outcome.report.warning.clone()).collect();
        Access { grants: Section { note, ..Section::table(Label("Grants", "授权"), head, rows) }, warnings }
    }
}
