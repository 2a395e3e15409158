//! The dialogs of the Users page.

use futures::FutureExt;
use kubridge_api::identity::{change_account, create_account, list_users};
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::identity::accounts::{Account, AccountChange, Profile, split_groups};
use kubridge_model::text;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::state::Users;
use crate::features::admin::account::sign_ins;
use crate::features::admin::editing::{close_unchanged, open_on_current};
use crate::widgets::{Dialog, Request, dialog, required_field, snippet};

pub fn create(users: Users) {
    dialog::open(move |close| edit_form(users, None, close));
}

pub fn edit(users: Users, name: String) {
    let opening = async move {
        let directory = list_users().await?;
        let Some(shown) = untrack(|| users.directory()) else { return Ok(()) };
        let account = directory.accounts.iter().find(|one| one.name == name).cloned();
        // Drawing the table anew would replace the button that the focus returns to.
        if account.as_ref().is_none_or(|account| !shown.accounts.contains(account)) {
            users.0.set(Some(Ok(directory)));
        }
        let gone = || Error::new(ErrorKind::NotFound, text!("There is no user {name}.", "用户 {name} 不存在。"));
        let account = account.ok_or_else(gone)?;
        dialog::open(move |close| edit_form(users, Some(account.clone()), close));
        Ok(())
    };
    open_on_current(opening.boxed_local());
}

/// For a new account if none is given.
fn edit_form(users: Users, account: Option<Account>, close: Callback<()>) -> AnyView {
    let prefix = users.directory().and_then(|all| all.local_prefix).unwrap_or_default();
    let shown = account.as_ref().map(|one| Profile::without_prefix(&prefix, &one.groups, one.appointed));
    let shown = shown.unwrap_or_default();
    let (groups, administrator) = (RwSignal::new(shown.groups.join(", ")), RwSignal::new(shown.administrator));
    let (new, known) = (account.is_none(), account.map(|one| one.name).unwrap_or_default());
    let title = if new { t!("New account", "新建账号") } else { t!("Edit {known}", "编辑 {known}") };
    let (name, request) = (RwSignal::new(known), Request::default());
    let submit = move |event: SubmitEvent| {
        let name = name.get_untracked();
        let after =
            Profile { groups: split_groups(&groups.get_untracked()), administrator: administrator.get_untracked() };
        let edit = Edit { before: shown.clone(), after };
        let work = async move {
            let password = if new {
                Some(create_account(name.clone(), edit.after).await?)
            } else if edit.is_empty() {
                close_unchanged(close);
                return Ok(());
            } else {
                change_account(name.clone(), AccountChange::Edit(edit)).await?
            };
            finish(users, name, password, close);
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    let hint = t!(
        "Separate them with commas. Kubernetes sees “{prefix}” before the name and before each group.",
        "多个用户组用逗号分隔。在 Kubernetes 中，用户名和每个用户组都带有前缀 “{prefix}”。"
    );
    view! {
        <Dialog title=title on_close=close>
            <form on:submit=submit>
                <div class="dialog-body">
                    {new.then(|| required_field(t!("User name", "用户名"), "off", name, true))}
                    <div class="field">
                        <label class="field">{t!("Groups", "用户组")}<input spellcheck="false" data-autofocus=!new bind:value=groups /></label>
                        <span class="hint">{hint}</span>
                    </div>
                    <label class="check">
                        <input type="checkbox" bind:checked=administrator />
                        <span>
                            {t!("Administrator", "管理员")}
                            <span class="hint">{t!("Changes this console's settings, users and clusters.", "可以修改此控制台的设置、用户和集群。")}</span>
                        </span>
                    </label>
                    {request.notice()}
                </div>
                {request.footer(false, close)}
            </form>
        </Dialog>
    }
    .into_any()
}

pub fn verb(change: &AccountChange) -> String {
    match change {
        AccountChange::Edit(_) => t!("Edit", "编辑"),
        AccountChange::Disable => t!("Disable", "禁用"),
        AccountChange::Enable => t!("Enable", "启用"),
        AccountChange::ResetPassword => t!("Reset password", "重置密码"),
        AccountChange::SignOut => t!("Revoke all", "全部撤销"),
        AccountChange::Remove => t!("Remove", "删除"),
    }
}

fn consequence(change: &AccountChange) -> String {
    match change {
        AccountChange::Disable => t!(
            "Their sign-ins, open terminals and access keys stop, until you enable them again.",
            "该用户的登录会话、已打开的终端和访问密钥都将失效，直到重新启用。"
        ),
        AccountChange::ResetPassword => t!(
            "Their sign-ins end, and you get a one-time password to pass on. Their access keys keep working: revoke those too if the account was stolen.",
            "该用户的登录会话将结束，您会得到一个一次性密码以转交给对方。其访问密钥仍然有效：如果账号已被盗用，请一并撤销。"
        ),
        AccountChange::Remove => t!(
            "Their sign-ins and access keys go too. RoleBindings stay in the clusters. A provider or a proxy can still sign them in anew: to keep them out, disable them instead.",
            "该用户的登录会话和访问密钥将一并删除，集群中的 RoleBinding 不受影响。身份提供方或代理仍可让其重新登录；如需阻止，请改用禁用。"
        ),
        AccountChange::SignOut => {
            t!("Their sign-ins and open terminals end.", "该用户的登录会话和已打开的终端都将结束。")
        }
        AccountChange::Enable | AccountChange::Edit(_) => t!("They can sign in again.", "该用户将可以重新登录。"),
    }
}

pub fn confirm(users: Users, name: String, change: AccountChange) {
    dialog::open(move |close| {
        let (title, words, request) = (format!("{}: {name}", verb(&change)), consequence(&change), Request::default());
        let dangerous = change != AccountChange::Enable;
        let (name, change) = (name.clone(), change.clone());
        let submit = move |event: SubmitEvent| {
            let (name, change) = (name.clone(), change.clone());
            let work = async move {
                let password = change_account(name.clone(), change).await?;
                finish(users, name, password, close);
                Ok(())
            };
            request.submit(&event, work.boxed_local());
        };
        view! {
            <Dialog title=title on_close=close>
                <form on:submit=submit>
                    <div class="dialog-body"><p>{words}</p>{request.notice()}</div>
                    {request.footer(dangerous, close)}
                </form>
            </Dialog>
        }
        .into_any()
    });
}

fn finish(users: Users, name: String, password: Option<String>, close: Callback<()>) {
    users.load();
    let Some(password) = password else { return close.try_run(()).unwrap_or_default() };
    dialog::open(move |close| {
        let (name, password) = (name.trim(), Signal::stored(password.clone()));
        let title = t!("Password for {name}", "{name} 的密码");
        view! {
            <Dialog title=title on_close=close>
                <div class="dialog-body">
                    <p>{t!(
                        "Pass this on; it is not shown again. At their first sign-in they choose their own.",
                        "请将此密码转交给用户，它不会再次显示。用户首次登录时需要设置自己的密码。"
                    )}</p>
                    {snippet(t!("One-time password", "一次性密码"), password)}
                </div>
                <footer>{dialog::done_button(close)}</footer>
            </Dialog>
        }
        .into_any()
    });
}

pub fn sign_ins(users: Users, name: String) {
    users.load();
    dialog::open(move |close| {
        let (title, name) = (t!("Sign-ins of {name}", "{name} 的登录会话"), StoredValue::new(name.clone()));
        let changed = Callback::new(move |()| users.load());
        let table = move || {
            let account = users.directory()?.accounts.into_iter().find(|one| one.name == name.get_value())?;
            Some(sign_ins::table(&account, "", changed))
        };
        view! {
            <Dialog title=title class="wide" on_close=close>
                <div class="dialog-body"><div class="card">{table}</div></div>
                <footer>
                    <button type="button" class="button danger" on:click=move |_| confirm(users, name.get_value(), AccountChange::SignOut)>
                        {verb(&AccountChange::SignOut)}
                    </button>
                    {dialog::close_button(close)}
                </footer>
            </Dialog>
        }
        .into_any()
    });
}
