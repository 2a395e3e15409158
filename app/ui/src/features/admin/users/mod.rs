//! Users: the local accounts, and whoever has come in through a provider or a proxy.

mod dialogs;
mod state;

use kubridge_model::base::pages::PageId;
use kubridge_model::identity::accounts::{Account, AccountChange, AccountSource};
use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use self::state::Users;
use super::account;
use super::account::group_chips;
use super::accounts_table::accounts_table;
use crate::features::access;
use crate::runtime::language::Localize;
use crate::runtime::{console, router};
use crate::widgets::{Age, EmptyState, ErrorScreen, Icon, Loading, SearchBox, icon, status};

/// More are reached by searching.
const SHOWN: usize = 200;

pub fn page() -> AnyView {
    if console::info().user.is_none() {
        return account::personal();
    }
    let (users, search) = (Users(RwSignal::new(None)), router::parameter("q"));
    users.load();
    let has_local = Memo::new(move |_| users.directory().is_some_and(|all| all.local_prefix.is_some()));
    let content = move || match users.0.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(directory)) => list(users, directory.accounts, search.get().trim().to_lowercase()),
    };
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Users.title().localize()}</h1>
                <span class="spacer"></span>
                <SearchBox key="q" shape=Icon::SEARCH label=t!("Search users and groups", "搜索用户或用户组") />
                <button type="button" class="button primary" hidden=move || !has_local.get() on:click=move |_| dialogs::create(users)>
                    {icon(Icon::PLUS)}{t!("New account", "新建账号")}
                </button>
            </header>
            <p class="muted">{t!(
                "Names and groups are as Kubernetes sees them. Rights in a cluster come from its RoleBindings alone.",
                "用户名和用户组均为 Kubernetes 中的名称。集群权限只由集群中的 RoleBinding 决定。"
            )}</p>
            <div class="card">{content}</div>
        </div>
    }
    .into_any()
}

fn list(users: Users, mut accounts: Vec<Account>, search: String) -> AnyView {
    accounts.retain(|one| one.groups.iter().chain([&one.name]).any(|name| name.to_lowercase().contains(&search)));
    if accounts.is_empty() {
        return view! { <EmptyState shape=Icon::SEARCH title=t!("Nothing matches", "没有匹配的结果") /> }.into_any();
    }
    let more = (accounts.len() > SHOWN).then(|| {
        view! { <p class="list-footer muted">{t!("There are more. Search to find them.", "还有更多，请通过搜索查找。")}</p> }
    });
    let columns = vec![
        t!("User", "用户"),
        t!("Source", "来源"),
        t!("Groups", "用户组"),
        t!("Status", "状态"),
        t!("Last sign-in", "最近登录"),
        t!("Sign-ins", "登录会话"),
    ];
    let rows = accounts.into_iter().take(SHOWN).map(|account| row(users, account)).collect_view();
    (accounts_table(columns, rows.into_any()), more).into_any()
}

fn row(users: Users, account: Account) -> AnyView {
    let own = console::info().user.as_ref().is_some_and(|user| user.name == account.name);
    let (local, kept) = (account.source == AccountSource::Local, StoredValue::new(account.clone()));
    let state = match (account.disabled, account.temporary_password) {
        (true, _) => status(Health::Neutral, t!("Disabled", "已禁用")),
        (_, true) => status(Health::Converging, t!("One-time password", "待设置密码")),
        _ => status(Health::Healthy, t!("Active", "正常")),
    };
    let changes = [
        local.then_some(AccountChange::ResetPassword),
        Some(if account.disabled { AccountChange::Enable } else { AccountChange::Disable }),
        Some(AccountChange::Remove),
    ];
    let buttons = changes.into_iter().flatten().filter(|_| !own).map(|change| {
        let (words, danger) = (dialogs::verb(&change), change == AccountChange::Remove);
        let ask = move |_| dialogs::confirm(users, kept.get_value().name, change.clone());
        view! { <button type="button" class="button quiet small" class:danger=danger on:click=ask>{words}</button> }
    });
    let edit = local.then(|| {
        view! { <button type="button" class="button quiet small" on:click=move |_| dialogs::edit(users, kept.get_value().name)>{t!("Edit", "编辑")}</button> }
    });
    let grant = (!console::clusters().is_empty()).then(|| {
        view! { <button type="button" class="button quiet small" on:click=move |_| access::grant_to(kept.get_value().name)>{t!("Grant access", "授予权限")}</button> }
    });
    let count = account.sign_ins.len();
    let seen = account
        .last_sign_in
        .map_or_else(|| t!("Never", "从未").into_any(), |time| view! { <Age time=time /> }.into_any());
    view! {
        <tr>
            <td><strong>{account.name}</strong>{account.administrator.then(|| view! { <span class="badge">{t!("Administrator", "管理员")}</span> })}</td>
            <td>{account.source.label().localize()}</td>
            <td class="wrap">{group_chips(&account.groups)}</td>
            <td>{state}</td>
            <td>{seen}</td>
            <td>
                <button type="button" class="button small" aria-label=t!("Sign-ins: {count}", "登录会话：{count}") on:click=move |_| dialogs::sign_ins(users, kept.get_value().name)>
                    {count}
                </button>
            </td>
            <td class="last">{grant}{edit}{buttons.collect_view()}</td>
        </tr>
    }
    .into_any()
}
