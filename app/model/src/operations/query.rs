//! What a page can follow of operations. A user sees their own, and an administrator everyone's.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Item, Operation};
use crate::base::live::LiveQuery;
use crate::base::text::Text;

pub const OPERATIONS_A_PAGE: usize = 25;
pub const ITEMS_A_PAGE: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OperationsQuery {
    /// One page of all, the latest first. Counted from 0.
    Page(usize),
    /// The user's own that have run for more than a moment.
    Running,
    /// Those that are running on the object with this uid, and the day's last drain or node-by-node update of it.
    About(String),
}

impl LiveQuery for OperationsQuery {
    type Answer = OperationList;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationList {
    pub operations: Vec<Operation>,
    pub page: usize,
    pub total: usize,
}

/// One operation, with a page of its items.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationQuery {
    pub id: String,
    pub page: usize,
    pub size: usize,
}

impl LiveQuery for OperationQuery {
    type Answer = OperationDetail;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationDetail {
    pub operation: Operation,
    /// Failures first.
    pub items: Vec<Item>,
    pub page: usize,
    /// The word for one success, if its kind has one.
    pub done: Option<Text>,
    /// What its kind has stored of the request.
    pub options: Value,
    /// Whether the server can send the failed and unsent items again by itself.
    pub may_be_retried: bool,
    /// The id of the operation that did so.
    pub retried_as: Option<String>,
}
