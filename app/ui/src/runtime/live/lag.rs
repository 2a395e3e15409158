//! Noticing that values from an earlier stream are still on the page, because the present one has not renewed them.

use std::cell::Cell;
use std::sync::LazyLock;

use js_sys::Date;
use leptos::prelude::*;

/// A new stream usually answers every topic well within this.
const GRACE_MS: f64 = 2500.0;

static BEHIND: LazyLock<ArcRwSignal<bool>> = LazyLock::new(ArcRwSignal::default);

thread_local! {
    static CURRENT_AT: Cell<f64> = Cell::new(Date::now());
}

pub fn behind() -> bool {
    BEHIND.get()
}

/// When everything on the page was last known to be current, as an RFC 3339 time.
pub fn current_at() -> String {
    Date::new(&CURRENT_AT.get().into()).to_iso_string().into()
}

/// For each topic of one stream: whether the page shows a value that the stream has not vouched for.
pub struct Lag {
    pub unconfirmed: Vec<bool>,
    began: f64,
}

impl Lag {
    pub fn new(unconfirmed: Vec<bool>) -> Self {
        Self { unconfirmed, began: Date::now() }
    }

    /// `last_message` is when the stream last spoke. Once it is `over`, nothing more can be waited for.
    pub fn publish(&self, last_message: f64, over: bool) {
        let behind = self.unconfirmed.contains(&true);
        if !behind {
            CURRENT_AT.set(last_message);
        }
        if BEHIND.get_untracked() != behind && (!behind || over || Date::now() - self.began > GRACE_MS) {
            BEHIND.set(behind);
        }
    }
}
