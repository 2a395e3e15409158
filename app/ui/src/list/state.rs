//! What the parts of a list share.

use std::sync::Arc;

use kubridge_model::base::resource::Target;
use kubridge_model::kinds;
use kubridge_model::kinds::Kind;
use kubridge_model::kube::measure::Measure;
use kubridge_model::list::columns::offered;
use kubridge_model::list::{ListQuery, Page};
use leptos::prelude::*;

use super::columns::Columns;
use crate::runtime::hook::Hook;
use crate::runtime::live;
use crate::runtime::live::Feed;

/// The columns of CPU and memory use, whose values come apart from the rows.
pub trait UsageColumns: Send + Sync {
    /// Whether there is anything to show. It is a signal.
    fn available(&self) -> bool;
    /// Keeps the readings of these rows current.
    fn follow(&self, rows: Signal<Vec<Target>>);
    /// `whole` is what a node can allocate.
    fn cell(&self, row: Target, measure: Measure, whole: Option<i64>) -> AnyView;
}

type MaybeUsage = Option<Arc<dyn UsageColumns>>;

/// Makes the columns for one list of a resource, if its objects are measured.
pub static USAGE: Hook<fn(&str) -> MaybeUsage> = Hook::empty();

#[derive(Clone, Copy)]
pub struct List {
    pub query: Memo<ListQuery>,
    pub feed: Memo<Feed<Page>>,
    pub selection: RwSignal<Vec<Target>>,
    pub columns: Columns,
    pub usage: StoredValue<MaybeUsage>,
    pub kind: &'static Kind,
}

impl List {
    pub fn follow(query: Memo<ListQuery>) -> Self {
        let (feed, selection) = (live::follow_list(Signal::derive(move || Some(query.get()))), RwSignal::default());
        // A selection outlives paging and sorting, but not a filter that could hide it for good.
        let filter = Memo::new(move |_| ListQuery { page: 0, size: 0, sort: String::new(), ..query.get() });
        Effect::watch(move || filter.track(), move |(), _, _| selection.set(Vec::new()), false);
        let first = query.get_untracked();
        let having = first.having.clone();
        let usage = StoredValue::new(if having.is_none() { USAGE.get()(&first.resource) } else { None });
        let offered = Memo::new(move |_| {
            let measured = usage.get_value().is_some_and(|usage| usage.available());
            offered(&feed.get().ready().unwrap_or_default(), having.as_deref(), measured)
        });
        let (columns, kind) = (Columns::new(&first, offered), kinds::kind(&first.resource));
        let list = Self { query, feed, selection, columns, usage, kind };
        if let Some(usage) = usage.get_value() {
            // With both columns hidden, one row tells whether they can be offered.
            let count = move || if columns.wants_any(&Measure::ALL.map(Measure::name)) { usize::MAX } else { 1 };
            usage.follow(Memo::new(move |_| list.targets().into_iter().take(count()).collect()).into());
        }
        list
    }

    pub fn targets(&self) -> Vec<Target> {
        self.page().rows.iter().map(|row| row.target(&self.resource())).collect()
    }

    pub fn resource(&self) -> String {
        self.query.with_untracked(|query| query.resource.clone())
    }

    pub fn page(&self) -> Arc<Page> {
        self.feed.get().ready().unwrap_or_default()
    }
}
