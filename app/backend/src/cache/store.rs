//! The rows of one resource and scope, with their orders.

use std::collections::{BTreeSet, HashSet};
use std::ops::Bound;
use std::sync::Arc;

use arcstr::ArcStr;
use jiff::Timestamp;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::cache::row::CachedRow;
use kubridge_model::kinds::{ColumnSpec, Table, facts};
use kubridge_model::kube::views::Object;
use kubridge_model::list::Freshness;
use kubridge_model::list::row::{Column, Summary};
use kubridge_model::list::server_columns;
use kubridge_model::list::server_columns::ServedCell;

use super::by_place::{ByPlace, Place};
use super::interner::SharedInterner;
use super::journal::{Edit, Journal};
use super::order::{ByHealth, Order, Orders, Rank};
use crate::cluster::watch::{Change, Item};

pub struct RowStore {
    pub collection: ObjectRef,
    pub freshness: Freshness,
    pub columns: Vec<Column>,
    table: Option<Table>,
    /// Without a `table`: which of the API server's cells stands in each column.
    served_cells: Vec<ServedCell>,
    entries: BTreeSet<ByPlace>,
    orders: Orders,
    /// During a list: the rows that it has not brought yet. They stay on show, and go if it ends without them.
    unconfirmed: HashSet<[ArcStr; 2]>,
    pub(super) interner: SharedInterner,
    pub(crate) journal: Journal,
}

impl RowStore {
    pub(super) fn new(table: Option<Table>, collection: ObjectRef) -> Self {
        let columns: Vec<_> = table.iter().flat_map(|table| table.columns).map(ColumnSpec::column).collect();
        let (served_cells, entries, unconfirmed, interner, journal) = Default::default();
        let latest_first = table.and_then(|table| table.columns.iter().position(|column| column.latest_first));
        let keeps_colours = table.and_then(|table| table.columns.first()).is_some_and(|column| column.keeps_colours);
        let by_health = ByHealth { latest_first, keeps_colours };
        let (freshness, orders) = (Freshness::Syncing(0), Orders::new(&columns, by_health, std::iter::empty()));
        Self { collection, freshness, columns, table, served_cells, entries, orders, unconfirmed, interner, journal }
    }

    /// By namespace and name, in [natural order](kubridge_model::base::natural).
    pub fn entries(&self) -> impl ExactSizeIterator<Item = &Arc<CachedRow>> {
        self.entries.iter().map(|row| &row.0)
    }

    pub fn in_namespace(&self, namespace: &str) -> impl Iterator<Item = &Arc<CachedRow>> {
        let rest =
            self.entries.range::<dyn Place, _>((Bound::Included(&(namespace, "") as &dyn Place), Bound::Unbounded));
        rest.map(|row| &row.0).take_while(move |row| *row.namespace == *namespace)
    }

    pub fn has(&self, Target { object, uid }: &Target) -> bool {
        self.get(object.namespace.as_deref().unwrap_or_default(), &object.name).is_some_and(|row| *row.uid == **uid)
    }

    fn get(&self, namespace: &str, name: &str) -> Option<&Arc<CachedRow>> {
        self.entries.get::<dyn Place>(&(namespace, name)).map(|row| &row.0)
    }

    /// The present row of the object that an earlier row was made from.
    pub(super) fn current(&self, row: &CachedRow) -> Option<&Arc<CachedRow>> {
        self.get(&row.namespace, &row.name).filter(|now| now.uid == row.uid)
    }

    pub(super) fn by_health(&self) -> ByHealth {
        self.orders.by_health
    }

    /// Whether its columns are the API server's.
    pub(super) fn is_served(&self) -> bool {
        self.table.is_none()
    }

    /// The places of the cells that a search reads.
    pub(super) fn searched_cells(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|at| self.table.is_none_or(|table| table.columns[*at].is_searched)).collect()
    }

    pub(super) fn order(&self, sort: &str) -> Order {
        self.orders.parse(sort, &self.columns)
    }

    pub(super) fn ordered(&self, order: Order) -> &[Arc<CachedRow>] {
        self.orders.rows(order, self.entries())
    }

    pub fn owned_by(&self, uid: &str) -> impl Iterator<Item = &Arc<CachedRow>> {
        self.ranked(Order::OWNER, &Rank::Id(uid)).iter()
    }

    pub fn on_node(&self, node: &str) -> impl Iterator<Item = &Arc<CachedRow>> {
        self.ranked(Order::NODE, &Rank::Id(node)).iter()
    }

    fn ranked(&self, order: Order, rank: &Rank) -> &[Arc<CachedRow>] {
        let rows = self.ordered(order);
        let rest = &rows[rows.partition_point(|row| order.rank(row) < *rank)..];
        &rest[..rest.partition_point(|row| order.rank(row) == *rank)]
    }

    /// Where a column's cell stands in each entry.
    pub fn column(&self, id: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.id == id)
    }

    pub(super) fn apply(&mut self, change: Change) {
        match change {
            Change::Listed { items, columns, first, last } => {
                if first {
                    // The columns may change.
                    self.journal = Journal::default();
                    self.unconfirmed = self.entries().map(|row| [row.namespace.clone(), row.name.clone()]).collect();
                    if self.table.is_none() {
                        (self.served_cells, self.columns) =
                            server_columns::columns(&self.collection.resource, &columns);
                        let latest_first = self.served_cells.iter().position(|cell| cell.is_last_seen);
                        let by_health = ByHealth { latest_first, keeps_colours: true };
                        self.orders = Orders::new(&self.columns, by_health, self.entries());
                    }
                }
                items.iter().for_each(|item| self.insert(item));
                if last {
                    std::mem::take(&mut self.unconfirmed)
                        .iter()
                        .for_each(|[namespace, name]| self.remove(namespace, name));
                }
                if matches!(self.freshness, Freshness::Syncing(_) | Freshness::Failed(_)) {
                    self.freshness = Freshness::Syncing(self.entries.len());
                }
            }
            Change::Applied(items) => items.iter().for_each(|item| self.insert(item)),
            Change::Deleted(items) => {
                for metadata in items.iter().map(|item| Object::of(&item.object).metadata()) {
                    self.remove(metadata.namespace(), metadata.name());
                }
            }
            Change::Became(freshness) => {
                if matches!(freshness, Freshness::Failed(_)) {
                    *self = Self { interner: self.interner.clone(), ..Self::new(self.table, self.collection.clone()) };
                }
                self.freshness = freshness;
            }
        }
    }

    pub(super) fn forget(&mut self, target: &Target) {
        if self.has(target) {
            self.remove(target.object.namespace.as_deref().unwrap_or_default(), &target.object.name);
        }
    }

    fn insert(&mut self, item: &Item) {
        let summary = match self.table {
            Some(table) => (table.summarize)(&item.object),
            None => {
                let now = Timestamp::now();
                let cells = self.served_cells.iter().map(|cell| cell.of(&item.cells, now));
                Summary { cells: cells.collect(), ..Summary::default() }
            }
        };
        let mut interner = self.interner.lock();
        let facts = facts::of(&self.collection.resource, &item.object, &mut interner);
        let entry = Arc::new(CachedRow::new(
            &self.collection.resource,
            Object::of(&item.object),
            summary,
            facts,
            &mut interner,
        ));
        drop(interner);
        self.unconfirmed.remove(&[entry.namespace.clone(), entry.name.clone()]);
        // A list that is read again brings mostly what is known, and reports still hold those rows.
        let is_known = |old: &Arc<CachedRow>| *old == entry && old.cells == entry.cells && old.written == entry.written;
        if !self.get(&entry.namespace, &entry.name).is_some_and(is_known) {
            let old = self.entries.replace(ByPlace(entry.clone())).map(|old| old.0);
            self.changed(old, Some(entry));
        }
    }

    fn remove(&mut self, namespace: &str, name: &str) {
        let old = self.entries.take::<dyn Place>(&(namespace, name)).map(|old| old.0);
        self.changed(old, None);
    }

    fn changed(&mut self, old: Option<Arc<CachedRow>>, new: Option<Arc<CachedRow>>) {
        self.orders.replace(old.as_ref(), new.as_ref());
        old.map(Edit::Removed).into_iter().chain(new.map(Edit::Added)).for_each(|edit| self.journal.note(edit));
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;

    /// A DaemonSet that wants three pods.
    pub fn item(name: &str, ready: i64, owner: &str) -> Item {
        let owners = json!([{"uid": owner, "controller": true}]);
        let metadata =
            json!({"name": name, "uid": name, "namespace": "shop", "labels": {"app": name}, "ownerReferences": owners});
        let status = json!({"numberReady": ready, "numberAvailable": ready, "updatedNumberScheduled": 3, "desiredNumberScheduled": 3});
        Item { object: json!({"metadata": metadata, "status": status}), cells: Vec::new() }
    }

    pub fn store(cluster: &str, items: Vec<Item>) -> RowStore {
        let collection =
            ObjectRef { cluster: cluster.into(), resource: "daemonsets.apps".into(), ..Default::default() };
        let mut store = RowStore::new(kubridge_model::kinds::kind("daemonsets.apps").table, collection);
        store.apply(Change::Listed { items, columns: Vec::new(), first: true, last: true });
        store
    }

    /// A row of a Table with the one column `Every`.
    pub fn served_item(name: &str, cell: &str) -> Item {
        Item { object: json!({"metadata": {"name": name, "uid": name}}), cells: vec![cell.into()] }
    }

    pub fn served_store(cluster: &str, items: Vec<Item>) -> RowStore {
        let mut store = RowStore::new(None, ObjectRef { cluster: cluster.into(), ..Default::default() });
        store.apply(Change::Listed { items, columns: vec![json!({"name": "Every"})], first: true, last: true });
        store
    }

    fn names<'a>(entries: impl Iterator<Item = &'a Arc<CachedRow>>) -> Vec<&'a str> {
        entries.map(|entry| &*entry.name).collect()
    }

    #[test]
    fn a_relist_keeps_the_old_rows_until_its_end_and_then_drops_the_deleted() {
        let mut store = store("prod", vec![item("a", 3, "x"), item("b", 3, "x"), item("c", 3, "x")]);
        store.apply(Change::Listed { items: vec![item("a", 3, "x")], columns: Vec::new(), first: true, last: false });
        assert_eq!(names(store.entries()), ["a", "b", "c"]);
        store.apply(Change::Listed { items: vec![item("c", 3, "x")], columns: Vec::new(), first: false, last: true });
        assert_eq!(names(store.entries()), ["a", "c"]);
        assert_eq!(names(store.owned_by("x")), ["a", "c"]);
    }

    #[test]
    fn a_kept_order_equals_one_sorted_afresh() {
        let (mut random, mut store) = (fastrand::Rng::with_seed(4), store("prod", Vec::new()));
        let sorts = ["", "-", "cluster", "-namespace", "name", "-name", "age", "ready", "-ready", "unknown"];
        let orders: Vec<_> = sorts.iter().map(|sort| store.order(sort)).collect();
        for _ in 0..500 {
            let one = vec![item(&format!("n{}", random.u8(..30)), random.i64(0..4), ["x", "y"][random.usize(..2)])];
            store.apply(if random.u8(..4) == 0 { Change::Deleted(one) } else { Change::Applied(one) });
            for &order in orders.iter().chain([&Order::OWNER]).filter(|_| random.bool()) {
                let mut afresh: Vec<_> = store.entries().collect();
                afresh.sort_by(|a, b| order.compare(a, b));
                let kept = store.ordered(order).iter().map(Arc::as_ptr);
                assert!(kept.eq(afresh.into_iter().map(Arc::as_ptr)), "{order:?}");
            }
        }
    }

    #[test]
    fn equally_healthy_events_stand_with_the_latest_first() {
        let event = |(name, time)| Item {
            object: json!({"metadata": {"name": name}, "lastTimestamp": time}),
            cells: Vec::new(),
        };
        let mut own = RowStore::new(kubridge_model::kinds::kind("events").table, ObjectRef::default());
        own.apply(Change::Applied([("a", "2026-01-01T00:00:00Z"), ("b", "2026-01-02T00:00:00Z")].map(event).into()));
        let mut served = RowStore::new(None, ObjectRef::default());
        let items = vec![served_item("a", "5m"), served_item("b", "30s")];
        served.apply(Change::Listed { items, columns: vec![json!({"name": "Last Seen"})], first: true, last: true });
        for store in [own, served] {
            assert_eq!(names(store.ordered(store.order("")).iter()), ["b", "a"]);
        }
    }

    #[test]
    fn an_adopted_row_moves_to_its_new_owner() {
        let mut store = store("prod", vec![item("a", 3, "x")]);
        assert_eq!(names(store.owned_by("x")), ["a"]);
        store.apply(Change::Applied(vec![item("a", 3, "y")]));
        assert_eq!((names(store.owned_by("x")), names(store.owned_by("y"))), (vec![], vec!["a"]));
    }
}
