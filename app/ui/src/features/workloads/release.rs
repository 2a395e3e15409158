//! Releasing some or all of the scheduling gates of one or several pods.

use futures::{FutureExt, StreamExt};
use kubridge_api::workloads::pod_gates;
use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::actions::release::RemoveGates;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::actions::{AT_ONCE, Confirmation, Selection, notices, same_for_each, target_list};
use crate::widgets::{Loading, dialog};

type Pods = Vec<(Target, Result<Vec<String>, Error>)>;

pub fn open(targets: Vec<Target>, selection: Option<Selection>) {
    dialog::open(move |close| {
        let (pods, chosen) = (RwSignal::new(None::<Pods>), RwSignal::new(Vec::<String>::new()));
        let answers = futures::stream::iter(targets.clone())
            .map(|pod| pod_gates(pod.clone()).map(|gates| (pod, gates.map_err(|error| error.0))));
        spawn_local(async move {
            let answers: Pods = answers.buffered(AT_ONCE).collect().await;
            chosen.try_set(names(&answers));
            pods.try_set(Some(answers));
        });
        let held = Signal::derive(move || {
            let holds = |gates: &Vec<String>| chosen.with(|chosen| gates.iter().any(|gate| chosen.contains(gate)));
            let held = pods.get()?.into_iter().filter(|(_, gates)| gates.as_ref().is_ok_and(holds));
            Some(held.map(|(pod, _)| pod).collect::<Vec<_>>()).filter(|held| !held.is_empty())
        });
        let fields = move || pods.get().map_or_else(|| view! { <Loading /> }.into_any(), |pods| choices(&pods, chosen));
        let listed = move || held.get().map(|held| target_list(&held));
        let confirmation = Confirmation {
            title: RemoveGates::LABEL,
            wide: false,
            plan: Signal::derive(move || Some(same_for_each(&held.get()?, &RemoveGates(chosen.get()).into()))),
            ready: Signal::stored(true),
            body: (fields, listed).into_any(),
            outcome: RemoveGates::DONE,
        };
        confirmation.show(selection, close)
    });
}

fn names(pods: &Pods) -> Vec<String> {
    let mut names = Vec::new();
    for name in pods.iter().flat_map(|(_, gates)| gates.iter().flatten()) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}

fn choices(pods: &Pods, chosen: RwSignal<Vec<String>>) -> AnyView {
    let notices = pods.iter().filter_map(|(pod, gates)| match gates {
        Err(error) => Some(notices::about(pod, std::slice::from_ref(&error.message))),
        Ok(gates) if gates.is_empty() => {
            Some(notices::about(pod, &[kubridge_model::text!("It has no gates left.", "它已经没有调度门。")]))
        }
        Ok(_) => None,
    });
    let boxes = names(pods).into_iter().map(|name| {
        let gate = name.clone();
        let toggle = move |event| {
            chosen.update(|chosen| {
                chosen.retain(|other| *other != gate);
                chosen.extend(event_target_checked(&event).then(|| gate.clone()));
            });
        };
        view! { <label class="row"><input type="checkbox" checked on:change=toggle /><code>{name}</code></label> }
    });
    view! {
        <p>{t!(
            "A released gate cannot be put back, and whatever set it is not asked. A pod is scheduled once it has none.",
            "调度门放行后无法恢复，也不会征询设置它的控制器。没有调度门的容器组才会被调度。"
        )}</p>
        {notices.collect_view()}
        <div class="stack" role="group" aria-label=t!("Gates", "调度门")>{boxes.collect_view()}</div>
    }
    .into_any()
}
