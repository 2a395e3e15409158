//! Draining nodes: each pod's forecast first, then the consents, and then the operation.

use std::sync::Arc;

use kubridge_api::nodes::preview_drain;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::features::nodes::drain::{Drain, EvictionOutcome, MAX_TIMEOUT_MINUTES, PodForecast};
use kubridge_model::form::Format;
use kubridge_model::kinds::Action;
use kubridge_model::kinds::operations::OperationRequest;
use kubridge_model::operations::OperationDetail;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::actions::{self, Selection, clusters_of, launch};
use crate::runtime::language::Localize;
use crate::widgets::{Dialog, ErrorNotice, GuardedButton, Loading, Pager, as_kubectl, dialog, icon, log_link, status};

const PAGE_SIZE: usize = 50;

type Forecasts = Arc<Vec<PodForecast>>;

pub fn open(nodes: Vec<Target>, selection: Option<Selection>) {
    dialog::open(move |close| content(nodes.clone(), selection, close));
}

fn content(nodes: Vec<Target>, selection: Option<Selection>, close: Callback<()>) -> AnyView {
    let (clusters, preview) = (clusters_of(&nodes), RwSignal::new(None::<Result<Forecasts, Error>>));
    let asked = preview_drain(clusters[0].clone(), nodes.clone());
    spawn_local(async move { _ = preview.try_set(Some(asked.await.map(Arc::new).map_err(Error::from))) });
    let (launch, agreed, minutes) = (launch(selection), RwSignal::new(Vec::new()), RwSignal::new("10".to_owned()));
    let timeout =
        Memo::new(move |_| Format::Range(1, MAX_TIMEOUT_MINUTES).parse(&minutes.get()).map(|number| number.as_i64()));
    let names = nodes.iter().map(|node| node.object.name.as_str()).collect::<Vec<_>>().join(", ");
    let words = match nodes.len() {
        1 => t!("{names} will be cordoned, and its pods evicted.", "将暂停 {names} 的调度，并驱逐其上的容器组。"),
        _ => t!(
            "These nodes will all be cordoned, and then emptied in this order: {names}.",
            "将先暂停这些节点的调度，再按顺序排空：{names}。"
        ),
    };
    let drain = Memo::new(move |_| {
        let (forecasts, minutes) = (preview.get()?.ok()?, timeout.get().ok()??);
        let losing = forecasts.iter().filter(|one| one.outcomes.iter().any(|outcome| outcome.is_loss()));
        Some(Drain {
            nodes: nodes.clone(),
            losses: losing.map(|one| one.pod.uid.clone()).collect(),
            timeout_seconds: minutes * 60,
        })
    });
    let is_ready = Signal::derive(move || {
        let is_agreed = |forecasts: Forecasts| {
            forecasts
                .iter()
                .flat_map(|one| &one.outcomes)
                .all(|outcome| !outcome.is_loss() || agreed.read().contains(outcome))
        };
        drain.with(Option::is_some) && preview.get().and_then(Result::ok).is_some_and(is_agreed)
    });
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        drain
            .get_untracked()
            .filter(|_| is_ready.get_untracked())
            .into_iter()
            .for_each(|drain| launch.start(OperationRequest::Drain(drain)));
    };
    let shown = move || match preview.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        Some(Ok(forecasts)) => (pods(forecasts.clone()), consents(&forecasts, agreed)).into_any(),
    };
    let fault = move || match timeout.get() {
        Ok(Some(_)) => None,
        Ok(None) => Some(t!("Give a number of minutes.", "请填写分钟数。")),
        Err(why) => Some(why.localize()),
    };
    let form = view! {
        <p>{words}</p>
        {shown}
        <label class="row drain-timeout">
            {t!("Minutes to wait for each node", "每个节点最多等待的分钟数")}
            <input inputmode="numeric" autocomplete="off" aria-invalid=move || fault().is_some().to_string() bind:value=minutes />
            <span class="error-text" role="alert">{fault}</span>
        </label>
        {as_kubectl(Signal::derive(move || Some(drain.get()?.kubectl(&agreed.read()))))}
    };
    view! {
        <Dialog title=Action::Drain.label().localize() class="wide steady" clusters=clusters on_close=close>
            <form on:submit=submit>{launch.body(form.into_any())}{launch.footer(t!("Confirm", "确定"), true, is_ready, close)}</form>
        </Dialog>
    }
    .into_any()
}

fn count(forecasts: &[PodForecast], outcome: EvictionOutcome) -> usize {
    forecasts.iter().filter(|one| one.outcomes.contains(&outcome)).count()
}

fn pods(forecasts: Forecasts) -> AnyView {
    if forecasts.is_empty() {
        return view! { <p class="muted">{t!("No pods are there.", "没有容器组。")}</p> }.into_any();
    }
    let counts = EvictionOutcome::ALL
        .into_iter()
        .map(|outcome| (outcome.status(), count(&forecasts, outcome)))
        .filter(|(_, count)| *count > 0);
    let counts =
        counts.map(|((health, word), count)| status(health, format!("{} {count}", word.localize()))).collect_view();
    let (page, total) = (RwSignal::new(0), forecasts.len());
    let line = |PodForecast { pod, node, outcomes, why }: &PodForecast| {
        view! {
            <li>
                <strong>{pod.object.qualified_name()}</strong>{log_link(&pod.object)}<span class="badge">{node.clone()}</span><span class="spacer"></span>
                {outcomes.iter().map(|outcome| outcome.status()).map(|(health, word)| status(health, word.localize())).collect_view()}
                <span class="hint">{why.localize()}</span>
            </li>
        }
    };
    view! {
        <div class="row drain-counts">{counts}</div>
        <ul class="targets drain-pods" tabindex="0" aria-label=t!("Pods", "容器组")>
            {move || forecasts.iter().skip(page.get() * PAGE_SIZE).take(PAGE_SIZE).map(line).collect_view()}
        </ul>
        <div hidden=total <= PAGE_SIZE>
            <Pager page=page.into() size=Signal::stored(PAGE_SIZE) total=Signal::stored(total) on_turn=Callback::new(move |to| page.set(to)) />
        </div>
    }
    .into_any()
}

fn consents(forecasts: &[PodForecast], agreed: RwSignal<Vec<EvictionOutcome>>) -> AnyView {
    let consent = |outcome: EvictionOutcome| {
        let count = Some(count(forecasts, outcome)).filter(|count| *count > 0)?;
        let words = match outcome {
            EvictionOutcome::GoneForGood => {
                t!("Delete the pods that nothing will recreate: {count}", "删除不会被重建的容器组：{count} 个")
            }
            _ => t!("Delete the local data of the pods that have some: {count}", "删除容器组的本地数据：{count} 个"),
        };
        let toggle = move |event| {
            agreed.update(|all| {
                all.retain(|other| *other != outcome);
                all.extend(event_target_checked(&event).then_some(outcome));
            });
        };
        Some(view! { <label class="check"><input type="checkbox" on:change=toggle />{words}</label> })
    };
    EvictionOutcome::ALL.into_iter().filter(|outcome| outcome.is_loss()).filter_map(consent).collect_view().into_any()
}

/// Another drain starts with a new preview, as the pods are no longer the same.
pub fn follow_ups(detail: &OperationDetail) -> AnyView {
    let nodes = serde_json::from_value::<Drain>(detail.options.clone()).map(|drain| drain.nodes).unwrap_or_default();
    let button = |action: Action, words: String| {
        let (needs, nodes) = (actions::rights(action, nodes.first()?), nodes.clone());
        let selection = (nodes.len() > 1).then(|| Selection { clear: Callback::new(|()| ()), is_in_sight: false });
        let press = Callback::new(move |()| actions::open(action, nodes.clone(), selection));
        Some(view! { <GuardedButton needs=needs on_press=press>{icon(action.icon())}{words}</GuardedButton> })
    };
    let again = (!detail.operation.has_succeeded()).then(|| button(Action::Drain, t!("Drain again", "重新排空")));
    (again, button(Action::Uncordon, Action::Uncordon.label().localize())).into_any()
}
