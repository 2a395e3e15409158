//! Which rows a list keeps.

use std::collections::HashMap;

use kubridge_model::base::error::Error;
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::kube::selector::Selector;
use kubridge_model::list::row::Cell;
use kubridge_model::list::search::Word;
use kubridge_model::list::{ListQuery, search_words};

use super::verdicts::shown_health;
use super::{CachedRow, RowStore};

pub struct Filter {
    /// Its owners are sorted.
    pub query: ListQuery,
    /// What each cluster's cell shows, by its id.
    pub cluster_names: HashMap<String, String>,
    words: Vec<Word>,
    selector: Selector,
}

impl Filter {
    pub fn new(mut query: ListQuery) -> Result<Self, Error> {
        if let Some(owners) = &mut query.owners {
            owners.sort_unstable();
            owners.dedup();
        }
        let words = search_words(&query.search)?.into_iter().map(Word::new).collect();
        Ok(Self { words, selector: Selector::parse(&query.labels)?, query, cluster_names: HashMap::new() })
    }

    /// Whether it can leave out a row.
    pub fn narrows(&self) -> bool {
        let ListQuery { having, health, node, owners, .. } = &self.query;
        owners.is_some()
            || having.is_some()
            || node.is_some()
            || !(health.is_empty() && self.words.is_empty() && self.selector.0.is_empty())
    }

    pub fn of(&self, store: &RowStore, verdicts: &Verdicts) -> impl Fn(&CachedRow) -> bool {
        let ListQuery { having, health, node, owners, .. } = &self.query;
        let (having, holds) = (having.as_deref().map(|id| store.column(id)), self.search(store));
        move |row| {
            let filled = |column: usize| row.cells.get(column).is_some_and(|cell| *cell != Cell::Empty);
            having.is_none_or(|column| column.is_some_and(filled))
                && node.as_deref().is_none_or(|node| row.node.as_deref() == Some(node))
                && owners.as_ref().is_none_or(|all| {
                    row.owner.as_deref().is_some_and(|own| all.binary_search_by(|uid| uid.as_str().cmp(own)).is_ok())
                })
                && self.selector.matches(|key| row.label(key))
                && (health.is_empty() || health.contains(&shown_health(store, verdicts, row)))
                && self.words.iter().all(|word| holds(row, word))
        }
    }

    /// The only cluster or namespace of a list is not searched, or its name would find every row.
    fn search(&self, store: &RowStore) -> impl Fn(&CachedRow, &Word) -> bool {
        let ListQuery { clusters, namespaces, search_in, .. } = &self.query;
        let only = search_in.as_deref().map(|id| (id, store.column(id)));
        let searched = store.searched_cells();
        let cluster = &store.collection.cluster;
        let cluster_name = self.cluster_names.get(cluster).map_or("", String::as_str);
        move |row, word| match only {
            Some(("name", _)) => word.is_in(&row.name),
            Some((_, column)) => column.and_then(|at| row.cells.get(at)).is_some_and(|cell| word.is_in_cell(cell)),
            None => {
                word.is_in(&row.name)
                    || searched.iter().filter_map(|at| row.cells.get(*at)).any(|cell| word.is_in_cell(cell))
                    || (namespaces.len() != 1 && word.is_in(&row.namespace))
                    || (clusters.len() > 1 && (word.is_in(cluster) || word.is_in(cluster_name)))
            }
        }
    }
}
