//! Sorting and paging over all the rows of several stores.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::base::natural;
use kubridge_model::base::paging::clamp_page;
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::list::row::{Column, Row};
use kubridge_model::list::{ListQuery, Page};
use rayon::prelude::*;

use super::filter::Filter;
use super::journal::{Edit, JournalPosition};
use super::order::{Order, Rank};
use super::verdicts::{apply_verdict, in_order};
use super::{CachedRow, RowStore};

const MIN_ROWS_A_THREAD: usize = 8192;

pub struct Search {
    filter: Filter,
    size: usize,
}

/// One store's share of a page: how many of its rows match, and those that could be on the page or before it.
pub struct Matches {
    cluster: String,
    columns: Vec<Column>,
    order: Order,
    total: usize,
    /// In order.
    leading: Vec<Arc<CachedRow>>,
    /// Every leading row sorts before this, and no other row does. `None` when all rows that match are leading.
    bound: Option<Arc<CachedRow>>,
    seen: JournalPosition,
    verdicts: Arc<Verdicts>,
}

/// A leading row, with its rank among those of all shares.
type Ranked<'a> = (Rank<'a>, &'a Matches, &'a CachedRow);

impl Search {
    pub fn new(query: &ListQuery) -> Result<Self, Error> {
        Ok(Self { filter: Filter::new(query.clone())?, size: query.page_size() })
    }

    /// With all rows that match on one page.
    pub fn unpaged(query: &ListQuery) -> Result<Self, Error> {
        Ok(Self { size: usize::MAX, ..Self::new(&ListQuery { page: 0, ..query.clone() })? })
    }

    /// Finds a cluster's rows by its name too, and not only by its id.
    pub fn with_cluster_names(mut self, names: HashMap<String, String>) -> Self {
        self.filter.cluster_names = names;
        self
    }

    /// Most changes to a large store lie beyond the page and only move the count, which spares a look at every row.
    pub fn refresh(&self, store: &RowStore, verdicts: &Arc<Verdicts>, known: Option<Matches>) -> Matches {
        let known = known.filter(|known| Arc::ptr_eq(&known.verdicts, verdicts));
        known.and_then(|known| self.recount(store, known)).unwrap_or_else(|| self.matches(store, verdicts))
    }

    fn recount(&self, store: &RowStore, mut known: Matches) -> Option<Matches> {
        if known.order != store.order(&self.filter.query.sort) {
            return None;
        }
        let verdicts = known.verdicts.clone();
        let wanted = self.filter.of(store, &verdicts);
        for edit in store.journal.since(known.seen)? {
            let (entry, step) = match edit {
                Edit::Added(entry) => (entry, 1),
                Edit::Removed(entry) => (entry, -1),
            };
            if wanted(entry) {
                // A row that has a verdict can be on the page whatever its own health.
                if known.order.is_by_health() && known.verdicts.get(&entry.uid).is_some() {
                    return None;
                }
                let beyond = known.order.compare(entry, known.bound.as_ref()?).is_ge();
                known.total = known.total.checked_add_signed(step).filter(|_| beyond)?;
            }
        }
        Some(Matches { seen: store.journal.end(), ..known })
    }

    fn matches(&self, store: &RowStore, verdicts: &Arc<Verdicts>) -> Matches {
        let order = store.order(&self.filter.query.sort);
        let wanted = self.filter.of(store, verdicts);
        let few = |mut few: Vec<Arc<CachedRow>>| {
            few.retain(|row| wanted(row));
            few.sort_unstable_by(|a, b| order.compare(a, b));
            let kept = few.iter().map(Arc::as_ptr).collect();
            (Cow::Owned(few), Some(kept))
        };
        // The rows in order, and which of them match unless all do.
        let (rows, kept) = match (&self.filter.query.owners, &self.filter.query.node) {
            (Some(owners), _) => few(owners.iter().flat_map(|uid| store.owned_by(uid)).cloned().collect()),
            (None, Some(node)) => few(store.on_node(node).cloned().collect()),
            (None, None) => (Cow::Borrowed(store.ordered(order)), self.filter.narrows().then(|| scan(store, &wanted))),
        };
        let total = kept.as_ref().map_or(rows.len(), HashSet::len);
        let is_kept = |row: &CachedRow| kept.as_ref().is_none_or(|kept| kept.contains(&std::ptr::from_ref(row)));
        let mut found = in_order(store, verdicts, order, &rows, is_kept);
        let needed = self.filter.query.page.saturating_add(1).saturating_mul(self.size);
        let leading: Vec<_> = found.by_ref().take(needed).map(|row| apply_verdict(store, verdicts, &row)).collect();
        let bound = found.next().map(Cow::into_owned);
        let (cluster, columns) = (store.collection.cluster.clone(), store.columns.clone());
        Matches {
            cluster,
            columns,
            order,
            total,
            leading,
            bound,
            seen: store.journal.end(),
            verdicts: verdicts.clone(),
        }
    }

    pub fn page(&self, shares: &[&Matches]) -> Page {
        let (page, rows) = self.page_and_rows(shares);
        Page { rows: rows.collect(), ..page }
    }

    /// A page without its rows, and then those, each made when it is taken.
    ///
    /// Clusters can serve one resource with different columns; the page has those of the first.
    pub fn page_and_rows<'a>(&self, shares: &[&'a Matches]) -> (Page, impl Iterator<Item = Row> + use<'a>) {
        let columns = shares.iter().map(|share| &share.columns[..]).find(|columns| !columns.is_empty());
        let columns = columns.unwrap_or_default();
        let total = shares.iter().map(|share| share.total).sum::<usize>();
        let page = clamp_page(self.filter.query.page, total, self.size);
        let rows = self.merge(shares, page * self.size, self.size).into_iter().map(move |(share, entry)| {
            let cell = |column: &Column| entry.cells.get(share.columns.iter().position(|own| own.id == column.id)?);
            let mut row = entry.row(&share.cluster);
            row.cells = columns.iter().map(|column| cell(column).cloned().unwrap_or_default()).collect();
            row.problem = share.verdicts.get(&entry.uid).and_then(|verdict| verdict.problem.as_deref().cloned());
            row
        });
        (Page { columns: columns.to_vec(), page, total, ..Page::default() }, rows)
    }

    /// At most `size` rows of all shares, after the first `start`.
    fn merge<'a>(&self, shares: &[&'a Matches], start: usize, size: usize) -> Vec<(&'a Matches, &'a CachedRow)> {
        let all = shares.iter().flat_map(|share| share.leading.iter().map(move |entry| (*share, &**entry)));
        if shares.len() == 1 {
            return all.skip(start).take(size).collect();
        }
        let scale = shares.iter().map(|share| share.order.scale()).max().unwrap_or_default();
        let mut all: Vec<_> =
            all.map(|(share, entry)| (share.order.on_scale(scale).rank(entry), share, entry)).collect();
        let start = start.min(all.len());
        // The rows of earlier pages need no order among themselves.
        if (1..all.len()).contains(&start) {
            all.select_nth_unstable_by(start, |a, b| self.compare(a, b));
        }
        all[start..].sort_unstable_by(|a, b| self.compare(a, b));
        all[start..].iter().take(size).map(|(_, share, entry)| (*share, *entry)).collect()
    }

    fn compare(&self, (a_rank, a_share, a): &Ranked, (b_rank, b_share, b): &Ranked) -> Ordering {
        let clusters = natural::compare(&a_share.cluster, &b_share.cluster);
        let ranks = match self.filter.query.sort.trim_start_matches('-') {
            "cluster" => clusters,
            _ => a_rank.cmp(b_rank),
        };
        a_share.order.direct(ranks).then(clusters).then_with(|| a.place().cmp(&b.place()))
    }
}

/// Reads the rows in about the order that they were made in, which is the quickest. It mostly waits for memory, so a
/// large store is shared among the cores.
fn scan(store: &RowStore, wanted: impl Fn(&CachedRow) -> bool + Sync) -> HashSet<*const CachedRow> {
    let rows: Vec<_> = store.entries().collect();
    let kept: Vec<_> = rows.into_par_iter().with_min_len(MIN_ROWS_A_THREAD).filter(|row| wanted(row)).collect();
    kept.into_iter().map(Arc::as_ptr).collect()
}

#[cfg(test)]
mod tests {
    use kubridge_model::cache::verdicts::Verdict;
    use kubridge_model::kube::health::Health;
    use kubridge_model::list::row::Cell;

    use super::super::store::tests::{item, served_item, served_store, store};
    use super::*;
    use crate::cluster::watch::Change;

    fn page(query: ListQuery) -> (Vec<String>, usize) {
        let stores = [
            store("one", vec![item("web", 3, "x"), item("db", 0, "x"), item("web-cache", 1, "y")]),
            store("two", vec![item("agent", 3, "y"), item("web", 0, "y")]),
        ];
        let search = Search::new(&query).unwrap();
        let page = search.page(&stores.map(|store| search.matches(&store, &Arc::default())).each_ref());
        (page.rows.iter().map(|row| format!("{}/{}", row.cluster, row.name)).collect(), page.total)
    }

    #[test]
    fn the_unhealthy_of_all_clusters_come_first() {
        assert_eq!(page(ListQuery { size: 2, ..Default::default() }), (vec!["one/db".into(), "two/web".into()], 5));
        assert_eq!(page(ListQuery { size: 2, page: 1, ..Default::default() }).0, ["one/web-cache", "one/web"]);
    }

    #[test]
    fn a_verdict_moves_a_row_and_leaves_the_count_and_a_daemon_sets_colours() {
        let store = store("one", vec![item("a", 1, "x"), item("b", 3, "x"), item("c", 3, "x"), item("d", 3, "y")]);
        let mut verdicts = Verdicts::default();
        for (index, health) in [(0, Health::Neutral), (2, Health::Failing), (3, Health::Failing)] {
            verdicts.add(store.entries().nth(index).unwrap(), || Verdict { health, problem: None });
        }
        let search = Search::new(&ListQuery { owners: Some(vec!["x".into()]), ..Default::default() }).unwrap();
        let page = search.page(&[&search.matches(&store, &Arc::new(verdicts))]);
        let rows: Vec<_> = page.rows.iter().map(|row| (row.name.as_str(), row.health)).collect();
        assert_eq!(rows, [("c", Health::Failing), ("a", Health::Neutral), ("b", Health::Healthy)]);
        assert_eq!((page.total, &page.rows[0].cells[0]), (3, &Cell::ready(3, 3)));
    }

    fn names(search: &Search, shares: &[&Matches]) -> Vec<String> {
        search.page(shares).rows.into_iter().map(|row| row.name).collect()
    }

    #[test]
    fn one_clusters_seconds_make_minutes_of_anothers_thousandths() {
        let stores = [("one", "a", "5m"), ("two", "b", "30s")];
        let stores = stores.map(|(cluster, name, cell)| served_store(cluster, vec![served_item(name, cell)]));
        let search = Search::new(&ListQuery { sort: "every".into(), ..Default::default() }).unwrap();
        assert_eq!(names(&search, &stores.map(|store| search.matches(&store, &Arc::default())).each_ref()), ["b", "a"]);
    }

    #[test]
    fn a_column_is_read_as_durations_for_as_long_as_it_holds_one() {
        let mut store =
            served_store("one", vec![served_item("a", "5m"), served_item("b", "2"), served_item("c", "900")]);
        let search = Search::new(&ListQuery { sort: "every".into(), size: 1, ..Default::default() }).unwrap();
        let (mut known, hour) = (search.matches(&store, &Arc::default()), || vec![served_item("d", "1h")]);
        for (change, first) in [(Change::Applied(hour()), "b"), (Change::Deleted(hour()), "a")] {
            store.apply(change);
            known = search.refresh(&store, &known.verdicts.clone(), Some(known));
            assert_eq!(names(&search, &[&known]), [first]);
        }
    }

    #[test]
    fn a_page_past_the_end_is_the_last_page() {
        assert_eq!(
            page(ListQuery { size: 2, page: usize::MAX, sort: "-name".into(), ..Default::default() }).0,
            ["two/agent"]
        );
    }

    #[test]
    fn rows_are_filtered_before_they_are_counted() {
        assert_eq!(
            page(ListQuery { search: " CACHE web".into(), ..Default::default() }),
            (vec!["one/web-cache".into()], 1)
        );
        assert_eq!(page(ListQuery { labels: "app=web".into(), ..Default::default() }).1, 2);
        assert_eq!(page(ListQuery { owners: Some(vec!["x".into()]), ..Default::default() }).1, 2);
        assert_eq!(page(ListQuery { owners: Some(Vec::new()), ..Default::default() }).1, 0);
    }

    #[test]
    fn a_store_that_several_threads_scan_is_counted_and_paged_whole() {
        let rows = 2 * MIN_ROWS_A_THREAD + 1;
        let store = store("one", (0..rows).map(|row| item(&format!("n{row}-{}x", row % 2), 3, "x")).collect());
        let query = ListQuery { search: "-0x".into(), sort: "-name".into(), size: 1, ..Default::default() };
        let search = Search::new(&query).unwrap();
        let found = search.matches(&store, &Arc::default());
        assert_eq!(
            (found.total, names(&search, &[&found])),
            (MIN_ROWS_A_THREAD + 1, vec![format!("n{}-0x", rows - 1)])
        );
    }

    #[test]
    fn a_search_reads_the_cells_but_not_what_all_rows_share() {
        let found = |search: &str, namespaces: &[&str], search_in: Option<&str>| {
            let namespaces = namespaces.iter().map(|one| (*one).to_owned()).collect();
            page(ListQuery {
                search: search.into(),
                namespaces,
                search_in: search_in.map(Into::into),
                ..Default::default()
            })
        };
        assert_eq!(found("0/3 web", &[], None).0, ["two/web"]);
        assert_eq!([found("shop", &[], None).1, found("shop", &["shop"], None).1], [5, 0]);
        assert_eq!([found("0/3", &[], Some("name")).1, found("web", &[], Some("ready")).1], [0, 0]);
        assert_eq!([found("web", &[], Some("name")).1, found("0/3", &[], Some("ready")).1], [3, 2]);
    }

    #[test]
    fn the_health_filter_keeps_what_a_row_shows() {
        let store = served_store(
            "one",
            vec![served_item("a", "<pending>"), served_item("b", "<pending>"), served_item("c", "x")],
        );
        let mut verdicts = Verdicts::default();
        verdicts.add(store.entries().nth(1).unwrap(), || Verdict { health: Health::Failing, problem: None });
        let verdicts = Arc::new(verdicts);
        let kept = |health| {
            let search = Search::new(&ListQuery { health: vec![health], ..Default::default() }).unwrap();
            let page = search.page(&[&search.matches(&store, &verdicts)]);
            page.rows.into_iter().map(|row| (row.name, row.cells[0].health())).collect::<Vec<_>>()
        };
        assert_eq!(kept(Health::Failing), [("b".into(), Some(Health::Failing))]);
        assert_eq!(kept(Health::Converging), [("a".into(), Some(Health::Converging))]);
        assert_eq!(kept(Health::Neutral), [("c".into(), None)]);
    }

    #[test]
    fn a_long_query_cannot_multiply_the_work_for_each_row() {
        let refusal = |query| Search::new(&query).err().unwrap().message.en;
        assert!(refusal(ListQuery { search: "a ".repeat(33), ..Default::default() }).contains("32 words"));
        assert!(refusal(ListQuery { labels: "!a,".repeat(501), ..Default::default() }).contains("500 terms"));
        assert_eq!(page(ListQuery { owners: Some(vec!["x".into(); 1000]), ..Default::default() }).1, 2);
    }

    #[test]
    fn a_refreshed_page_equals_one_made_afresh() {
        let mut random = fastrand::Rng::with_seed(9);
        let mut spared = 0;
        for round in 0..60 {
            let query = ListQuery {
                sort: ["", "name", "-ready"][round % 3].into(),
                search: ["", "1"][round % 2].into(),
                owners: (round % 5 == 0).then(|| vec!["x".into()]),
                health: Vec::from_iter((round % 7 == 0).then_some(Health::Converging)),
                page: random.usize(..4),
                size: 3,
                ..Default::default()
            };
            let (search, mut store) = (Search::new(&query).unwrap(), store("one", Vec::new()));
            let mut known = search.matches(&store, &Arc::default());
            for _ in 0..150 {
                for _ in 0..random.usize(1..4) {
                    let one =
                        vec![item(&format!("n{}", random.u8(..60)), random.i64(0..4), ["x", "y"][random.usize(..2)])];
                    store.apply(if random.u8(..4) == 0 { Change::Deleted(one) } else { Change::Applied(one) });
                }
                let recounted = search.recount(&store, known);
                spared += usize::from(recounted.is_some());
                known = recounted.unwrap_or_else(|| search.matches(&store, &Arc::default()));
                assert_eq!(
                    search.page(&[&known]),
                    search.page(&[&search.matches(&store, &Arc::default())]),
                    "{query:?}"
                );
            }
        }
        assert!(spared > 1000, "{spared}");
    }
}
