//! What a watch reports.

use kubridge_model::list::Freshness;
use serde_json::Value;

use crate::cluster::listing::Item;

pub(crate) enum Change {
    /// Part of a list. Whatever no part from the `first` to the `last` holds is gone.
    Listed {
        items: Vec<Item>,
        columns: Vec<Value>,
        first: bool,
        last: bool,
    },
    Applied(Vec<Item>),
    Deleted(Vec<Item>),
    /// `Failed` means that what was listed may no longer be shown.
    Became(Freshness),
}
