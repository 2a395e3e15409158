//! The steps so far, newest first.

use kubridge_model::features::rollouts::timeline::{Step, StepKind};
use leptos::prelude::*;

use super::feed::RolloutFeed;
use crate::runtime::language::Localize;
use crate::widgets::{Age, Card, Icon, icon, link_view};

pub fn timeline(rollout: RolloutFeed) -> AnyView {
    let (steps, expiry) = (rollout.part(|all| all.timeline.clone()), rollout.part(|all| all.expiry.clone()));
    let steps = move || steps.get().unwrap_or_default().iter().map(step).collect::<Vec<_>>();
    let expiry = move || expiry.get().flatten().map(|note| view! { <p class="card-note">{note.localize()}</p> });
    view! {
        <Card title=t!("Timeline", "时间线")>
            <ol class="timeline" reversed tabindex="0" aria-label=t!("Steps, newest first", "步骤，最新的在前")>{steps}</ol>
            {expiry}
        </Card>
    }
    .into_any()
}

fn step(step: &Step) -> AnyView {
    let (class, shape) = match step.mark {
        StepKind::Revision => ("revision", Icon::TAG),
        StepKind::Up => ("up", Icon("M8 12.5v-9M4.5 7L8 3.5 11.5 7")),
        StepKind::Down => ("down", Icon("M8 3.5v9M4.5 9L8 12.5 11.5 9")),
        StepKind::Done => ("done", Icon("M3.5 8.5l3 3 6-7")),
        StepKind::Warning => ("warning", Icon::WARNING),
        StepKind::Other => ("other", Icon::INFO),
    };
    let detail = step.link.as_ref().map_or_else(|| step.detail.clone().into_any(), link_view);
    view! {
        <li data-mark=class>
            {icon(shape)}
            <div><span class="step-words">{step.words.localize()}</span><code class="muted">{detail}</code></div>
            <Age time=step.time.clone() />
        </li>
    }
    .into_any()
}
