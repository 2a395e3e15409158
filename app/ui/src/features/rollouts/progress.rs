//! The card at the top. It is one line, until a rollout or a problem adds kubectl's line, what holds it, and the chart.

use kubridge_model::actions::WriteAction;
use kubridge_model::base::resource;
use kubridge_model::base::resource::Target;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::actions::pause::{PauseRollout, ResumeRollout};
use kubridge_model::features::rollouts::panel::Rollout;
use kubridge_model::features::rollouts::status::{Phase, available_words};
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
use crate::widgets::{ErrorNotice, GuardedButton, Icon, Loading, Notice, icon, kubectl_fold, status};

/// The parameter and the value that open the card of a settled rollout.
const PARAMETER: &str = "rollout";
const OPEN: &str = "open";

#[component]
pub fn RolloutPanel(subject: Subject) -> impl IntoView {
    let (rollout, target) = (RolloutFeed::new(&subject), subject.target);
    let (gaps, hold) = (rollout.part(|all| all.gaps.clone()), rollout.part(|all| all.hold.clone()));
    let waiting = Memo::new(move |_| rollout.0.with(|feed| (!matches!(feed, Feed::Ready(_))).then(|| feed.error())));
    let (settled, asked) = (rollout.part(Rollout::is_settled), router::parameter(PARAMETER));
    let is_open = Memo::new(move |_| settled.get().is_some_and(|settled| !settled || asked.get() == OPEN));
    let body = move || match waiting.get() {
        Some(None) => view! { <Loading /> }.into_any(),
        Some(Some(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        None => untrack(|| {
            let own = target.clone();
            let details = move || {
                let hold = move || hold.get().flatten().map(|hold| view! { <Notice>{hold.localize()}</Notice> });
                let chart = chart::chart(rollout, own.object.clone());
                vec![kubectl_line(rollout, &own), hold.into_any(), chart, pause_command(rollout, &own)]
            };
            let head = vec![
                headline(rollout),
                missing_data_badge(gaps),
                full_bar(rollout, is_open),
                buttons(rollout, &target),
                (move || (settled.get() == Some(true)).then(|| toggle(is_open))).into_any(),
            ];
            view! { {missing_data_notices(gaps)}<div class="rollout-head">{head}</div>{move || is_open.get().then(|| untrack(&details))} }.into_any()
        }),
    };
    view! { <section class="card rollout stack" class:open=is_open aria-label=t!("Rollout", "发布状态")>{body}</section> }
}

/// On the one line, in the place of the chart.
fn full_bar(rollout: RolloutFeed, is_open: Memo<bool>) -> AnyView {
    let desired = rollout.part(|all| all.counts.desired);
    let bar = move || (!is_open.get()).then(|| chart::full_bar(desired.get().unwrap_or_default()));
    view! { <div class="spacer">{bar}</div> }.into_any()
}

fn toggle(is_open: Memo<bool>) -> AnyView {
    let press =
        move |_| router::update_query(|query| query.with(PARAMETER, if is_open.get_untracked() { "" } else { OPEN }));
    let label = t!("Rollout details", "发布详情");
    view! {
        <button type="button" class="icon-button" aria-label=label.clone() title=label aria-expanded=move || is_open.get().to_string() on:click=press>
            {icon(Icon::CHEVRON_DOWN)}
        </button>
    }
    .into_any()
}

fn headline(rollout: RolloutFeed) -> AnyView {
    let shown = rollout.part(|all| {
        let revision = all.history.iter().find(|entry| entry.current).map(|entry| entry.number);
        let revision = revision.map(|number| t!("Revision {number}", "版本 {number}"));
        let progress = match all.status.phase {
            Phase::Complete => available_words(all.counts.available, all.counts.desired).localize(),
            _ => all.status.words.localize(),
        };
        (all.health, all.headline.localize(), revision.into_iter().chain([progress]).collect::<Vec<_>>().join(" · "))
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
    let line = rollout.part(|all| (!all.is_on_delete).then(|| all.status.line.clone()));
    view! {
        <div class="rollout-line" hidden=move || line.get().flatten().is_none()>
            <code class="muted">{command}</code>
            <output class="mono" aria-live="off" aria-label=t!("kubectl's status line", "kubectl 状态行")>{move || line.get().flatten()}</output>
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
