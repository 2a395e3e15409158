//! Setting the number of replicas of one or several workloads.

use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::actions::scale::{Scale, replica_count};
use leptos::prelude::*;

use super::summaries;
use crate::actions::{Confirmation, Selection, same_for_each};
use crate::runtime::language::Localize;
use crate::widgets::{Loading, Notice, Tone, dialog};

pub fn open(targets: Vec<Target>, selection: Option<Selection>) {
    dialog::open(move |close| confirmation(targets.clone()).show(selection, close));
}

fn confirmation(targets: Vec<Target>) -> Confirmation {
    let (summaries, typed) = (summaries::load(targets.clone(), true), RwSignal::new(String::new()));
    let count = Memo::new(move |_| replica_count(&typed.get()));
    let refusal = move || count.get().err().filter(|_| !typed.get().trim().is_empty()).map(|why| why.localize());
    let now = move || {
        let Some(summaries) = summaries.get() else { return view! { <Loading /> }.into_any() };
        let lines = summaries.iter().map(|(Target { object, .. }, summary)| {
            let before = summary.replicas.map_or("?".to_owned(), |before| before.to_string());
            let change = move || count.get().map_or(before.clone(), |after| format!("{before} → {after}"));
            let (name, cluster) = (object.qualified_name(), object.cluster.clone());
            view! { <li><strong>{name}</strong><span class="badge">{cluster}</span><span class="spacer"></span>{change}</li> }
        });
        view! { <ul class="targets" tabindex="0">{lines.collect_view()}</ul>{summaries::notices(&summaries)} }
            .into_any()
    };
    let stops = move || {
        let words = t!("With 0 replicas, all pods stop.", "副本数为 0 时，所有容器组都将停止。");
        (count.get() == Ok(0)).then(|| view! { <Notice tone=Tone::Warning>{words}</Notice> })
    };
    let body = view! {
        <label class="field">
            {t!("Replicas", "副本数")}
            <input type="text" inputmode="numeric" data-autofocus autocomplete="off" aria-invalid=move || refusal().is_some().to_string() bind:value=typed />
        </label>
        {move || refusal().map(|why| view! { <p class="error-text" role="alert">{why}</p> })}
        {now}
        {stops}
    };
    Confirmation {
        title: Scale::LABEL,
        wide: false,
        plan: Signal::derive(move || Some(same_for_each(&targets, &Scale(count.get().ok()?).into()))),
        ready: Signal::derive(move || summaries.with(Option::is_some)),
        body: body.into_any(),
        outcome: Scale::DONE,
    }
}
