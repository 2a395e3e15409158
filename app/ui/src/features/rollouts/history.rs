//! The timeline beside the revisions.

use kubridge_api::changes::object_changes;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::changes::{ChangeKind, ObjectChange};
use kubridge_model::features::rollouts::panel::RevisionSummary;
use leptos::prelude::*;

use super::compare;
use super::feed::RolloutFeed;
use super::rollback::Rollback;
use super::timeline::timeline;
use crate::detail::Subject;
use crate::features::changes;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::widgets::{Age, Card, asked};

#[component]
pub fn HistoryPanel(subject: Subject) -> impl IntoView {
    let (rollout, rollback) = (RolloutFeed::new(&subject), Rollback::new(&subject.target));
    let history = rollout.part(|all| all.history.clone());
    let place = subject.target.object.clone();
    let numbers =
        move || Some((place.clone(), history.read().as_ref()?.iter().map(|one| one.number).collect::<Vec<_>>()));
    let told = asked(numbers, |(place, _)| Box::pin(object_changes(place)));
    let rows = move || {
        let entries = history.get().unwrap_or_default();
        (0..entries.len()).map(|index| row(&entries, index, &subject.target.object, rollback, told)).collect::<Vec<_>>()
    };
    let none = move || {
        let words = || t!("No revision is known.", "没有已知的版本。");
        history
            .with(|all| all.as_ref().is_some_and(Vec::is_empty))
            .then(|| view! { <p class="card-note">{words()}</p> })
    };
    view! {
        <div class="rollout-past" hidden=move || history.with(Option::is_none)>
            {timeline(rollout)}
            <Card title=t!("Revision history", "版本历史")><ul class="revisions">{rows}</ul>{none}</Card>
            {rollback.dialog()}
        </div>
    }
}

fn row(
    entries: &[RevisionSummary],
    index: usize,
    place: &ObjectRef,
    rollback: Rollback,
    told: RwSignal<Feed<Vec<ObjectChange>>>,
) -> AnyView {
    let entry = &entries[index];
    let number = entry.number;
    // The newest is compared with the one before it, and any other with the newest.
    let before = if index == 0 { entries.get(1) } else { Some(entry) };
    let compare = before.map(|before| {
        let (place, all, names) = (place.clone(), entries.to_vec(), [before.name.clone(), entries[0].name.clone()]);
        let open = move |_| compare::open(place.clone(), all.clone(), names.clone());
        let label = t!("Compare revision {number}", "对比版本 {number}");
        view! { <button type="button" class="button small quiet" aria-label=label on:click=open>{t!("Compare", "对比")}</button> }
    });
    let current = entry.current.then(|| view! { <span class="badge new">{t!("Current", "当前")}</span> });
    let change =
        Memo::new(move |_| told.get().ready()?.iter().find(|one| one.kind == ChangeKind::Revision(number)).cloned());
    let (created, images) = (entry.created.clone(), entry.images.join("\n"));
    let origin = move || match change.get() {
        Some(change) => {
            view! { <span class="muted">{changes::when(&change)}</span>{changes::author(&change.author)} }.into_any()
        }
        None => view! { <span class="muted"><Age time=created.clone() />{t!(" ago", "前")}</span> }.into_any(),
    };
    view! {
        <li>
            <div>
                <div class="row"><strong>{t!("Revision {number}", "版本 {number}")}</strong>{current}{origin}</div>
                <p>{move || Some(change.get()?.words?.localize())}</p>
                <code class="muted">{images}</code>
                <p>{entry.change_cause.clone()}</p>
            </div>
            {compare}
            {(!entry.current).then(|| rollback.button(entry, "button small", false))}
        </li>
    }
    .into_any()
}
