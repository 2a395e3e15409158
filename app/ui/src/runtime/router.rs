//! The address bar as signals. Routes are `model`'s typed ones, and a page with unsaved work can refuse to be left,
//! neither of which leptos_router offers.

use std::cell::RefCell;
use std::sync::LazyLock;

use kubridge_api::client::{ORIGIN_KEY, origin_key};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query, Route};
use leptos::ev;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};

/// Parameters that set how every page looks, and so follow the user from page to page.
pub(crate) const STICKY: [&str; 3] = ["embed", "lang", "theme"];

static BASE: LazyLock<String> = LazyLock::new(|| {
    let meta = document().query_selector("meta[name=kubridge-base]").ok().flatten();
    meta.and_then(|meta| meta.get_attribute("content")).unwrap_or_default()
});
static ROUTE: LazyLock<ArcRwSignal<Route>> = LazyLock::new(|| ArcRwSignal::new(address().0));
static QUERY: LazyLock<ArcRwSignal<Query>> = LazyLock::new(|| ArcRwSignal::new(address().1));

thread_local! {
    static UNSAVED: RefCell<Vec<Signal<bool>>> = const { RefCell::new(Vec::new()) };
}

/// Empty, or like `/ops/k8s`.
pub fn base() -> &'static str {
    &BASE
}

/// Of a stream, a socket or a transfer, such as `/api/stream`.
pub fn server_url(path: &str, query: Query) -> String {
    format!("{}{path}{}", base(), query.with(ORIGIN_KEY, &origin_key()))
}

pub fn route() -> Route {
    ROUTE.get()
}

pub fn query() -> Query {
    QUERY.get()
}

/// One parameter of the URL, empty when absent.
pub fn parameter(key: &'static str) -> Memo<String> {
    Memo::new(move |_| QUERY.with(|query| query.get(key).unwrap_or_default().to_owned()))
}

/// The URL of a page. A plain `<a>` to it is followed without a reload.
pub fn href(route: &Route, query: Query) -> String {
    let current = QUERY.get_untracked();
    let query = STICKY.iter().fold(query, |query, key| match (query.get(key), current.get(key)) {
        (None, Some(value)) => query.with(key, value),
        _ => query,
    });
    format!("{}{}{query}", base(), route.path())
}

pub fn detail_href(object: &ObjectRef) -> String {
    href(&Route::detail(object), Query::default())
}

pub fn page_href(object: &ObjectRef, page: ObjectPage, query: Query) -> String {
    href(&Route::Object(object.clone(), page), query)
}

pub fn go(href: &str) {
    if may_leave() {
        write_history(href, false);
        show_address();
    }
}

/// Goes to a page in the place of this one, which Back then skips. It does not ask about unsaved work.
pub fn replace(href: &str) {
    write_history(href, true);
    show_address();
}

/// Loads another document, once [`may_leave`] has agreed.
pub fn leave(url: &str) {
    UNSAVED.take();
    let _ = window().location().assign(url);
}

/// Changes this page's view state, without a new entry in the history.
pub fn update_query(change: impl FnOnce(Query) -> Query) {
    let query = change(QUERY.get_untracked());
    replace(&format!("{}{}{query}", base(), ROUTE.get_untracked().path()));
}

/// Asks before the page is left while `unsaved` holds, for as long as the calling component lives.
pub fn guard_leaving(unsaved: Signal<bool>) {
    UNSAVED.with_borrow_mut(|all| {
        all.retain(|signal| signal.try_get_untracked().is_some());
        all.push(unsaved);
    });
}

pub(crate) fn start() {
    window_event_listener(ev::click, |event| {
        if let Some(href) = own_link(&event) {
            event.prevent_default();
            go(&href);
        }
    });
    window_event_listener(ev::popstate, |_| {
        if may_leave() {
            show_address();
        } else {
            write_history(&href(&ROUTE.get_untracked(), QUERY.get_untracked()), false);
        }
    });
    window_event_listener(ev::beforeunload, |event| {
        if has_unsaved_work() {
            event.prevent_default();
        }
    });
}

fn has_unsaved_work() -> bool {
    UNSAVED.with_borrow(Clone::clone).iter().any(|unsaved| unsaved.try_get_untracked() == Some(true))
}

pub fn may_leave() -> bool {
    let question = t!("Leave this page? Your unsaved changes will be lost.", "离开此页面？未保存的修改将会丢失。");
    !has_unsaved_work() || window().confirm_with_message(&question).unwrap_or(true)
}

fn own_link(event: &ev::MouseEvent) -> Option<String> {
    let link = event.target()?.dyn_into::<web_sys::Element>().ok()?.closest("a:not([target], [download])").ok()??;
    let plain =
        !(event.default_prevented() || event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key());
    let is_page = |href: &String| {
        let path = href.split('?').next().and_then(|path| path.strip_prefix(base()));
        path.is_some_and(|path| path.starts_with('/') && Route::parse(path) != Route::NotFound)
    };
    link.get_attribute("href").filter(|href| plain && is_page(href))
}

fn address() -> (Route, Query) {
    let location = window().location();
    let path = location.pathname().unwrap_or_default();
    (Route::parse(path.strip_prefix(base()).unwrap_or(&path)), Query::parse(&location.search().unwrap_or_default()))
}

fn show_address() {
    let (route, query) = address();
    if ROUTE.with_untracked(|shown| *shown != route) {
        ROUTE.set(route);
        window().scroll_to_with_x_and_y(0.0, 0.0);
    }
    if QUERY.with_untracked(|shown| *shown != query) {
        QUERY.set(query);
    }
}

fn write_history(href: &str, replace: bool) {
    let Ok(history) = window().history() else { return };
    let _ = if replace {
        history.replace_state_with_url(&JsValue::NULL, "", Some(href))
    } else {
        history.push_state_with_url(&JsValue::NULL, "", Some(href))
    };
}

/// The page that [`page_setter`] has written as this value, counted from 0.
pub fn page_number(value: &str) -> usize {
    value.parse::<usize>().unwrap_or_default().saturating_sub(1)
}

/// Keeps a pager's page in the parameter `key`, counted from 1.
pub fn page_setter(key: &'static str) -> Callback<usize> {
    Callback::new(move |page: usize| update_query(|query| query.with(key, &(page + 1).to_string())))
}
