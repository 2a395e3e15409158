//! The top bar's menu of whoever is signed in. It is a native popover, so Escape and a click outside close it.

use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::Route;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::request::post;
use crate::runtime::language::Localize;
use crate::runtime::{console, router, scope};
use crate::widgets::{Icon, icon, toast};

const PERSON: Icon = Icon("M8 2.5a2.7 2.7 0 100 5.4 2.7 2.7 0 000-5.4M2.8 13.5q.7-3.6 5.2-3.6t5.2 3.6");

pub fn user_menu() -> AnyView {
    let Some(user) = &console::info().user else { return ().into_any() };
    let (name, menu) = (user.name.as_str(), NodeRef::<html::Div>::new());
    view! {
        <button type="button" class="button quiet small user-button" popovertarget="user-menu" aria-label=t!("User: {name}", "用户：{name}")>
            {icon(PERSON)}<span>{name}</span>
        </button>
        <div id="user-menu" class="user-menu" popover="auto" node_ref=menu on:click=move |_| drop(menu.get_untracked().map(|menu| menu.hide_popover()))>
            <p><strong>{name}</strong>{user.administrator.then(|| view! { <span class="badge">{t!("Administrator", "管理员")}</span> })}</p>
            <a href=|| scope::current().href(&Route::Page(PageId::Account))>{PageId::Account.title().localize()}</a>
            <button type="button" on:click=|_| spawn_local(sign_out())>{t!("Sign out", "退出登录")}</button>
        </div>
    }
    .into_any()
}

async fn sign_out() {
    if !router::may_leave() {
        return;
    }
    match post::<Option<String>>("/api/sign-out", &()).await {
        Err(error) if error.kind != ErrorKind::SignedOut => toast::failure(error.message.localize()),
        next => router::leave(&next.ok().flatten().unwrap_or_else(|| format!("{}/", router::base()))),
    }
}
