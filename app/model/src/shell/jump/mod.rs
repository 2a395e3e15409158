//! What the text in the jump box leads to: pages, lists, and objects that list queries find by name.

mod places;

use std::sync::Arc;

pub use self::places::Destination;
use self::places::NameMatch;
use crate::base::error::{Error, ErrorKind};
use crate::base::route::Route;
use crate::base::text::{Text, half_width};
use crate::list::{Freshness, ListQuery, Page};
use crate::text;

/// Searched when the text names no kind, after the page's own.
const USUAL: [&str; 7] =
    ["deployments.apps", "daemonsets.apps", "statefulsets.apps", "services", "nodes", "namespaces", "pods"];
/// Kinds times clusters times namespaces. Each is a watch, and a piece of the stream's URL.
const MAX_WATCHES: usize = 64;
const MIN_LETTERS: usize = 2;
const ASKED_ROWS: usize = 20;
const ROWS_OF_EACH_KIND: usize = 5;
const SHOWN_PLACES: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jump {
    pub places: Vec<Destination>,
    pub clusters: Vec<String>,
    /// None means all.
    pub namespaces: Vec<String>,
    /// The resource of the page that the box was opened on.
    pub here: Option<String>,
    /// How many more topics the tab's stream can carry.
    pub room: usize,
}

/// The latest answer about one resource, perhaps to an earlier text.
pub type Answer = (ListQuery, Result<Arc<Page>, Error>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub route: Route,
    /// What a list is to be searched for.
    pub search: String,
    pub title: Text,
    /// An object's kind, or a list's resource.
    pub kind: Option<Text>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JumpResults {
    /// The best first.
    pub hits: Vec<Hit>,
    pub searching: bool,
    /// Why objects may be missing or out of date.
    pub error: Option<Error>,
}

impl Jump {
    /// A query starts a watch, so there is none until a name is being typed.
    pub fn queries(&self, text: &str) -> Vec<ListQuery> {
        let text = tidy(text);
        let (kinds, search) = match self.narrowed(&text) {
            Some((kind, search)) => (vec![kind], search),
            None => (self.usual_kinds(text.trim()), text.trim()),
        };
        let Some(affordable) = MAX_WATCHES.checked_div(self.clusters.len() * self.namespaces.len().max(1)) else {
            return Vec::new();
        };
        let query = |resource: &str| ListQuery {
            resource: resource.to_owned(),
            clusters: self.clusters.clone(),
            namespaces: self.namespaces.clone(),
            search: search.to_owned(),
            sort: "name".to_owned(),
            size: ASKED_ROWS,
            ..ListQuery::default()
        };
        kinds.into_iter().take(affordable.max(1).min(self.room)).map(query).collect()
    }

    /// Places whose name begins with the text, objects, the lists that hold more of them, and the other places.
    pub fn outcome(&self, text: &str, answers: &[Answer]) -> JumpResults {
        let text = tidy(text);
        let (narrowed, queries) = (self.narrowed(&text).is_some(), self.queries(&text));
        let (mut outcome, mut objects, mut lists) = (JumpResults::default(), Vec::new(), Vec::new());
        let mut errors = Vec::new();
        for query in &queries {
            let Some(list) = self.list(&query.resource) else { continue };
            let latest = answers.iter().find(|(asked, _)| asked.resource == query.resource);
            let page = latest.and_then(|(_, page)| page.as_ref().ok());
            let mut found = page.map(|page| objects_of(page, query, &list.title)).unwrap_or_default();
            found.truncate(if narrowed { ASKED_ROWS } else { ROWS_OF_EACH_KIND });
            let mut more = false;
            match latest.filter(|(asked, _)| asked == query).map(|(_, page)| page) {
                None => outcome.searching = true,
                Some(Err(error)) => errors.push(error),
                Some(Ok(page)) => {
                    outcome.searching |= page.syncing();
                    errors.extend(first_error(page));
                    more = page.total > found.len();
                }
            }
            lists.extend((more || narrowed).then(|| whole_list(list, &query.search)));
            objects.extend(found);
        }
        // Few may list all of the usual kinds, so a refusal is reported only if nothing could be searched.
        let all_refused = errors.len() == queries.len();
        outcome.error = errors.into_iter().find(|error| all_refused || error.kind != ErrorKind::Forbidden).cloned();
        objects.sort_by_key(|(fit, _)| *fit);

        let typed = text.trim();
        let mut places: Vec<_> = self.places.iter().filter_map(|place| Some((place.fit(typed)?, place))).collect();
        places.sort_by_key(|(fit, _)| *fit);
        places.truncate(SHOWN_PLACES);
        let (close, loose) = places.split_at(places.partition_point(|(fit, _)| *fit < NameMatch::Part));
        lists.retain(|list| !list.search.is_empty() || places.iter().all(|(_, place)| place.route != list.route));
        outcome.hits.extend(close.iter().map(|(_, place)| whole_list(place, "")));
        outcome.hits.extend(objects.into_iter().map(|(_, hit)| hit).chain(lists));
        outcome.hits.extend(loose.iter().map(|(_, place)| whole_list(place, "")));
        outcome
    }

    fn list(&self, resource: &str) -> Option<&Destination> {
        self.places.iter().find(|place| place.route.resource() == Some(resource))
    }

    /// The resource and the name of `kind/name` or `kind name`.
    fn narrowed<'a>(&'a self, text: &'a str) -> Option<(&'a str, &'a str)> {
        let (kind, name) = text.split_once('/').or_else(|| text.split_once(' '))?;
        let mut named = self.places.iter().filter(|place| place.fit(kind.trim()) == Some(NameMatch::Whole));
        Some((named.find_map(|place| place.route.resource())?, name.trim()))
    }

    fn usual_kinds(&self, typed: &str) -> Vec<&str> {
        if typed.chars().count() < MIN_LETTERS || typed.contains('/') {
            return Vec::new();
        }
        // Someone who is on the way to "deployments" should not have all the pods of a cluster read.
        let begins_a_place = self.places.iter().any(|place| place.fit(typed).is_some_and(|fit| fit < NameMatch::Part));
        let spare_pods = begins_a_place && self.namespaces.is_empty();
        let here = self.here.as_deref();
        let others = USUAL.into_iter().filter(|usual| Some(*usual) != here && !(spare_pods && *usual == "pods"));
        here.into_iter().chain(others).filter(|resource| self.list(resource).is_some()).collect()
    }
}

/// A space at the end is kept, as it ends a kind.
fn tidy(text: &str) -> String {
    text.chars().map(half_width).collect::<String>().trim_start().to_lowercase()
}

/// The rows that fit `query`, though `page` may answer an earlier one.
fn objects_of(page: &Page, query: &ListQuery, kind: &Text) -> Vec<(NameMatch, Hit)> {
    let found = page.rows.iter().filter_map(|row| {
        let (route, title) = (Route::detail(&row.target(&query.resource).object), Text::verbatim(&row.name));
        let fit = NameMatch::of(&row.name.to_lowercase(), &query.search)?;
        Some((fit, Hit { route, search: String::new(), title, kind: Some(kind.clone()) }))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|(fit, _)| *fit);
    found
}

fn whole_list(Destination { route, title, .. }: &Destination, search: &str) -> Hit {
    let Text { en, zh } = title;
    let title = match search {
        "" => title.clone(),
        _ => text!("All {en} with “{search}”", "名称包含“{search}”的全部{zh}"),
    };
    Hit { route: route.clone(), search: search.to_owned(), title, kind: route.resource().map(Text::verbatim) }
}

fn first_error(page: &Page) -> Option<&Error> {
    page.sources.iter().find_map(|source| match &source.freshness {
        Freshness::Stale { error, .. } | Freshness::Failed(error) => Some(error),
        Freshness::Live | Freshness::Syncing(_) => None,
    })
}

#[cfg(test)]
mod tests;
