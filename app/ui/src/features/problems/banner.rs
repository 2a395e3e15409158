//! The head of an object's page: its problems, hints and notes, and the health that follows from them.

use kubridge_model::base::resource::Target;
use kubridge_model::features::problems::{ObjectProblems, ObjectProblemsQuery, Severity};
use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use super::item::{evidence, problem_list};
use crate::runtime::live;
use crate::runtime::live::Feed;
use crate::widgets::{Notice, StaleNotice, gaps};

fn follow(target: &Target) -> Memo<Feed<ObjectProblems>> {
    let query = ObjectProblemsQuery(target.clone());
    live::follow(move || Some(query.clone()))
}

/// `own` is the health that the object alone suggests. It is not shown before the diagnosis has had its say.
pub fn verdict(target: &Target, own: Signal<Health>) -> Signal<Health> {
    let feed = follow(target);
    Signal::derive(move || match feed.get() {
        Feed::Loading => Health::Neutral,
        Feed::Ready(found) => {
            found.health.unwrap_or_else(|| if found.unchecked.is_syncing { Health::Neutral } else { own.get() })
        }
        Feed::Failed(_) => own.get(),
    })
}

/// `is_live` tells that the page does not say already that it is out of date.
pub fn banner(target: &Target, is_live: Signal<bool>) -> AnyView {
    let feed = follow(target);
    let only = move |wanted: fn(Severity) -> bool| {
        Memo::new(move |_| {
            feed.get()
                .ready()
                .iter()
                .flat_map(|found| &found.items)
                .filter(|one| wanted(one.severity))
                .cloned()
                .collect::<Vec<_>>()
        })
    };
    let (problems, hints, notes) =
        (only(Severity::is_problem), only(|one| one == Severity::Hint), only(|one| one == Severity::Note));
    // What could not be checked matters here only beside a problem that it might explain.
    let unchecked = Memo::new(move |_| {
        feed.get()
            .ready()
            .filter(|_| !problems.read().is_empty())
            .map(|found| found.unchecked.clone())
            .unwrap_or_default()
    });
    let more = move || {
        let more = feed.get().ready().map(|found| found.more).filter(|more| *more > 0)?;
        Some(
            view! { <p class="muted">{t!("And {more} more, on the Problems page.", "另有 {more} 项，见“问题”页面。")}</p> },
        )
    };
    let here = || Some(target.object.clone());
    view! {
        {move || unchecked.get().stale.filter(|_| is_live.get()).map(|freshness| view! { <StaleNotice freshness=freshness /> })}
        {problem_list(t!("Problems", "问题"), problems.into(), here())}
        {gaps(unchecked)}
        {problem_list(t!("Hints", "提示"), hints.into(), here())}
        {move || notes.get().iter().map(evidence).map(|note| view! { <Notice>{note}</Notice> }).collect_view()}
        {more}
    }
    .into_any()
}
