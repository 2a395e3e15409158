//! Saying that something is loading, empty, noteworthy or wrong.

use kubridge_model::base::error::{Error, ErrorKind};
use leptos::prelude::*;

use super::{Icon, icon};
use crate::runtime::language::Localize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Info,
    Success,
    Warning,
    Error,
}

#[component]
pub fn Notice(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    let (class, shape, role) = match tone {
        Tone::Info => ("notice", Icon::INFO, "note"),
        Tone::Success => ("notice success", Icon::CHECK, "status"),
        Tone::Warning => ("notice warning", Icon::WARNING, "note"),
        Tone::Error => ("notice error", Icon::CROSS, "alert"),
    };
    view! { <div class=class role=role>{icon(shape)}<div>{children()}</div></div> }
}

/// An error inside a page or a dialog.
#[component]
pub fn ErrorNotice(error: Error) -> impl IntoView {
    view! { <Notice tone=Tone::Error>{error.message.localize()}{original_message(&error)}</Notice> }
}

/// An error in the place of a page's content. The children say what can be done instead.
#[component]
pub fn ErrorScreen(error: Error, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let (shape, title) = match error.kind {
        ErrorKind::SignedOut => (Icon::LOCK, t!("Not signed in", "尚未登录")),
        ErrorKind::Forbidden | ErrorKind::ReadOnly => (Icon::LOCK, t!("Forbidden", "没有权限")),
        ErrorKind::Credentials => (Icon::LOCK, t!("Cannot log in to the cluster", "无法登录集群")),
        ErrorKind::Offline => (Icon::UNPLUGGED, t!("Offline", "已离线")),
        ErrorKind::Unreachable => (Icon::UNPLUGGED, t!("Cluster unreachable", "无法连接集群")),
        ErrorKind::NotServed => (Icon::DASH, t!("Not served by this cluster", "此集群不提供该资源")),
        ErrorKind::NotFound => (Icon::SEARCH, t!("Not found", "未找到")),
        _ => (Icon::WARNING, t!("This cannot be shown", "无法显示")),
    };
    view! {
        <div role="alert">
            <EmptyState shape=shape title=title>
                <p>{error.message.localize()}</p>
                {children.map(|children| children())}
                {original_message(&error)}
            </EmptyState>
        </div>
    }
}

#[component]
pub fn EmptyState(shape: Icon, title: String, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    view! { <div class="empty-state">{icon(shape)}<h2>{title}</h2>{children.map(|children| children())}</div> }
}

#[component]
pub fn Loading() -> impl IntoView {
    view! { <div class="loading" role="status"><span class="spinner"></span>{t!("Loading…", "加载中…")}</div> }
}

pub(super) fn original_message(error: &Error) -> AnyView {
    let detail = error.detail.clone().filter(|detail| !detail.is_empty());
    let folded = |detail: String| view! { <details class="original"><summary>{t!("Details", "详细信息")}</summary><pre tabindex="0">{detail}</pre></details> };
    detail.map(folded).into_any()
}
