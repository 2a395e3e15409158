//! Setting the number of replicas of one or several workloads.

use kubridge_model::actions::kubectl::Deed;
use kubridge_model::actions::operation::Operation;
use kubridge_model::actions::{Action, operation};
use kubridge_model::base::resource::Target;
use leptos::prelude::*;

use super::{operations, survey};
use crate::actions::{Confirmation, OnDone};
use crate::runtime::language::Localize;
use crate::widgets::{Loading, Notice, Tone, dialog};

pub fn open(targets: Vec<Target>, done: Option<OnDone>) {
    dialog::open(move |close| confirmation(targets.clone()).show(done, close));
}

fn confirmation(targets: Vec<Target>) -> Confirmation {
    let (surveys, typed) = (survey::load(targets.clone(), true), RwSignal::new(String::new()));
    let count = Memo::new(move |_| operation::replica_count(&typed.get()));
    let refusal = move || count.get().err().filter(|_| !typed.get().trim().is_empty()).map(|why| why.localize());
    let now = move || {
        let Some(surveys) = surveys.get() else { return view! { <Loading /> }.into_any() };
        let lines = surveys.iter().map(|(Target { object, .. }, survey)| {
            let before = survey.replicas.map_or("?".to_owned(), |before| before.to_string());
            let change = move || count.get().map_or(before.clone(), |after| format!("{before} → {after}"));
            let (name, cluster) = (object.qualified_name(), object.cluster.clone());
            view! { <li><strong>{name}</strong><span class="badge">{cluster}</span><span class="spacer"></span>{change}</li> }
        });
        view! { <ul class="targets" tabindex="0">{lines.collect_view()}</ul>{survey::notices(&surveys)} }.into_any()
    };
    let stops = move || {
        let words = t!("With 0 replicas, all pods stop.", "副本数为 0 时，所有容器组都将停止。");
        (count.get() == Ok(0)).then(|| view! { <Notice tone=Tone::Warning>{words}</Notice> })
    };
    let body = view! {
        <label class="field">
            {t!("Replicas", "副本数")}
            <input type="text" inputmode="numeric" autofocus autocomplete="off" aria-invalid=move || refusal().is_some().to_string() bind:value=typed />
        </label>
        {move || refusal().map(|why| view! { <p class="error-text" role="alert">{why}</p> })}
        {now}
        {stops}
    };
    let all = targets.clone();
    let commands = Signal::derive(move || Some(Deed::Operate(Operation::Scale(count.get().ok()?)).commands(&all)));
    Confirmation {
        action: Action::Scale,
        // Not before the warnings are in sight.
        targets: Signal::derive(move || {
            (count.get().is_ok() && surveys.with(Option::is_some)).then(|| targets.clone())
        }),
        body: body.into_any(),
        outcome: t!("Scaled", "已伸缩"),
        commands,
        prepare: Box::new(move || operations::sending(Operation::Scale(count.get_untracked().unwrap_or_default()))),
    }
}
