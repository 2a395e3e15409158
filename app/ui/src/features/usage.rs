//! The CPU and memory use of the pods and nodes on screen.
//!
//! It is no topic: one that named the rows would reopen the stream whenever they changed.

use std::sync::Arc;

use js_sys::Date;
use kubridge_model::base::resource::Target;
use kubridge_model::features::usage;
use kubridge_model::features::usage::UsageCache;
use kubridge_model::kube::measure::{ContainerUsage, Measure};
use kubridge_model::list::row::Cell;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::detail::Subject;
use crate::list::UsageColumns;
use crate::runtime::retry::{Backoff, Next, retry};
use crate::widgets::{cell_view, sections};

const CHECK_MS: u32 = 250;
/// The least time between two questions, however fast the rows change.
const PAUSE_MS: u32 = 2000;

/// Keeps the readings of `wanted` current, for as long as the calling component lives and the tab is seen.
fn follow(cache: RwSignal<UsageCache>, wanted: Signal<Vec<Target>>) {
    spawn_local(retry(Backoff::CONSOLE, async move || {
        let Some(wanted) = wanted.try_get_untracked() else { return Next::Stop };
        let due = cache.with_untracked(|cache| cache.due(&wanted, Date::now()));
        if due.is_empty() || document().hidden() {
            return Next::After(CHECK_MS);
        }
        let objects = due.iter().map(|target| target.object.clone()).collect();
        let readings = kubridge_api::usage::read_usage(objects).await.unwrap_or_default();
        cache.try_update(|cache| cache.note(due, readings, Date::now()));
        Next::After(PAUSE_MS)
    }));
}

fn parts(cache: RwSignal<UsageCache>, target: &Target) -> Vec<ContainerUsage> {
    cache.with(|cache| cache.reading(target).map(|reading| reading.parts().to_vec()).unwrap_or_default())
}

pub fn columns(resource: &str) -> Option<Arc<dyn UsageColumns>> {
    usage::measured_by(resource)?;
    Some(Arc::new(RwSignal::new(UsageCache::default())))
}

impl UsageColumns for RwSignal<UsageCache> {
    fn available(&self) -> bool {
        self.with(UsageCache::available)
    }

    fn follow(&self, rows: Signal<Vec<Target>>) {
        follow(*self, rows);
    }

    fn cell(&self, target: Target, measure: Measure, whole: Option<i64>) -> AnyView {
        let cache = *self;
        let content = move || {
            let parts = parts(cache, &target);
            if parts.is_empty() {
                return cell_view(&Cell::Empty, &target.object);
            }
            let used = measure.sum(&parts);
            let share = whole.and_then(|whole| usage::share(used, whole));
            (measure.show(used), share.map(|share| view! { <span class="muted">{format!(" ({share}%)")}</span> }))
                .into_any()
        };
        content.into_any()
    }
}

/// A card of a detail page, once there is a measurement.
pub fn panel(Subject { target, object, .. }: Subject) -> AnyView {
    let (cache, place) = (RwSignal::default(), target.object.clone());
    follow(cache, Signal::stored(vec![target.clone()]));
    let section = move || usage::section(&target.object.resource, &object.get(), &parts(cache, &target));
    sections(Signal::derive(move || section().into_iter().collect()), place)
}
