//! The namespaces that menus and trees offer.

use kubridge_model::base::natural;
use kubridge_model::kube::resources::NAMESPACES;
use kubridge_model::list::{Freshness, ListQuery};
use leptos::prelude::*;

use super::{console, live};

/// More are reached by typing.
const LISTED_NAMESPACES: usize = 200;

/// The namespaces that the user can be offered.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Namespaces {
    pub names: Vec<String>,
    /// Why there may be others.
    pub caveat: Option<String>,
}

/// Follows the namespaces of `clusters` whose names hold `search`. No clusters follow nothing.
pub fn follow_namespaces(clusters: Signal<Vec<String>>, search: Signal<String>) -> Memo<Namespaces> {
    let feed = live::follow_list(Signal::derive(move || {
        let clusters = Some(clusters.get()).filter(|clusters| !clusters.is_empty())?;
        let (resource, sort) = (NAMESPACES.to_owned(), "name".to_owned());
        Some(ListQuery {
            resource,
            clusters,
            search: search.get(),
            search_in: Some("name".to_owned()),
            sort,
            size: LISTED_NAMESPACES,
            ..Default::default()
        })
    }));
    Memo::new(move |_| {
        let Some(page) = feed.get().ready() else { return Namespaces::default() };
        let mut names: Vec<_> = page.rows.iter().map(|row| row.name.clone()).collect();
        let failed = page.sources.iter().filter(|source| matches!(source.freshness, Freshness::Failed(_)));
        let caveat = if failed.clone().next().is_some() {
            Some(t!("The namespaces cannot be listed. Type the name of one.", "无法列出名称空间，请直接输入名称。"))
        } else {
            (page.total > page.rows.len())
                .then(|| t!("There are more. Type to find them.", "还有更多，请输入名称查找。"))
        };
        names.extend(failed.filter_map(|source| console::usual_namespace(&source.cluster)));
        names.sort_by(|a, b| natural::compare(a, b));
        names.dedup();
        Namespaces { names, caveat }
    })
}
