//! The forms of roles and their bindings.

use super::query::VERBS;
use crate::base::text::{Label, Text};
use crate::form::metadata::{ANY_NAME, FOLDED, NAME_LOCK};
use crate::form::schema::{
    Condition, Field, Form, Lock, Width, cards, choice, group, item, lock, rows, section, text, titled,
};
use crate::form::suggest::{Suggest, SuggestionQuery, Suggestions};
use crate::form::{Context, Format};
use crate::kube::resources::{CLUSTER_ROLES, NAMESPACES, ROLES, SERVICE_ACCOUNTS};
use crate::kube::views::{PolicyRule, TypedReference};
use crate::text;

const RULE: Field = item(
    "Rule",
    "规则",
    &[
        rows(
            "apiGroups",
            "API groups",
            "API 分组",
            &text("", "API group", "API 分组", Format::Word)
                .or("core")
                .suggest(Suggest::With(groups))
                .check(is_a_group),
        )
        .width(Width::Third),
        rows(
            "resources",
            "Resources",
            "资源",
            &text("", "Resource", "资源", Format::Word).required().suggest(Suggest::With(resources)).check(is_one_word),
        )
        .width(Width::Third),
        rows(
            "verbs",
            "Verbs",
            "操作",
            &text("", "Verb", "操作", Format::Word).required().suggest(Suggest::Values(VERBS)).check(is_one_word),
        )
        .required()
        .width(Width::Third),
        section(
            "",
            "Only these names",
            "限定名称",
            &[rows("resourceNames", "", "", &text("", "Name", "名称", Format::Plain))],
        ),
        section(
            "",
            "URLs that are no resources",
            "非资源 URL",
            &[rows("nonResourceURLs", "", "", &text("", "URL", "URL", Format::Plain))],
        )
        .only(Condition::Kinds(&["ClusterRole"])),
    ],
);

const RULES: Field = cards("rules", "Rules", "规则", &RULE)
    .help(
        "An empty API group is that of pods and Services. * stands for all.",
        "API 分组留空即容器组、服务所在的核心分组。* 表示全部。",
    )
    .adding(&[(RULE.label, r#"{"apiGroups":[""],"resources":[""],"verbs":["get","list","watch"]}"#)]);

pub const ROLE: Form = Form {
    title: Label("Role", "角色"),
    api_version: "rbac.authorization.k8s.io/v1",
    kind: "Role",
    root: group("", &[ANY_NAME, RULES, FOLDED]),
    locks: &[
        NAME_LOCK,
        Lock {
            applies: |role| !role["aggregationRule"].is_null(),
            ..lock(
                "rules",
                Label(
                    "Kubernetes gathers these rules from other ClusterRoles, and would undo a change. Edit those.",
                    "这些规则由 Kubernetes 从其他集群角色聚合而来，修改会被还原。请编辑那些角色。",
                ),
            )
        },
    ],
    ..Form::GENERATED
};

pub const CLUSTER_ROLE: Form = Form { title: Label("ClusterRole", "集群角色"), kind: "ClusterRole", ..ROLE };

const SUBJECT: Field = item(
    "Subject",
    "授予对象",
    &[
        choice("kind", "Kind", "类型", &["User", "Group", "ServiceAccount"]).required(),
        text("name", "Name", "名称", Format::Plain).required().width(Width::Half).suggest(Suggest::With(accounts)),
        text("namespace", "Namespace", "名称空间", Format::Plain)
            .suggest(Suggest::Names(NAMESPACES))
            .check(has_namespace)
            .when("kind", &["ServiceAccount"]),
        // The API server fills it in, and refuses it on an account.
        group("apiGroup", &[]).when("kind", &["User", "Group"]),
    ],
);

const ROLE_REFERENCE: Field = titled(
    "roleRef",
    "Grants",
    "授予",
    &[
        choice("kind", "Kind of role", "角色类型", &["ClusterRole", "Role"])
            .required()
            .only(Condition::Kinds(&["RoleBinding"])),
        text("name", "Role", "角色", Format::Plain).required().width(Width::Half).suggest(Suggest::With(roles)).help(
            "Built in: view reads all but Secrets, edit also writes and reads Secrets, admin also grants access.",
            "内置角色：view 可读取密文以外的对象，edit 还可写入及读取密文，admin 还可授予权限。",
        ),
        group("apiGroup", &[]),
    ],
);

pub const ROLE_BINDING: Form = Form {
    title: Label("RoleBinding", "角色绑定"),
    api_version: ROLE.api_version,
    kind: "RoleBinding",
    blank: r#"{"roleRef":{"apiGroup":"rbac.authorization.k8s.io","kind":"ClusterRole"},"subjects":[{"kind":"User"}]}"#,
    root: group(
        "",
        &[
            ANY_NAME,
            ROLE_REFERENCE,
            rows("subjects", "To", "授予对象", &SUBJECT).adding(&[(SUBJECT.label, r#"{"kind":"User"}"#)]).help(
                "Name a user or a group as Kubernetes sees it. For this console's accounts that includes the prefix, as in local:mei.",
                "请按 Kubernetes 所见的名称填写用户或用户组。本控制台的账号需带前缀，例如 local:mei。",
            ),
            FOLDED,
        ],
    ),
    locks: &[
        NAME_LOCK,
        lock("roleRef", Label("A binding keeps its role. Create another one.", "绑定创建后不能更换角色。请另建一个。")),
    ],
    ..Form::GENERATED
};

pub const CLUSTER_ROLE_BINDING: Form =
    Form { title: Label("ClusterRoleBinding", "集群角色绑定"), kind: "ClusterRoleBinding", ..ROLE_BINDING };

fn names(resource: &str) -> Suggestions {
    Suggestions::Ask(SuggestionQuery::Names { resource: resource.to_owned() })
}

fn groups(_: &Context) -> Suggestions {
    Suggestions::Ask(SuggestionQuery::ApiGroups)
}

fn resources(resource: &Context) -> Suggestions {
    let groups = PolicyRule::of(resource.row()).api_groups().iter().map(str::to_owned).collect();
    Suggestions::Ask(SuggestionQuery::Resources { groups })
}

fn roles(name: &Context) -> Suggestions {
    names(if name.sibling_text("kind") == "Role" { ROLES } else { CLUSTER_ROLES })
}

/// Only those of the binding's own namespace.
fn accounts(name: &Context) -> Suggestions {
    let is_here = name.sibling_text("kind") == "ServiceAccount" && name.sibling_text("namespace").is_empty();
    if is_here { names(SERVICE_ACCOUNTS) } else { Suggestions::Known(Vec::new()) }
}

fn is_one_word(word: &Context) -> Option<Text> {
    let is_several = word.value().as_str()?.contains([',', ' ', '、', ';']);
    is_several.then(|| {
        text!(
            "Put one in each row. Kubernetes would take this as a single word.",
            "请每行填写一项。Kubernetes 会把这些内容当作一个词。"
        )
    })
}

fn is_a_group(group: &Context) -> Option<Text> {
    let is_core = ["core", "v1", r#""""#].contains(&group.value().as_str()?);
    is_core.then(|| text!("Leave it empty for the core group.", "核心分组请留空。")).or_else(|| is_one_word(group))
}

fn has_namespace(namespace: &Context) -> Option<Text> {
    let is_needed = namespace.object()["kind"] == "ClusterRoleBinding"
        && TypedReference::of(namespace.row()).kind() == "ServiceAccount";
    (is_needed && namespace.value().is_null()).then(|| text!("Namespace is required.", "名称空间不能为空。"))
}
