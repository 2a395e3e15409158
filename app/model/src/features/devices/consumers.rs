//! The pods that name claims, as a diagnosis sees them.

use super::facts::Consumer;
use crate::base::error::Error;
use crate::cache::row::CachedRow;
use crate::list::row::Cell;

pub struct ConsumerPod<'a> {
    pub row: &'a CachedRow,
    /// None of its containers has begun to start.
    pub creating: bool,
    pub consumer: &'a Consumer,
}

/// Some such pods, or why they cannot be read.
pub type ConsumerPods<'a> = Result<Vec<ConsumerPod<'a>>, Error>;

impl ConsumerPod<'_> {
    pub(super) fn link(&self) -> Cell {
        Cell::object("", "Pod", &self.row.namespace, &self.row.name)
    }
}
