//! What a rule sees of a cluster: the cached rows that its readers may read, and the time.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::row::CachedRow;
use crate::base::error::Error;
use crate::base::natural::Natural;
use crate::base::resource::ApiResource;

/// The server notes what a rule reads. It starts a watch on first use, and runs the rule again when any of it changes.
/// A `namespace` of `None` stands for all, and is passed over for a resource that has no namespaces.
pub trait Snapshot {
    fn cluster(&self) -> &str;

    /// Each resource once, in its preferred version.
    fn served(&self) -> &[ApiResource];

    /// The rows of each subject of the analysis that has any here. An empty namespace stands for those that have none.
    fn subjects(&self, namespace: &str) -> Vec<Rows>;

    /// If they cannot be read, the reader is told that they went unchecked.
    fn list(&self, resource: &str, namespace: Option<&str>) -> Result<Rows, Error>;

    /// Like [`list`](Self::list), for what only adds to an answer.
    fn peek(&self, resource: &str, namespace: Option<&str>) -> Option<Rows>;

    /// Whether something that was asked for is still on its way. The rule then runs again, and this run counts for nothing.
    fn is_waiting(&self) -> bool;

    fn owned_by(&self, resource: &str, namespace: &str, uid: &str) -> Result<Rows, Error>;

    /// Where a column of one of Kubridge's own tables stands among a row's cells.
    fn column(&self, resource: &str, id: &str) -> Option<usize>;

    /// A row's whole object, without a Secret's values. Each costs a watch, and only so many are given.
    fn whole(&self, row: &CachedRow) -> Option<Arc<Value>>;

    /// In seconds since the Unix epoch. Its passing is no change.
    fn now(&self) -> i64;

    /// Whether this second since the Unix epoch has come. If not, the rule runs again then.
    fn has_come(&self, second: i64) -> bool;

    /// Gives the time since some fixed moment, or [`Duration::MAX`] once nobody waits for the answer.
    fn stopwatch(&self) -> Arc<dyn Fn() -> Duration + Send + Sync>;

    fn resource(&self, resource: &str) -> Option<&ApiResource> {
        self.served().iter().find(|served| served.resource == resource)
    }
}

/// By namespace and name, in natural order.
#[derive(Clone, Debug, Default)]
pub struct Rows(Arc<[Arc<CachedRow>]>);

impl Rows {
    /// Among the rows of one namespace.
    pub fn named(&self, name: &str) -> Option<&Arc<CachedRow>> {
        self.0.binary_search_by_key(&Natural(name), |row| Natural(&row.name)).ok().map(|index| &self.0[index])
    }

    /// Those that have facts of this type.
    pub fn with<T: Any>(&self) -> impl Iterator<Item = (&Arc<CachedRow>, &T)> {
        self.0.iter().filter_map(|row| Some((row, row.facts()?)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|row| &*row.name)
    }
}

impl Deref for Rows {
    type Target = [Arc<CachedRow>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl FromIterator<Arc<CachedRow>> for Rows {
    fn from_iter<I: IntoIterator<Item = Arc<CachedRow>>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}
