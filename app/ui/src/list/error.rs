//! A list that cannot be shown, and where its reader may have rights instead.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::Route;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use crate::runtime::scope::Scope;
use crate::runtime::{console, scope};
use crate::widgets::ErrorScreen;

pub fn error_screen(error: Error) -> AnyView {
    let (scope, is_forbidden) = (scope::current(), error.kind == ErrorKind::Forbidden);
    let narrower = (is_forbidden && scope.namespaces.is_empty()).then(|| namespace_choice(&scope));
    let ask = (is_forbidden && console::info().user.is_some()).then(|| {
        let href = scope.href(&Route::Page(PageId::Account));
        view! { <a href=href>{t!("Who you are to Kubernetes, and what to ask for", "查看您在 Kubernetes 中的身份并申请权限")}</a> }
    });
    view! { <ErrorScreen error=error>{narrower}{ask}</ErrorScreen> }.into_any()
}

/// Who may not list a whole cluster often may list one namespace.
fn namespace_choice(scope: &Scope) -> AnyView {
    let likely = scope
        .clusters
        .iter()
        .find_map(|cluster| scope::last_namespace(cluster).or_else(|| console::usual_namespace(cluster)));
    let (typed, clusters) = (RwSignal::new(likely.unwrap_or_default()), scope.clusters.clone());
    let open = move |event: SubmitEvent| {
        event.prevent_default();
        Scope { clusters: clusters.clone(), namespaces: vec![typed.read_untracked().trim().to_lowercase()] }.choose();
    };
    let label = t!("Your namespace", "您的名称空间");
    view! {
        <p>{t!("You may have rights in a single namespace.", "您可能只拥有某个名称空间的权限。")}</p>
        <form class="row" on:submit=open>
            <input required spellcheck="false" pattern=r".*\S.*" aria-label=label.clone() placeholder=label bind:value=typed />
            <button class="button primary">{t!("Open namespace", "打开名称空间")}</button>
        </form>
    }
    .into_any()
}
