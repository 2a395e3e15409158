//! What the text in the jump box leads to: pages, lists, and objects that list queries find by name or image.

mod places;

use std::sync::Arc;

pub use self::places::Destination;
use self::places::NameMatch;
use crate::base::error::{Error, ErrorKind};
use crate::base::resource::ObjectRef;
use crate::base::route::Route;
use crate::base::text::{Text, half_width};
use crate::kube::resources::*;
use crate::list::columns::IMAGES;
use crate::list::row::Cell;
use crate::list::{ListQuery, Page};
use crate::{kinds, text};

/// Searched when the text names no kind, after the page's own. A wide scope can afford only the first ones.
const USUAL: [&str; 10] =
    [DEPLOYMENTS, DAEMON_SETS, STATEFUL_SETS, SERVICES, NODES, NAMESPACES, PODS, CRON_JOBS, JOBS, CONFIG_MAPS];
/// Searched by image. The last two mostly repeat the others, so only for a text that can be no name.
const WITH_IMAGES: [&str; 6] = [DEPLOYMENTS, DAEMON_SETS, STATEFUL_SETS, CRON_JOBS, JOBS, PODS];
const NAME: &str = "name";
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
    /// The objects whose pages were last seen, the latest first.
    pub recent: Vec<ObjectRef>,
    /// No cluster has told its short names yet, so `po web` would be taken for a name and looked for in many kinds.
    pub is_discovering: bool,
    /// How many more topics the tab's stream can carry.
    pub room: usize,
}

/// The latest answer about one column of one resource, perhaps to an earlier text.
pub type Answer = (ListQuery, Result<Arc<Page>, Error>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub route: Route,
    /// What a list is to be searched for.
    pub search: String,
    pub title: Text,
    /// An object's kind, or a list's resource.
    pub kind: Option<Text>,
    pub found_by: FoundBy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FoundBy {
    Name,
    Image(String),
    Recency,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JumpResults {
    /// The best first.
    pub hits: Vec<Hit>,
    pub searching: bool,
    /// Whether no answer that is still awaited could put another hit first.
    pub is_decided: bool,
    /// The titles of the usual kinds that this search leaves out.
    pub unsearched: Vec<Text>,
    /// Why objects may be missing or out of date.
    pub error: Option<Error>,
}

impl Jump {
    /// A query starts a watch, so there is none until a name is being typed.
    pub fn queries(&self, text: &str) -> Vec<ListQuery> {
        let text = tidy(text);
        let (kind, search) = self.narrowed(&text).map_or((None, text.trim()), |(kind, search)| (Some(kind), search));
        let (by_name, by_image) = match kind {
            Some(kind) => {
                (vec![kind], Vec::from_iter((!search.is_empty() && WITH_IMAGES.contains(&kind)).then_some(kind)))
            }
            None if search.chars().count() < MIN_LETTERS => Default::default(),
            // The names of RBAC objects can hold a colon.
            None if is_image(search) => {
                (Vec::from_iter(self.here.as_deref().filter(|_| !search.contains('/'))), WITH_IMAGES.to_vec())
            }
            None => (self.usual_kinds(search), WITH_IMAGES[..4].to_vec()),
        };
        let Some(affordable) = MAX_WATCHES.checked_div(self.clusters.len() * self.namespaces.len().max(1)) else {
            return Vec::new();
        };
        let query = |(resource, column): (&str, &str)| ListQuery {
            resource: resource.to_owned(),
            clusters: self.clusters.clone(),
            namespaces: self.namespaces.clone(),
            search: search.to_owned(),
            search_in: Some(column.to_owned()),
            sort: NAME.to_owned(),
            size: ASKED_ROWS,
            ..ListQuery::default()
        };
        let all = by_name.into_iter().map(|kind| (kind, NAME)).chain(by_image.into_iter().map(|kind| (kind, IMAGES)));
        // Two queries about one kind share its watches.
        let (mut watched, mut kept) = (Vec::new(), Vec::new());
        for (kind, column) in all.filter(|(kind, _)| self.list(kind).is_some()) {
            if watched.len() < affordable.max(1) && !watched.contains(&kind) {
                watched.push(kind);
            }
            kept.extend(watched.contains(&kind).then_some((kind, column)));
        }
        kept.truncate(if self.is_discovering { 0 } else { self.room });
        // Pods bear the names of what made them.
        kept.sort_by_key(|(kind, column)| (*column == IMAGES, *kind == PODS && self.here.as_deref() != Some(PODS)));
        kept.into_iter().map(query).collect()
    }

    /// Places whose name begins with the text, objects, the lists that hold more of them, and the other places. With no
    /// text, recent objects come first.
    pub fn outcome(&self, text: &str, answers: &[Answer]) -> JumpResults {
        let text = tidy(text);
        let (narrowed, queries) = (self.narrowed(&text).is_some(), self.queries(&text));
        let (mut outcome, mut objects, mut lists) = (JumpResults::default(), Vec::new(), Vec::new());
        let (mut errors, mut first_awaited) = (Vec::new(), None);
        for (turn, query) in queries.iter().enumerate() {
            let Some(list) = self.list(&query.resource) else { continue };
            let latest = answers.iter().find(|(asked, _)| is_same_search(asked, query));
            let page = latest.and_then(|(_, page)| page.as_ref().ok());
            let mut found = page.map(|page| objects_of(page, query, &list.title)).unwrap_or_default();
            found.truncate(if narrowed { ASKED_ROWS } else { ROWS_OF_EACH_KIND });
            let mut more = false;
            let is_awaited = match latest.filter(|(asked, _)| asked == query).map(|(_, page)| page) {
                None => true,
                Some(Err(error)) => {
                    errors.push(error);
                    false
                }
                Some(Ok(page)) => {
                    errors.extend(page.first_error());
                    more = page.total > found.len();
                    page.syncing()
                }
            };
            first_awaited = first_awaited.or(is_awaited.then_some(turn));
            let whole = whole_list(list, &query.search);
            lists.extend(((more || narrowed) && !lists.contains(&whole)).then_some(whole));
            found.retain(|(_, hit)| objects.iter().all(|(_, _, other): &(_, _, Hit)| other.route != hit.route));
            objects.extend(found.into_iter().map(|(fit, hit)| (fit, turn, hit)));
        }
        // Few may list all of the usual kinds, so a refusal is reported only if nothing could be searched.
        let all_refused = errors.len() == queries.len();
        outcome.error = errors.into_iter().find(|error| all_refused || error.kind != ErrorKind::Forbidden).cloned();
        objects.sort_by_key(|(fit, ..)| *fit);

        let typed = text.trim();
        let mut places: Vec<_> = self.places.iter().filter_map(|place| Some((place.fit(typed)?, place))).collect();
        places.sort_by_key(|(fit, _)| *fit);
        places.truncate(SHOWN_PLACES);
        let (close, loose) = places.split_at(places.partition_point(|(fit, _)| *fit < NameMatch::Part));
        lists.retain(|list| !list.search.is_empty() || places.iter().all(|(_, place)| place.route != list.route));
        let leads = |(fit, turn, _): &(NameMatch, usize, Hit)| *fit == NameMatch::Whole && Some(*turn) <= first_awaited;
        let is_left_out = |kind: &&str| queries.iter().all(|query| query.resource != *kind);
        if !narrowed && typed.chars().count() >= MIN_LETTERS {
            let usual = if is_image(typed) { &WITH_IMAGES[..] } else { &USUAL };
            outcome.unsearched = usual
                .iter()
                .copied()
                .filter(is_left_out)
                .filter_map(|kind| Some(self.list(kind)?.title.clone()))
                .collect();
        }
        outcome.searching = first_awaited.is_some() || self.is_discovering;
        outcome.is_decided = !outcome.searching || !close.is_empty() || objects.first().is_some_and(leads);
        outcome.hits.extend(self.recent.iter().filter(|_| typed.is_empty()).map(|object| self.recent_hit(object)));
        outcome.hits.extend(close.iter().map(|(_, place)| whole_list(place, "")));
        outcome.hits.extend(objects.into_iter().map(|(.., hit)| hit).chain(lists));
        outcome.hits.extend(loose.iter().map(|(_, place)| whole_list(place, "")));
        outcome
    }

    fn recent_hit(&self, object: &ObjectRef) -> Hit {
        let kind =
            self.list(&object.resource).map_or_else(|| kinds::title(&object.resource), |list| list.title.clone());
        object_hit(object, &kind, FoundBy::Recency)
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
        // Someone who is on the way to "deployments" should not have all the pods of a cluster read.
        let begins_a_place = self.places.iter().any(|place| place.fit(typed).is_some_and(|fit| fit < NameMatch::Part));
        let spare_pods = begins_a_place && self.namespaces.is_empty();
        let here = self.here.as_deref();
        let others = USUAL.into_iter().filter(|usual| Some(*usual) != here && !(spare_pods && *usual == PODS));
        here.into_iter().chain(others).collect()
    }
}

/// Whether two queries differ in their text at most.
pub fn is_same_search(one: &ListQuery, other: &ListQuery) -> bool {
    (&one.resource, &one.search_in) == (&other.resource, &other.search_in)
}

fn is_image(search: &str) -> bool {
    search.contains(['/', '@', ':'])
}

/// A space at the end is kept, as it ends a kind.
fn tidy(text: &str) -> String {
    text.chars().map(half_width).collect::<String>().trim_start().to_lowercase()
}

/// The rows that fit `query`, though `page` may answer an earlier one.
fn objects_of(page: &Page, query: &ListQuery, kind: &Text) -> Vec<(NameMatch, Hit)> {
    let found = page.rows.iter().filter_map(|row| {
        let (fit, found_by) = match page.cell(row, IMAGES) {
            _ if query.search_in.as_deref() == Some(NAME) => {
                (NameMatch::of(&row.name.to_lowercase(), &query.search)?, FoundBy::Name)
            }
            Cell::Text(images) => {
                let image =
                    images.split(", ").find(|image| NameMatch::of(&image.to_lowercase(), &query.search).is_some())?;
                (NameMatch::Image, FoundBy::Image(image.to_owned()))
            }
            _ => return None,
        };
        Some((fit, object_hit(&row.target(&query.resource).object, kind, found_by)))
    });
    let mut found: Vec<_> = found.collect();
    found.sort_by_key(|(fit, _)| *fit);
    found
}

fn object_hit(object: &ObjectRef, kind: &Text, found_by: FoundBy) -> Hit {
    let title = Text::verbatim(&object.name);
    Hit { route: Route::detail(object), search: String::new(), title, kind: Some(kind.clone()), found_by }
}

fn whole_list(Destination { route, title, .. }: &Destination, search: &str) -> Hit {
    let Text { en, zh } = title;
    let title = match search {
        "" => title.clone(),
        _ => text!("All {en} with “{search}”", "包含“{search}”的全部{zh}"),
    };
    Hit {
        route: route.clone(),
        search: search.to_owned(),
        title,
        kind: route.resource().map(Text::verbatim),
        found_by: FoundBy::Name,
    }
}

#[cfg(test)]
mod tests;
