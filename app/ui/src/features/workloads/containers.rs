//! A pod's containers, with their states and restarts, and its conditions.

use std::sync::Arc;

use kubridge_model::kube::health::Health;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::pod;
use kubridge_model::kube::pod::Container;
use leptos::prelude::*;
use serde_json::Value;

use crate::runtime::language::Localize;
use crate::widgets::{Age, Card, fact, status};

#[component]
pub fn PodContainers(pod: Memo<Arc<Value>>) -> impl IntoView {
    view! {
        <Card title=t!("Containers", "容器")>
            <div class="card-body stack">{move || containers_and_conditions(&pod.get())}</div>
        </Card>
    }
}

pub(super) fn containers_and_conditions(pod: &Value) -> AnyView {
    let containers = pod::containers(pod.at("spec")).iter().map(|one| container(one, pod)).collect_view();
    view! {
        <ul class="containers" aria-label=t!("Containers", "容器")>{containers}</ul>
        <ul class="conditions" aria-label=t!("Conditions", "状况")>{pod.items("status.conditions").iter().map(condition).collect_view()}</ul>
    }
    .into_any()
}

fn container(container: &Container, pod: &Value) -> AnyView {
    let state = container.status(pod);
    let (health, word) = pod::container_state(state);
    let mut facts = vec![
        fact(t!("Image", "镜像"), view! { <code>{container.spec.string("image").to_owned()}</code> }),
        fact(t!("Restarts", "重启次数"), state.integer("restartCount").to_string()),
    ];
    facts.extend(
        state
            .filled("state.running.startedAt")
            .map(|time| fact(t!("Running for", "已运行"), view! { <Age time=time /> })),
    );
    facts.extend(state.filled("state.waiting.message").map(|words| fact(t!("Message", "消息"), words.to_owned())));
    facts.extend(ending(t!("Ended", "已结束"), state.at("state.terminated")));
    facts.extend(ending(t!("Last run", "上次运行"), state.at("lastState.terminated")));
    view! {
        <li>
            <div class="row">
                <strong>{container.name().to_owned()}</strong>
                <span class="badge">{container.role.label().localize()}</span>
                <span class="spacer"></span>
                {status(health, word)}
            </div>
            <dl class="facts">{facts}</dl>
        </li>
    }
    .into_any()
}

fn ending(name: String, terminated: &Value) -> Option<AnyView> {
    let (code, reason) = (terminated.at("exitCode").as_i64()?, terminated.string("reason"));
    let message = terminated.string("message");
    Some(fact(name, t!("{reason}, exit code {code}. {message}", "{reason}，退出码 {code}。{message}")))
}

fn condition(condition: &Value) -> AnyView {
    let holds = condition.string("status");
    let health = if holds == "True" { Health::Healthy } else { Health::Warning };
    view! {
        <li>
            {status(health, condition.string("type").to_owned())}
            <span>{holds.to_owned()}</span>
            <span class="muted">{condition.filled("message").unwrap_or(condition.string("reason")).to_owned()}</span>
            <span class="muted"><Age time=condition.string("lastTransitionTime") /></span>
        </li>
    }
    .into_any()
}
