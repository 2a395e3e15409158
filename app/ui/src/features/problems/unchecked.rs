//! Whether what could not be checked leaves room for an all-clear.

use kubridge_model::cache::unchecked::Unchecked;

use crate::runtime::live;
use crate::widgets::Icon;

/// In the place of an empty list.
pub fn nothing_found(unchecked: &Unchecked) -> (Icon, String) {
    match () {
        () if unchecked.is_syncing => (Icon::PROGRESS, t!("Still checking…", "仍在检查…")),
        () if unchecked.is_empty() && live::stale_since().is_none() => (Icon::CHECK, t!("No problems", "没有问题")),
        () => (Icon::DASH, t!("Nothing found in what could be checked", "在能够检查的范围内未发现异常")),
    }
}
