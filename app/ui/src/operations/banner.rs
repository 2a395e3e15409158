//! The operations on one object, at the top of its page.

use kubridge_model::base::resource::Target;
use kubridge_model::operations::{Operation, OperationsQuery};
use leptos::prelude::*;

use super::controls::controls;
use super::results;
use super::tracker::{Tracker, href};
use crate::runtime::language::Localize;
use crate::runtime::{live, preferences};
use crate::widgets::{Age, Card};

const DISMISSED: &str = "dismissed-operations";
const REMEMBERED: usize = 50;
/// Each is a topic.
const MAX_SHOWN: usize = 2;
const MAX_ITEMS: usize = 5;

pub fn banner(target: &Target) -> AnyView {
    let uid = target.uid.clone();
    let feed = live::follow(move || (!uid.is_empty()).then(|| OperationsQuery::About(uid.clone())));
    let dismissed = RwSignal::new(preferences::get(DISMISSED).unwrap_or_default());
    let shown = move || {
        let all = feed.get().ready().map(|list| list.operations.clone()).unwrap_or_default();
        all.into_iter()
            .filter(|one| !dismissed.read().split(' ').any(|id| id == one.id))
            .take(MAX_SHOWN)
            .collect::<Vec<_>>()
    };
    view! { <For each=shown key=|one| one.id.clone() children=move |one| card(one, dismissed) /> }.into_any()
}

fn card(operation: Operation, dismissed: RwSignal<String>) -> AnyView {
    let (tracker, id) = (Tracker::new(Some(operation.id.clone()), MAX_ITEMS), operation.id.clone());
    let dismiss = move |_| {
        let before = preferences::get(DISMISSED).unwrap_or_default();
        let all = [id.as_str()].into_iter().chain(before.split(' ')).take(REMEMBERED).collect::<Vec<_>>().join(" ");
        preferences::set(DISMISSED, &all);
        dismissed.set(all);
    };
    let has_ended = tracker.part(|detail| !detail.operation.is_running());
    let about = view! {
        <div class="row">
            <span class="muted">{(!operation.is_own).then(|| format!("{} · ", operation.who))}<Age time=operation.started /></span>
            <a href=href(&operation.id)>{t!("All results", "全部结果")}</a>
        </div>
    };
    view! {
        <Card title=operation.title.localize() class="operation" header_end=about.into_any()>
            <div class="card-body stack">
                {results::view(tracker, true)}
                <div class="row">
                    {controls(tracker)}
                    <span class="spacer"></span>
                    <button type="button" class="button quiet" hidden=move || has_ended.get() != Some(true) on:click=dismiss>{t!("Dismiss", "知道了")}</button>
                </div>
            </div>
        </Card>
    }
    .into_any()
}
