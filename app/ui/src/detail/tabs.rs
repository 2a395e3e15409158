//! The tabs of an object's page. The URL's `tab` names the one that is shown.

use kubridge_model::base::route::Query;
use kubridge_model::base::text::Label;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::runtime::router;

const PARAMETER: &str = "tab";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tab {
    pub id: &'static str,
    pub title: Label,
    /// Those of its own in the URL. A link that has one and names no tab leads to this tab.
    pub parameters: &'static [&'static str],
}

impl Tab {
    pub const OVERVIEW: Self = Self { id: "", title: Label("Overview", "概览"), parameters: &[] };

    /// Of this page, with this tab shown.
    pub fn href(self, query: Query) -> String {
        router::href(&untrack(router::route), query.with(PARAMETER, self.id))
    }
}

pub fn current(tabs: Vec<Tab>) -> Memo<Tab> {
    let current = Memo::new(move |_| {
        let query = router::query();
        let is_meant = |tab: &&Tab| match query.get(PARAMETER) {
            Some(id) => id == tab.id,
            None => tab.parameters.iter().any(|key| query.get(key).is_some()),
        };
        tabs.iter().find(is_meant).copied().unwrap_or(Tab::OVERVIEW)
    });
    // Or clearing that parameter would leave the tab.
    Effect::new(move || {
        let id = current.get().id;
        if !id.is_empty() && untrack(router::query).get(PARAMETER).is_none() {
            router::update_query(|query| query.with(PARAMETER, id));
        }
    });
    current
}

/// Nothing for a page without tabs.
pub fn bar(tabs: &[Tab], current: Memo<Tab>) -> AnyView {
    let link = |tab: Tab| {
        let href = move || {
            let left = if current.get() == tab { &[] } else { current.get().parameters };
            tab.href(router::query().without(left))
        };
        view! { <a href=href aria-current=move || (current.get() == tab).then_some("true")>{tab.title.localize()}</a> }
    };
    let links = [Tab::OVERVIEW].iter().chain(tabs).copied().map(link).collect_view();
    (!tabs.is_empty()).then(|| view! { <nav class="tabs" aria-label=t!("Tabs", "页签")>{links}</nav> }).into_any()
}
