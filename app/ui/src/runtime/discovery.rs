//! What each cluster serves. It is asked for when first needed, and again when a page needs it after a while.
//! A failed question is repeated, with growing pauses, for as long as something on the page needs the answer.

use std::cell::RefCell;
use std::sync::Arc;

use futures::future::{AbortHandle, abortable};
use js_sys::Date;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::kinds;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::retry::{Backoff, Next, retry};
use crate::runtime::scope;

const LIFETIME_MS: f64 = 30_000.0;
const BACKOFF: Backoff = Backoff { min_ms: 500, max_ms: 8000 };

type Answer = ArcRwSignal<Feed<Vec<ApiResource>>>;

struct Discovery {
    cluster: String,
    asked_at: f64,
    answer: Answer,
    /// How many components and memos need the answer.
    readers: usize,
    asking: Option<AbortHandle>,
}

thread_local! {
    /// It only grows, so a place in it stays valid.
    static DISCOVERIES: RefCell<Vec<Discovery>> = const { RefCell::new(Vec::new()) };
}

pub fn resources(cluster: &str) -> Answer {
    no_older_than(LIFETIME_MS, cluster)
}

/// Asks again, and holds the last answer meanwhile. The caller must not itself track the answer.
pub fn fresh_resources(cluster: &str) -> Answer {
    no_older_than(0.0, cluster)
}

/// A resource's name in a heading. For a kind outside the registry it is a signal, since the chosen clusters tell.
pub fn title(resource: &str) -> String {
    let served = |cluster: &String| {
        resources(cluster).get().ready()?.iter().find(|one| one.resource == resource).map(ApiResource::plural_kind)
    };
    let is_generic = kinds::kind(resource).resource.is_empty();
    let found = is_generic.then(|| scope::current().clusters.iter().find_map(served)).flatten();
    found.unwrap_or_else(|| kinds::title(resource).localize())
}

/// The answer of a cluster that has been asked.
pub fn known(cluster: &str) -> Option<Feed<Vec<ApiResource>>> {
    DISCOVERIES.with_borrow(|all| all.iter().find(|known| known.cluster == cluster).map(|known| known.answer.get()))
}

/// A failure is no reason to ask here: a caller that tracks the answer runs again on each one, and would never stop.
fn no_older_than(lifetime_ms: f64, cluster: &str) -> Answer {
    DISCOVERIES.with_borrow_mut(|all| {
        let place = all.iter().position(|known| known.cluster == cluster).unwrap_or_else(|| {
            let answer = ArcRwSignal::new(Feed::Loading);
            all.push(Discovery { cluster: cluster.to_owned(), asked_at: 0.0, answer, readers: 0, asking: None });
            all.len() - 1
        });
        let known = &mut all[place];
        known.readers += 1;
        on_cleanup(move || DISCOVERIES.with_borrow_mut(|all| all[place].readers -= 1));
        if Date::now() - known.asked_at >= lifetime_ms {
            known.asked_at = Date::now();
            let (task, handle) = abortable(ask(place, cluster.to_owned(), lifetime_ms == 0.0, known.answer.clone()));
            known.asking.replace(handle).inspect(AbortHandle::abort);
            spawn_local(async move { task.await.unwrap_or_default() });
        }
        known.answer.clone()
    })
}

async fn ask(place: usize, cluster: String, is_fresh: bool, answer: Answer) {
    let mut repeated = false;
    let attempt = async move || {
        if std::mem::replace(&mut repeated, true) && !is_needed(place) {
            return Next::Stop;
        }
        let failed = match kubridge_api::shell::served_resources(cluster.clone(), is_fresh).await {
            Ok(all) => {
                answer.set(Feed::Ready(Arc::new(all)));
                return Next::Stop;
            }
            Err(error) => Feed::Failed(error.0),
        };
        if answer.with_untracked(|old| *old != failed) {
            answer.set(failed);
        }
        Next::BackOff
    };
    retry(BACKOFF, attempt).await;
}

/// Notes the time of a repeated question. With no reader left, the next one asks at once.
fn is_needed(place: usize) -> bool {
    DISCOVERIES.with_borrow_mut(|all| {
        let known = &mut all[place];
        known.asked_at = if known.readers > 0 { Date::now() } else { 0.0 };
        known.readers > 0
    })
}
