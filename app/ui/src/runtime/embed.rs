//! The console inside a portal's frame. `frontend/portal.ts` carries the messages and checks their origins.

use kubridge_model::base::route::{Query, Route};
use kubridge_model::base::text::Language;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::runtime::{language, router};

#[wasm_bindgen(raw_module = "kubridge-loader")]
extern "C" {
    #[wasm_bindgen(js_name = joinPortal)]
    fn join_portal(path: &str, navigate: JsValue);

    #[wasm_bindgen(js_name = reportNavigation)]
    fn report_navigation(path: &str);
}

/// Whether the URL asks for the page without the navigation around it.
pub fn is_embedded() -> bool {
    matches!(router::query().get("embed"), Some("1" | "true"))
}

pub(crate) fn start() {
    let path = Memo::new(|_| reported_path(&router::route(), router::query()));
    join_portal(&path.get_untracked(), Closure::<dyn Fn(String)>::new(navigate).into_js_value());
    Effect::watch(move || path.get(), |path, _, _| report_navigation(path), false);
}

fn reported_path(route: &Route, query: Query) -> String {
    format!("{}{}", route.path(), query.without(&router::STICKY))
}

/// The address is rebuilt from its route, so a message can lead to a page of the console and nowhere else.
fn navigate(asked: String) {
    let (path, query) = asked.split_once('?').unwrap_or((&asked, ""));
    let (route, query) = (Route::parse(path), Query::parse(query));
    if route == Route::NotFound || !path.starts_with('/') {
        leptos::logging::warn!("Kubridge has no page at {asked}");
        return;
    }
    let href = router::href(&route, query.clone());
    if query.get("lang").and_then(Language::from_tag).is_some_and(|wanted| wanted != language::current()) {
        let _ = window().location().assign(&href);
        return;
    }
    // A portal may send back the path that it was told, which must not add to the history.
    if reported_path(&route, query) == untrack(|| reported_path(&router::route(), router::query())) {
        router::replace(&href);
    } else {
        router::go(&href);
    }
    if let (Some(theme @ ("light" | "dark")), Some(root)) =
        (untrack(router::query).get("theme"), document().document_element())
    {
        let _ = root.set_attribute("data-theme", theme);
    }
}
