//! Old and new pods: a bar against the budget, the counts, and a lane for each revision.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::budget::{Budget, Counts};
use kubridge_model::features::rollouts::chart::{Lane, LanePod, MAX_NAMED_PODS, PodStage};
use kubridge_model::features::rollouts::panel::Rollout;
use kubridge_model::features::rollouts::status::Phase;
use kubridge_model::kube::health::Health;
use kubridge_model::kube::resources::PODS;
use leptos::prelude::*;

use super::feed::RolloutFeed;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{log_link, status};

pub fn chart(rollout: RolloutFeed, place: ObjectRef) -> AnyView {
    let lanes = rollout.part(|all| all.lanes.clone());
    let lanes = move || lanes.get().unwrap_or_default().iter().map(|one| lane(one, &place)).collect::<Vec<_>>();
    let gauge = move || rollout.0.get().ready().map(|all| (figures(all.counts, all.budget), gauge(&all)));
    view! { {gauge}<ul class="lanes" aria-label=t!("Pods by revision", "各版本的容器组")>{lanes}</ul> }.into_any()
}

fn figures(counts: Counts, budget: Option<Budget>) -> AnyView {
    let mut figures = vec![
        ("", t!("Desired", "期望"), counts.desired),
        ("", t!("Updated", "已更新"), counts.updated),
        ("", t!("Available", "可用"), counts.available),
        (if counts.unavailable > 0 { "short" } else { "" }, t!("Unavailable", "不可用"), counts.unavailable),
    ];
    if let Some(Budget { surge, unavailable }) = budget {
        figures.push(("budget-down", t!("Max unavailable", "最大不可用"), unavailable));
        figures.push(("budget-up", t!("Max surge", "最大超出"), surge));
    }
    let figures =
        figures.into_iter().map(|(class, name, pods)| view! { <div class=class><dt>{name}</dt><dd>{pods}</dd></div> });
    view! { <dl class="figures">{figures.collect_view()}</dl> }.into_any()
}

/// Ready pods come first, so that their end can be read against the budget below the bar.
fn gauge(rollout: &Rollout) -> AnyView {
    let pods = |stage: PodStage, current: Option<bool>| {
        let lanes = rollout.lanes.iter().filter(|lane| current.is_none_or(|wanted| wanted == lane.current));
        lanes.map(|lane| lane.counts[stage as usize] as i64).sum::<i64>()
    };
    // Without pods or revisions only the controller's count is known, and it does not tell old from new.
    let segments = match rollout.lanes.iter().any(|lane| lane.current) {
        false => vec![("pending", t!("Available", "可用"), rollout.counts.available)],
        true => vec![
            ("current", t!("New, ready", "新版本，就绪"), pods(PodStage::Ready, Some(true))),
            ("old", t!("Old, ready", "旧版本，就绪"), pods(PodStage::Ready, Some(false))),
            ("pending", stage_name(PodStage::Starting), pods(PodStage::Starting, None)),
            ("failing", stage_name(PodStage::Failing), pods(PodStage::Failing, None)),
            ("excluded", stage_name(PodStage::Terminating), pods(PodStage::Terminating, None)),
        ],
    };
    // A finished rollout uses no budget, and fills the bar.
    let budget = rollout.budget.filter(|_| rollout.status.phase != Phase::Complete);
    let (desired, Budget { surge, unavailable }) = (rollout.counts.desired, budget.unwrap_or_default());
    let slots = (desired + surge).max(segments.iter().map(|(.., pods)| pods).sum()).max(1);
    let strip = |shade: &'static str, pods: i64| view! { <i data-shade=shade style=format!("--pods:{pods}")></i> };
    let bar: Vec<_> = segments.iter().map(|(shade, _, pods)| strip(shade, *pods)).collect();
    let budget =
        [("none", desired - unavailable), ("down", unavailable), ("up", surge)].map(|(shade, pods)| strip(shade, pods));
    let shown = segments.into_iter().filter(|(.., pods)| *pods > 0);
    let legend = shown
        .map(|(shade, name, pods)| view! { <span class="swatch" data-shade=shade>{format!("{name}: {pods}")}</span> });
    view! {
        <div class="gauge" style=format!("--slots:{slots}") data-few=slots <= MAX_NAMED_PODS as i64>
            <div class="gauge-bar">{bar}</div>
            <div class="gauge-budget">{Vec::from(budget)}</div>
            <div class="row hint">{legend.collect_view()}<span class="spacer"></span>{rollout.strategy.localize()}</div>
        </div>
    }
    .into_any()
}

/// Of a finished rollout.
pub fn full_bar(pods: i64) -> AnyView {
    view! {
        <div class="gauge" style=format!("--slots:{}", pods.max(1)) data-few=pods <= MAX_NAMED_PODS as i64>
            <div class="gauge-bar"><i data-shade="current" style=format!("--pods:{pods}")></i></div>
        </div>
    }
    .into_any()
}

fn stage_name(stage: PodStage) -> String {
    match stage {
        PodStage::Ready => t!("Ready", "就绪"),
        PodStage::Starting => t!("Starting", "启动中"),
        PodStage::Failing => t!("Failing", "异常"),
        PodStage::Terminating => t!("Terminating", "终止中"),
    }
}

fn health(stage: PodStage) -> Health {
    [Health::Healthy, Health::Converging, Health::Failing, Health::Neutral][stage as usize]
}

fn lane(lane: &Lane, place: &ObjectRef) -> AnyView {
    let title = match lane.revision {
        Some(number) => t!("Revision {number}", "版本 {number}"),
        None if lane.current => t!("Next revision", "下一个版本"),
        None => t!("Revision not known", "版本未知"),
    };
    let badge = match lane.current {
        true => Some(("badge new", t!("New", "新"))),
        false => lane.revision.map(|_| ("badge", t!("Old", "旧"))),
    };
    let counted = PodStage::ALL.into_iter().zip(lane.counts).filter(|(_, count)| *count > 0);
    let mut pods: Vec<_> = match lane.pods.is_empty() {
        true => {
            counted.map(|(stage, count)| status(health(stage), format!("{}: {count}", stage_name(stage)))).collect()
        }
        false => lane.pods.iter().map(|pod| dot(pod, place)).collect(),
    };
    if pods.is_empty() {
        pods.push(view! { <span class="muted">{t!("No pods", "没有容器组")}</span> }.into_any());
    }
    view! {
        <li>
            <div>
                <strong>{title}</strong>" "{badge.map(|(class, word)| view! { <span class=class>{word}</span> })}
                <code class="muted">{lane.images.join("\n")}</code>
            </div>
            <div class="row">{pods}</div>
        </li>
    }
    .into_any()
}

fn dot(pod: &LanePod, place: &ObjectRef) -> AnyView {
    let word = match pod.stage {
        PodStage::Ready => stage_name(PodStage::Ready),
        _ if pod.status == "Running" => t!("Not ready", "未就绪"),
        _ => pod.status.clone(),
    };
    // All of a lane's pods begin with the same words.
    let end = pod.name.rsplit('-').next().unwrap_or_default();
    let object = place.sibling(PODS, &pod.name);
    view! {
        <span class="pod-dot">
            <a title=pod.name.clone() href=router::detail_href(&object)>{status(health(pod.stage), word)}<code>{format!("…-{end}")}</code></a>
            {log_link(&object)}
        </span>
    }
    .into_any()
}
