//! A pod's containers, with their states and restarts, and its conditions.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::pod;
use kubridge_model::kube::pod::Container;
use kubridge_model::kube::views::{Condition, ContainerStateTerminated, NonEmpty, Pod};
use leptos::prelude::*;
use serde_json::Value;

use crate::detail::Subject;
use crate::runtime::language::Localize;
use crate::widgets::{Age, Card, SectionLayout, container_log_link, fact, fact_lines, status};

#[component]
pub fn PodContainers(subject: Subject) -> impl IntoView {
    view! {
        <Card title=t!("Containers", "容器")>
            <div class="card-body stack">{move || containers_and_conditions(&subject.target.object, &subject.object.get(), true)}</div>
        </Card>
    }
}

/// `with_setup` adds each container's requests, command, variables and the like.
pub(super) fn containers_and_conditions(place: &ObjectRef, pod: &Value, with_setup: bool) -> AnyView {
    let containers =
        pod::containers(Pod::of(pod).spec()).iter().map(|one| container(one, place, pod, with_setup)).collect_view();
    let has_ended = pod::has_ended(Pod::of(pod));
    let conditions = Pod::of(pod).conditions().iter().map(|one| condition(one, has_ended)).collect_view();
    view! {
        <ul class="containers" aria-label=t!("Containers", "容器")>{containers}</ul>
        <ul class="conditions" aria-label=t!("Conditions", "状况")>{conditions}</ul>
    }
    .into_any()
}

fn container(container: &Container, place: &ObjectRef, pod: &Value, with_setup: bool) -> AnyView {
    let state = container.status_in(Pod::of(pod));
    let (health, word) = pod::container_state(state);
    let mut facts = vec![
        fact(t!("Image", "镜像"), view! { <code>{container.image().to_owned()}</code> }),
        fact(t!("Restarts", "重启次数"), state.restart_count().to_string()),
    ];
    let (started, waiting) = (state.state().running().started_at(), state.state().waiting().message());
    facts.extend(started.non_empty().map(|time| fact(t!("Running for", "已运行"), view! { <Age time=time /> })));
    facts.extend(waiting.non_empty().map(|words| fact(t!("Message", "消息"), words.to_owned())));
    facts.extend(ending(t!("Ended", "已结束"), state.state().terminated()));
    facts.extend(ending(t!("Last run", "上次运行"), state.last_state().terminated()));
    facts.extend(
        with_setup.then(|| fact_lines(&detail::container::facts(place, **container), place, SectionLayout::Compact)),
    );
    view! {
        <li>
            <div class="row">
                <strong>{container.name().to_owned()}</strong>
                <span class="badge">{container.role.label().localize()}</span>
                <span class="spacer"></span>
                {status(health, word)}
                {container_log_link(place, container.name())}
            </div>
            <dl class="facts">{facts}</dl>
        </li>
    }
    .into_any()
}

fn ending(name: String, terminated: ContainerStateTerminated) -> Option<AnyView> {
    let (code, reason, message) = (terminated.exit_code()?, terminated.reason(), terminated.message());
    Some(fact(name, t!("{reason}, exit code {code}. {message}", "{reason}，退出码 {code}。{message}")))
}

/// A pod that has ended is not expected to be ready.
fn condition(condition: Condition, has_ended: bool) -> AnyView {
    let health = match condition.is_true() {
        true => Health::Healthy,
        false if has_ended => Health::Neutral,
        false => Health::Warning,
    };
    let why = condition.message().non_empty().or(condition.reason().non_empty().filter(|_| !has_ended));
    view! {
        <li>
            {status(health, condition.type_().to_owned())}
            <span>{condition.status().to_owned()}</span>
            <span class="muted"><Age time=condition.last_transition_time() /></span>
            {why.map(|why| view! { <p class="hint">{why.to_owned()}</p> })}
        </li>
    }
    .into_any()
}
