//! A question about a list, and the page of rows that answers it.

pub mod columns;
#[cfg(feature = "server")]
pub mod csv;
pub mod fitting;
#[cfg(feature = "server")]
mod headings;
#[cfg(feature = "server")]
pub mod rank;
pub mod row;
#[cfg(feature = "server")]
pub mod search;
#[cfg(feature = "server")]
pub mod server_columns;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::live::LiveQuery;
use crate::base::route::Query;
use crate::base::text::{Label, Language};
use crate::kube::health::Health;
use crate::kube::selector::Selector;
use crate::list::row::{Cell, Column, Row};

pub const DEFAULT_PAGE_SIZE: usize = 50;
pub const MAX_PAGE_SIZE: usize = 500;
/// The URL's parameters that narrow a list within its scope.
pub const FILTERS: [&str; 4] = ["q", "labels", "health", "node"];
/// The values of the parameter `health`, with their words and what each keeps.
pub const HEALTH_FILTERS: [(&str, Label, &[Health]); 6] = [
    ("unhealthy", Label("Unhealthy", "不健康"), &[Health::Failing, Health::Warning]),
    ("failing", Health::Failing.label(), &[Health::Failing]),
    ("warning", Health::Warning.label(), &[Health::Warning]),
    ("converging", Health::Converging.label(), &[Health::Converging]),
    ("healthy", Health::Healthy.label(), &[Health::Healthy]),
    ("idle", Label("Idle, or no state", "空闲或无状态"), &[Health::Neutral]),
];
/// Each is looked for in every row.
const MAX_SEARCH_WORDS: usize = 32;

/// The words of a search, in lower case.
pub fn search_words(search: &str) -> Result<Vec<String>, Error> {
    if search.split_whitespace().count() > MAX_SEARCH_WORDS {
        return Err(Error::invalid(crate::text!(
            "A search takes at most {MAX_SEARCH_WORDS} words.",
            "搜索内容最多包含 {MAX_SEARCH_WORDS} 个词。"
        )));
    }
    Ok(search.split_whitespace().map(str::to_lowercase).collect())
}

/// It travels in the stream's URL, so defaults are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ListQuery {
    pub resource: String,
    pub clusters: Vec<String>,
    /// None means all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// Words that the row must all hold, in any case.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub search: String,
    /// The id of the only column that is searched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_in: Option<String>,
    /// A label selector, as kubectl takes it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub labels: String,
    /// None means any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub health: Vec<Health>,
    /// Keeps the rows that belong to one of these uids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owners: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<String>,
    /// Keeps the rows that have something in this column.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub having: Option<String>,
    /// A column's id, or `cluster`, `namespace`, `name` or `age`; descending after a `-`. Empty puts unhealthy first.
    pub sort: String,
    /// Counted from 0.
    pub page: usize,
    /// 0 stands for the default size.
    pub size: usize,
}

impl LiveQuery for ListQuery {
    type Answer = Page;
}

impl ListQuery {
    /// The first page of a resource in one cluster.
    pub fn of(resource: &str, cluster: &str, namespace: Option<&str>) -> Self {
        Self {
            resource: resource.to_owned(),
            clusters: vec![cluster.to_owned()],
            namespaces: namespace.map(str::to_owned).into_iter().collect(),
            ..Self::default()
        }
    }

    /// What a list page's URL asks for. `q` is a label selector if it reads as one, and otherwise words of a row.
    pub fn from_url(resource: &str, query: &Query, default_cluster: Option<&str>) -> Self {
        let number = |key| query.get(key).and_then(|found| found.parse::<usize>().ok()).unwrap_or_default();
        let mut clusters = query.all("cluster");
        if clusters.is_empty() {
            clusters.extend(default_cluster.map(str::to_owned));
        }
        let (q, labels) = (query.get("q").unwrap_or_default(), query.get("labels").unwrap_or_default());
        let (search, labels) = match (q.contains(['=', '!', '(']) && Selector::parse(q).is_ok(), labels) {
            (true, "") => ("", q.to_owned()),
            (true, _) => ("", format!("{q},{labels}")),
            (false, _) => (q, labels.to_owned()),
        };
        let health = HEALTH_FILTERS.iter().find(|(value, ..)| query.get("health") == Some(value));
        Self {
            resource: resource.to_owned(),
            clusters,
            health: health.map(|(.., kept)| kept.to_vec()).unwrap_or_default(),
            node: query.get("node").map(|node| node.trim().to_lowercase()).filter(|node| !node.is_empty()),
            namespaces: query.all("namespace"),
            search: search.to_owned(),
            labels,
            sort: query.get("sort").unwrap_or_default().to_owned(),
            page: number("page").saturating_sub(1),
            size: number("size"),
            ..Self::default()
        }
    }

    pub fn page_size(&self) -> usize {
        if self.size == 0 { DEFAULT_PAGE_SIZE } else { self.size.min(MAX_PAGE_SIZE) }
    }
}

/// Asks for all rows of a list, as a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CsvRequest {
    pub query: ListQuery,
    /// By id.
    pub columns: Vec<String>,
    pub language: Language,
}

/// How far the rows from one cluster and scope can be trusted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Freshness {
    /// The first list is under way, and has brought so many rows.
    Syncing(usize),
    Live,
    /// The rows are as they were at `since`, an RFC 3339 time.
    Stale {
        since: String,
        error: Error,
    },
    /// There are no rows to show.
    Failed(Error),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListSource {
    pub cluster: String,
    pub namespace: Option<String>,
    pub freshness: Freshness,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    pub columns: Vec<Column>,
    pub rows: Vec<Row>,
    /// The page that `rows` are, counted from 0: the last one, if the query asked for a later one.
    pub page: usize,
    /// The rows that match, on all pages.
    pub total: usize,
    pub namespaced: bool,
    pub sources: Vec<ListSource>,
}

impl Page {
    /// The cell of one of this page's rows, by its column's id.
    pub fn cell<'a>(&self, row: &'a Row, column: &str) -> &'a Cell {
        let index = self.columns.iter().position(|found| found.id == column);
        index.and_then(|index| row.cells.get(index)).unwrap_or(&Cell::Empty)
    }

    pub fn syncing(&self) -> bool {
        self.sources.iter().any(|source| matches!(source.freshness, Freshness::Syncing(_)))
    }

    /// Why rows may be missing or out of date.
    pub fn first_error(&self) -> Option<&Error> {
        self.sources.iter().find_map(|source| match &source.freshness {
            Freshness::Stale { error, .. } | Freshness::Failed(error) => Some(error),
            Freshness::Live | Freshness::Syncing(_) => None,
        })
    }

    /// Why there is nothing to show, when every source has failed.
    pub fn failure(&self) -> Option<&Error> {
        let errors = self.sources.iter().map(|source| match &source.freshness {
            Freshness::Failed(error) => Some(error),
            _ => None,
        });
        errors.collect::<Option<Vec<_>>>()?.first().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(query: &str) -> ListQuery {
        ListQuery::from_url("pods", &Query::parse(query), Some("current"))
    }

    #[test]
    fn empty_parameters_mean_the_default_cluster_and_all_namespaces() {
        assert_eq!(read("cluster=&namespace=&q="), ListQuery::of("pods", "current", None));
    }

    #[test]
    fn a_selector_typed_as_a_name_is_taken_as_a_selector() {
        assert_eq!((read("q=web").search.as_str(), read("q=web").labels.as_str()), ("web", ""));
        assert_eq!(read("q=app%3Dweb&labels=tier").labels, "app=web,tier");
        assert_eq!(read("q=3+node(s)+had").search, "3 node(s) had");
    }

    #[test]
    fn paging_survives_nonsense() {
        assert_eq!((read("page=0&size=-1").page, read("size=x").page_size()), (0, DEFAULT_PAGE_SIZE));
        assert_eq!((read("page=3").page, read("size=99999").page_size()), (2, MAX_PAGE_SIZE));
    }
}
