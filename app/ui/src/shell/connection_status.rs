//! The state of the tab's connection to the console.

use leptos::prelude::*;

use crate::identity;
use crate::runtime::live;
use crate::runtime::live::ConnectionState;
use crate::widgets::{Notice, Tone, local_time};

#[component]
pub fn ConnectionIndicator() -> impl IntoView {
    let shown = Memo::new(|_| match live::connection_state() {
        ConnectionState::Connecting => ("connecting", t!("Connecting", "连接中")),
        ConnectionState::Live => ("connected", t!("Connected", "已连接")),
        ConnectionState::Polling => ("connected", t!("Polling", "轮询中")),
        ConnectionState::Offline => ("lost", t!("Offline", "已离线")),
        ConnectionState::SignedOut => ("lost", t!("Signed out", "已退出登录")),
    });
    view! {
        <span class="link-indicator" role="status" aria-label=t!("Connection", "连接状态") data-state=move || shown.get().0>
            <span>{move || shown.get().1}</span>
        </span>
    }
}

#[component]
pub fn ConnectionBanner() -> impl IntoView {
    let words = Memo::new(|_| match (live::connection_state(), live::stale_since().as_deref().map(local_time)) {
        (ConnectionState::SignedOut, _) if identity::can_sign_in_again() => {
            Some(t!("You are signed out. ", "您已退出登录。"))
        }
        (ConnectionState::SignedOut, _) => Some(t!(
            "You are signed out. Open the link that kubridge printed in another tab; this page then carries on.",
            "您已退出登录。请在另一个标签页中打开 kubridge 打印的链接，本页面随后会继续工作。"
        )),
        (ConnectionState::Offline, Some(since)) => Some(t!(
            "Kubridge does not answer. This page is as it was at {since}, and catches up once the connection is back.",
            "Kubridge 没有响应。本页面停留在 {since} 时的状态，连接恢复后会自动更新。"
        )),
        (_, Some(since)) => Some(t!(
            "The cluster does not answer. Parts of this page are as they were at {since}, and catch up once it does.",
            "集群没有响应。本页面的部分内容停留在 {since} 时的状态，集群恢复后会自动更新。"
        )),
        (_, None) => live::outdated().then(|| {
            t!("Kubridge was upgraded. Reload the page when you are ready.", "Kubridge 已升级，请在方便时刷新页面。")
        }),
    });
    let sign_in = || {
        let button = || view! { <button type="button" class="button small" on:click=|_| identity::reopen_dialog()>{t!("Sign in again", "重新登录")}</button> };
        (live::connection_state() == ConnectionState::SignedOut && identity::can_sign_in_again()).then(button)
    };
    move || {
        words
            .get()
            .map(|words| view! { <div class="banner" role="alert"><Notice tone=Tone::Warning>{words}{sign_in}</Notice></div> })
    }
}
