//! The ways to sign in that the console offers, as they work where the page is shown.

use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::Methods;
use leptos::prelude::*;

use super::{form, popup};
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{ErrorNotice, Notice, Tone};

/// With `stay`, the page is not left for the provider's.
pub fn choices(methods: Methods, stay: bool, done: Callback<()>) -> AnyView {
    let here = format!("{}{}", router::route().path(), router::query());
    if let Some(cookie_error) = popup::cookie_error() {
        let page = format!("{}{}{}", router::base(), router::route().path(), router::query().with("embed", ""));
        return view! {
            <Notice tone=Tone::Error>{cookie_error.message.localize()}</Notice>
            <a class="button" href=page target="_blank">{t!("Open in a tab of its own", "在新标签页中打开")}</a>
        }
        .into_any();
    }
    let (framed, failure) = (popup::is_in_frame(), RwSignal::<Option<Error>>::new(methods.failure.clone()));
    let open = popup::open_callback(done, failure);
    let button = move |words: String, class: &'static str, at_provider: bool| {
        view! { <button type="button" class=class on:click=move |_| open.run(at_provider)>{words}</button> }.into_any()
    };
    let provider = methods.oidc.clone().map(|label| {
        let words = t!("Sign in with {label}", "使用 {label} 登录");
        if framed || stay {
            return button(words, "button primary", true);
        }
        view! { <a class="button primary" href=popup::provider_url(&here)>{words}</a> }.into_any()
    });
    let class = if provider.is_some() { "button" } else { "button primary" };
    let other = match (&methods.local, framed) {
        // A password is typed only where the address bar shows whose page asks for it.
        (Some(_), true) => Some(button(t!("Sign in with a password", "使用密码登录"), class, false)),
        (Some(prefix), false) => Some(form::password_form(prefix, class, done)),
        (None, _) => provider.is_none().then(|| button(t!("Sign in", "登录"), class, false)).filter(|_| framed || stay),
    };
    let advice = if methods.personal() {
        Some(t!(
            "This is a personal console. First open the link that kubridge printed in a tab of this browser.",
            "这是个人模式的控制台。请先在此浏览器的标签页中打开 kubridge 打印的链接。"
        ))
    } else {
        (methods.local.is_none() && provider.is_none()).then(|| {
            t!(
                "This console is reached through a proxy, which signs people in. Use the proxy's address.",
                "此控制台需要通过负责登录的代理访问。请使用代理的地址。"
            )
        })
    };
    let divider = (provider.is_some() && other.is_some()).then(|| view! { <p class="divider">{t!("or", "或")}</p> });
    view! {
        {move || failure.get().map(|error| view! { <ErrorNotice error=error /> })}
        {advice.map(|words| view! { <p class="muted">{words}</p> })}
        {provider}{divider}{other}
    }
    .into_any()
}
