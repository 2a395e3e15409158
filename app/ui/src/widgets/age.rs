//! Times, as ages and in the user's own format.

use std::sync::LazyLock;
use std::time::Duration;

use js_sys::Date;
use leptos::prelude::*;

static NOW: LazyLock<ArcRwSignal<f64>> = LazyLock::new(|| {
    set_interval(|| NOW.set(Date::now()), Duration::from_secs(1));
    ArcRwSignal::new(Date::now())
});

/// An RFC 3339 time, as the user's clock and language write it.
pub fn local_time(time: &str) -> String {
    Date::new(&time.into())
        .to_locale_string(crate::runtime::language::current().tag(), &wasm_bindgen::JsValue::UNDEFINED)
        .into()
}

/// How long ago an RFC 3339 time was, ticking.
#[component]
pub fn Age(#[prop(into)] time: String) -> impl IntoView {
    let then = Date::parse(&time);
    let age =
        Memo::new(move |_| if then.is_nan() { "—".to_owned() } else { span(((NOW.get() - then) / 1000.0) as u64) });
    // The browser takes long to format its first date, so that waits for the pointer.
    let exact = time.clone();
    let explain = move |event: leptos::ev::PointerEvent| {
        event_target::<web_sys::HtmlElement>(&event).set_title(&local_time(&exact))
    };
    view! { <time datetime=time on:pointerenter=explain>{move || age.get()}</time> }
}

fn span(seconds: u64) -> String {
    let (minutes, hours, days) = (seconds / 60, seconds / 3600, seconds / 86400);
    match seconds {
        _ if days > 1 => t!("{days}d", "{days} 天"),
        _ if hours > 1 => t!("{hours}h", "{hours} 小时"),
        _ if minutes > 1 => t!("{minutes}m", "{minutes} 分钟"),
        _ => t!("{seconds}s", "{seconds} 秒"),
    }
}
