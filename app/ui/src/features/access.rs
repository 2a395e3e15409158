//! The page that tells who can do something, and what somebody can do. Its question is its URL.

use kubridge_model::base::pages::PageId;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::access::actions::GrantAccess;
use kubridge_model::features::access::{Access, AccessQuery, Question, VERBS};
use kubridge_model::form::Draft;
use kubridge_model::kube::resources::ROLE_BINDINGS;
use leptos::prelude::*;

use crate::form;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{console, discovery, live, router, scope};
use crate::widgets::{
    Card, EmptyState, ErrorScreen, Icon, Loading, Notice, SearchBox, SectionLayout, Tone, section_body,
};

/// Each is a topic of the tab's stream.
const MAX_ANSWERS: usize = 8;
const USER: &str = "user";

pub fn grant(namespace: ObjectRef) {
    form::create_in(&GrantAccess::place(&namespace), "", "");
}

/// Asks for the namespace first.
pub fn grant_to(user: String) {
    let cluster = untrack(scope::current).clusters.pop().unwrap_or_default();
    form::ask_to_create(&cluster, ROLE_BINDINGS, Some((USER, user)));
}

/// Starts a new binding with the user that the URL names.
pub fn prefill(draft: Draft) -> Draft {
    match untrack(router::query).get(USER) {
        Some(user) => draft.starting_with("subjects", serde_json::json!([{"kind": "User", "name": user}])),
        None => draft,
    }
}

pub fn page() -> AnyView {
    let places = Memo::new(|_| {
        let scope = scope::current();
        let of_cluster = |cluster: &String| match scope.namespaces.as_slice() {
            [] => vec![(cluster.clone(), console::usual_namespace(cluster))],
            chosen => chosen.iter().map(|namespace| (cluster.clone(), Some(namespace.clone()))).collect(),
        };
        scope.clusters.iter().flat_map(of_cluster).collect::<Vec<_>>()
    });
    let is_asked = Memo::new(|_| Question::from_url(&router::query(), "").is_some());
    let answers = move || {
        match (is_asked.get(), places.get()) {
        (true, places) if places.len() <= MAX_ANSWERS => {
            places.into_iter().map(|(cluster, namespace)| untrack(|| answer(cluster, namespace))).collect_view().into_any()
        }
        (true, _) => view! { <Notice>{t!("Choose at most {MAX_ANSWERS} clusters or namespaces.", "最多选择 {MAX_ANSWERS} 个集群或名称空间。")}</Notice> }.into_any(),
        (false, _) => view! {
            <div class="card">
                <EmptyState shape=Icon::LOCK title=t!("Ask about a right, or about somebody", "查询某项权限，或某个对象的权限")>
                    <p>{t!("For example: who can get secrets, or create pods/exec?", "例如：谁可以 get secrets，或 create pods/exec？")}</p>
                </EmptyState>
            </div>
        }
        .into_any(),
    }
    };
    view! {
        <div class="page">
            <header class="page-header"><h1>{PageId::Access.title().localize()}</h1></header>
            {question()}
            {answers}
            <p class="hint">{t!(
                "Only RBAC is read. Other authorizers are not seen: a cloud's own roles, webhooks, the rights of nodes, and the group system:masters, which may do anything.",
                "这里只读取 RBAC，看不到其他鉴权方式：云厂商自己的角色、Webhook、节点的权限，以及可执行任何操作的 system:masters 用户组。"
            )}</p>
        </div>
    }
    .into_any()
}

fn question() -> AnyView {
    let of = router::parameter("of");
    let choice = move |(value, words): (&'static str, String)| {
        let choose = move |_| router::update_query(|query| query.with("of", value));
        view! { <button type="button" aria-pressed=move || (of.get() == value).to_string() on:click=choose>{words}</button> }
    };
    let choices = [
        ("", t!("Who can", "谁可以")),
        ("user", t!("A user", "用户")),
        ("group", t!("A group", "用户组")),
        ("account", t!("A service account", "服务账号")),
    ];
    let resources = move || {
        let served = discovery::resources(scope::current().clusters.first()?).get().ready()?;
        let names = served.iter().map(|one| one.resource.clone()).chain(["pods/exec", "pods/log"].map(str::to_owned));
        Some(names.map(|name| view! { <option value=name /> }).collect_view())
    };
    let subject = |label| view! { <SearchBox key="subject" shape=Icon::SEARCH label /> };
    let fields = move || {
        match of.get().as_str() {
        "" => view! {
            <SearchBox key="verb" shape=Icon::PENCIL label=t!("Verb (get)", "操作（get）") suggestions="access-verbs" />
            <SearchBox key="resource" shape=Icon::CUBE label=t!("Resource", "资源") suggestions="access-resources" />
            <SearchBox key="name" shape=Icon::TAG label=t!("Name (any)", "名称（任意）") />
        }
        .into_any(),
        "group" => subject(t!("Group", "用户组名称")).into_any(),
        "account" => subject(t!("Account, as namespace/name", "服务账号（名称空间/名称）")).into_any(),
        _ => view! {
            {subject(t!("User", "用户名"))}
            <SearchBox key="groups" shape=Icon::TAG label=t!("Their groups, with commas", "所属用户组，以逗号分隔") />
            <p class="hint">{t!("Kubernetes keeps no list of a user's groups.", "Kubernetes 不保存用户所属的用户组。")}</p>
        }
        .into_any(),
    }
    };
    view! {
        <div class="access-question" role="search">
            <div class="segmented" role="group" aria-label=t!("Question", "查询方式")>{choices.map(choice)}</div>
            {fields}
            <datalist id="access-verbs">{VERBS.iter().map(|verb| view! { <option value=*verb /> }).collect_view()}</datalist>
            <datalist id="access-resources">{resources}</datalist>
        </div>
    }
    .into_any()
}

fn answer(cluster: String, namespace: Option<String>) -> AnyView {
    let name = console::cluster_name(&cluster);
    let title = namespace
        .as_ref()
        .map_or_else(|| t!("{name}, all namespaces", "{name}，全部名称空间"), |own| format!("{name} · {own}"));
    let within = ObjectRef { cluster: cluster.clone(), ..ObjectRef::default() };
    let feed = live::follow(move || {
        let own = namespace.clone().unwrap_or_else(|| console::default_namespace(&cluster));
        let question = Question::from_url(&router::query(), &own)?;
        Some(AccessQuery { cluster: cluster.clone(), namespace: namespace.clone(), question })
    });
    let body = move || match feed.get() {
        Feed::Loading => view! { <Loading /> }.into_any(),
        Feed::Failed(error) => view! { <ErrorScreen error /> }.into_any(),
        Feed::Ready(found) => {
            let Access { grants, warnings } = &*found;
            let warnings = warnings
                .iter()
                .map(Localize::localize)
                .map(|words| view! { <Notice tone=Tone::Warning>{words}</Notice> });
            (warnings.collect_view(), section_body(grants, &within, SectionLayout::Card)).into_any()
        }
    };
    view! { <div class="sections access"><Card title>{body}</Card></div> }.into_any()
}
