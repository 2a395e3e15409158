//! Signing in through a window. A provider refuses to be framed, and a frame in another site has cookies of its own,
//! so the window signs in and hands its opener a single-use code. The window's cookie stays behind, and signs in the
//! logs, terminals and files that the frame opens later.

use js_sys::Reflect;
use kubridge_api::shell::describe_console;
use kubridge_model::base::error::Error;
use kubridge_model::base::route::Query;
use kubridge_model::text;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};

use super::request::post;
use crate::runtime::{language, router};
use crate::widgets::{EmptyState, ErrorScreen, Icon};

const PARAMETER: &str = "hand-over";
/// What stands before the code in the window's message.
const MESSAGE: &str = "kubridge:sign-in:";

pub fn is_in_frame() -> bool {
    window().top().ok().flatten().is_none_or(|top| top != window())
}

/// Whether this page is such a window.
pub fn is_hand_over() -> bool {
    untrack(router::query).get(PARAMETER).is_some() && !is_in_frame()
}

/// The address that leads to the provider, and from there to `page`, which is below the base path.
pub fn provider_url(page: &str) -> String {
    format!("{}/sign-in/oidc{}", router::base(), Query::default().with("return", page))
}

/// Why this frame cannot be signed in, if the browser keeps neither kind of cookie for it.
pub fn cookie_error() -> Option<Error> {
    let keeps = |attributes: &&str| {
        let write = |age| {
            let cookie = format!("kubridge_probe=1; Max-Age={age}; {attributes}");
            Reflect::set(&document(), &"cookie".into(), &cookie.into()).is_ok()
        };
        let read = || Reflect::get(&document(), &"cookie".into()).ok().and_then(|all| all.as_string());
        write(10) && read().is_some_and(|all| all.contains("kubridge_probe")) && write(0)
    };
    (is_in_frame() && !["SameSite=Strict", "SameSite=None; Secure; Partitioned"].iter().any(keeps)).then(no_cookies)
}

fn no_cookies() -> Error {
    Error::invalid(if window().location().protocol().is_ok_and(|protocol| protocol == "http:") {
        text!(
            "Kubridge cannot sign you in here: over plain HTTP, browsers keep no cookie for a frame inside another site. Serve Kubridge over HTTPS, or from the portal's own site.",
            "无法在此处登录 Kubridge：使用明文 HTTP 时，浏览器不会为其他站点中的内嵌页面保存 Cookie。请通过 HTTPS 提供 Kubridge，或将它部署在门户所在的站点下。"
        )
    } else {
        text!(
            "Kubridge cannot sign you in here: this browser keeps no cookie for the frame, not even a partitioned one. Allow cookies for Kubridge in the browser's settings.",
            "无法在此处登录 Kubridge：此浏览器不为内嵌页面保存任何 Cookie（包括分区 Cookie）。请在浏览器设置中允许 Kubridge 使用 Cookie。"
        )
    })
}

/// Gives the callback that opens the window, at the provider if it is given `true`. It must run inside a click.
pub fn open_callback(done: Callback<()>, failure: RwSignal<Option<Error>>) -> Callback<bool> {
    let opened = StoredValue::new_local(None::<web_sys::Window>);
    let listener = window_event_listener(ev::message, move |event| {
        let (own, source) = (window().location().origin(), event.source().map(JsValue::from));
        let popup =
            opened.get_value().filter(|popup| own == Ok(event.origin()) && source.as_ref() == Some(popup.as_ref()));
        if let Some(popup) = popup
            && let Some(code) = event.data().as_string().as_deref().and_then(|text| text.strip_prefix(MESSAGE))
        {
            let (_, redeemed) = (popup.close(), redeem(code.to_owned()));
            spawn_local(async move {
                match redeemed.await {
                    Ok(()) => _ = done.try_run(()),
                    Err(error) => _ = failure.try_set(Some(error)),
                }
            });
        }
    });
    on_cleanup(move || listener.remove());
    Callback::new(move |at_provider| {
        let theme = document().document_element().and_then(|root| root.get_attribute("data-theme"));
        let query = Query::default().with(PARAMETER, "1").with("lang", language::current().tag());
        let page = format!("/{}", query.with("theme", &theme.unwrap_or_default()));
        let url = if at_provider { provider_url(&page) } else { format!("{}{page}", router::base()) };
        let popup = window().open_with_url_and_target_and_features(&url, "_blank", "popup,width=520,height=680");
        let popup = popup.ok().flatten();
        failure.set(popup.is_none().then(|| {
            Error::invalid(text!(
                "The browser blocked the sign-in window. Allow pop-ups for this page, and try again.",
                "浏览器拦截了登录窗口。请允许此页面弹出窗口后重试。"
            ))
        }));
        opened.set_value(popup);
    })
}

async fn redeem(code: String) -> Result<(), Error> {
    // A proxy's user has no code: the window has only been to the proxy.
    if !code.is_empty() {
        post::<()>(if is_in_frame() { "/sign-in/code?framed=1" } else { "/sign-in/code" }, &code).await?;
    }
    // Saying that the cookie was dropped is better than asking to sign in for ever.
    describe_console().await.map(drop).map_err(|error| if is_in_frame() { no_cookies() } else { error.0 })
}

/// The window's last page. Only an opener of the console's own origin is sent the message, and it closes the window.
pub fn callback_page() -> AnyView {
    let outcome = RwSignal::new(None);
    spawn_local(async move {
        let code = post::<String>("/api/sign-in-code", &()).await;
        let opener = window().opener().ok().filter(JsValue::is_truthy).map(JsCast::unchecked_into::<web_sys::Window>);
        if let (Ok(code), Some(opener), Ok(own)) = (&code, opener, window().location().origin()) {
            let _ = opener.post_message(&format!("{MESSAGE}{code}").into(), &own);
        }
        outcome.set(Some(code.map(drop)));
    });
    let content = move || match outcome.get() {
        None => ().into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        // A provider's Cross-Origin-Opener-Policy cuts a window off its opener. The next one need not go there.
        Some(Ok(())) => view! {
            <EmptyState shape=Icon::CHECK title=t!("You are signed in", "您已登录")>
                <p>{t!(
                    "Close this window. If the page still asks you to sign in, press its button once more.",
                    "请关闭此窗口。如果原页面仍要求登录，请再点击一次登录按钮。"
                )}</p>
            </EmptyState>
        }
        .into_any(),
    };
    view! { <main class="doorway">{content}</main> }.into_any()
}
