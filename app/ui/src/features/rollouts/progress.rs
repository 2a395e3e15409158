//! The card at the top: the state in a word, kubectl's line, what holds it, and the chart.

use kubridge_model::actions::WriteAction;
use kubridge_model::base::resource;
use kubridge_model::base::resource::Target;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::actions::pause::{PauseRollout, ResumeRollout};
use kubridge_model::features::rollouts::status::Phase;
use kubridge_model::kinds::Action;
use leptos::prelude::*;

use super::chart;
use super::feed::RolloutFeed;
use super::missing_data::{missing_data_badge, missing_data_notices};
use super::rollback::Rollback;
use crate::actions;
use crate::detail::Subject;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::router;
use crate::widgets::{Card, ErrorNotice, GuardedButton, Icon, Loading, Notice, icon, kubectl_fold, status};

#[component]
pub fn RolloutPanel(subject: Subject) -> impl IntoView {
    let (rollout, target) = (RolloutFeed::new(&subject), subject.target);
    let (gaps, hold) = (rollout.part(|all| all.gaps.clone()), rollout.part(|all| all.hold.clone()));
    let waiting = Memo::new(move |_| rollout.0.with(|feed| (!matches!(feed, Feed::Ready(_))).then(|| feed.error())));
    let body = move || match waiting.get() {
        Some(None) => view! { <Loading /> }.into_any(),
        Some(Some(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        None => untrack(|| {
            let parts = [
                missing_data_notices(gaps),
                view! { <div class="rollout-head">{headline(rollout)}{buttons(rollout, &target)}</div> }.into_any(),
                kubectl_line(rollout, &target),
                (move || hold.get().flatten().map(|hold| view! { <Notice>{hold.localize()}</Notice> })).into_any(),
                chart::chart(rollout, target.object.clone()),
                pause_command(rollout, &target),
            ];
            Vec::from(parts).into_any()
        }),
    };
    view! {
        <Card title=t!("Rollout", "发布状态") class="rollout" header_end=missing_data_badge(gaps)>
            <div class="card-body stack">{body}</div>
        </Card>
    }
}

fn headline(rollout: RolloutFeed) -> AnyView {
    let shown = rollout.part(|all| {
        let revision = all.history.iter().find(|entry| entry.current).map(|entry| entry.number);
        let revision = revision.map(|number| t!("Revision {number}", "版本 {number}"));
        let progress = (all.status.phase != Phase::Complete).then(|| all.status.words.localize());
        (all.health, all.headline.localize(), revision.into_iter().chain(progress).collect::<Vec<_>>().join(" · "))
    });
    let words = move || {
        shown.get().map(|(health, headline, below)| (status(health, headline), view! { <p class="muted">{below}</p> }))
    };
    view! { <div class="rollout-headline" role="status" aria-label=t!("Rollout state", "发布状态概要")>{words}</div> }
        .into_any()
}

fn kubectl_line(rollout: RolloutFeed, target: &Target) -> AnyView {
    let kind = resource::split(&target.object.resource).0.trim_end_matches('s');
    let command = format!("$ kubectl rollout status {kind}/{}", target.object.name);
    let line = rollout.part(|all| all.status.line.clone());
    view! {
        <div class="rollout-line">
            <code class="muted">{command}</code>
            <output class="mono" aria-live="off" aria-label=t!("kubectl's status line", "kubectl 状态行")>{move || line.get()}</output>
        </div>
    }
    .into_any()
}

fn buttons(rollout: RolloutFeed, target: &Target) -> AnyView {
    let rollback = Rollback::new(target);
    let previous = rollout.part(|all| Some((all.previous.clone()?, all.rollback_advised)));
    let blocker = rollout.part(|all| all.blocker.clone());
    let replace = move || blocker.get().flatten().map(replace_button);
    let back = move || {
        let (entry, advised) = previous.get().flatten()?;
        Some(rollback.button(&entry, if advised { "button primary" } else { "button" }, true))
    };
    // A problem's button leads here, to the review of the rollback that is advised.
    Effect::new(move || {
        if let Some((entry, true)) =
            previous.get().flatten().filter(|_| untrack(router::query).get("rollback").is_some())
        {
            router::update_query(|query| query.with("rollback", ""));
            rollback.open(&entry);
        }
    });
    let pause = can_pause(target).then(|| pause_button(rollout, target));
    view! { <div class="row">{pause}{back}{replace}{rollback.dialog()}</div> }.into_any()
}

/// The controller makes a deleted pod again, from the current template.
fn replace_button(pod: Target) -> AnyView {
    let (needs, name) = (actions::rights(Action::Delete, &pod), &pod.object.name);
    let words = t!("Replace pod {name}", "重建容器组 {name}");
    let press = Callback::new(move |()| actions::open(Action::Delete, vec![pod.clone()], None));
    view! { <GuardedButton needs=needs on_press=press class="button primary">{icon(Icon::RESTART)}{words}</GuardedButton> }.into_any()
}

fn can_pause(target: &Target) -> bool {
    WorkloadKind::of(&target.object.resource) == Some(WorkloadKind::Deployment)
}

/// Pausing and resuming ask nothing, so there is no dialog to hold their command.
fn pause_command(rollout: RolloutFeed, target: &Target) -> AnyView {
    let (paused, own) = (rollout.part(|all| all.paused), target.clone());
    let command = Signal::derive(move || {
        Some(if paused.get()? { ResumeRollout.kubectl(&own) } else { PauseRollout.kubectl(&own) })
    });
    let summary = t!("Show as kubectl: pause or resume", "显示为 kubectl 命令：暂停或恢复");
    can_pause(target).then(|| kubectl_fold(summary, command)).into_any()
}

fn pause_button(rollout: RolloutFeed, target: &Target) -> AnyView {
    let (paused, needs) = (rollout.part(|all| all.paused), actions::rights(Action::PauseRollout, target));
    let action = move || if paused.get() == Some(true) { Action::ResumeRollout } else { Action::PauseRollout };
    let target = target.clone();
    let press = Callback::new(move |()| actions::open(untrack(action), vec![target.clone()], None));
    let words = move || (icon(action().icon()), action().label().localize());
    view! { <GuardedButton needs=needs on_press=press>{words}</GuardedButton> }.into_any()
}
