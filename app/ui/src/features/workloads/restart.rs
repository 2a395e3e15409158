//! Restarting workloads, one or several.

use kubridge_api::{actions, client};
use kubridge_model::actions::ActionSpec;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::features::workloads::actions::restart::Restart;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kinds::operations::OperationRequest;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::summaries;
use crate::actions::{Selection, clusters_of, launch, same_for_each, target_list};
use crate::runtime::language::Localize;
use crate::runtime::{console, preferences};
use crate::widgets::{Dialog, Notice, as_kubectl, checkbox, dialog, toast};

/// The preferences behind "Don't show this again".
const SKIP_FOR_ONE: &str = "skip-restart-prompt";
const SKIP_FOR_A_BATCH: &str = "skip-batch-restart-prompt";

pub fn open(targets: Vec<Target>, selection: Option<Selection>) {
    let production = |id: &String| untrack(|| console::cluster(id)).is_some_and(|cluster| cluster.marks.production);
    let unasked = preferences::get(preference(selection)).is_some()
        && selection.is_none_or(|selection| selection.is_in_sight)
        && !clusters_of(&targets).iter().any(production);
    match targets.first().cloned().filter(|_| unasked && selection.is_none()) {
        Some(target) => spawn_local(async move {
            match actions::run(client::new_id(), target.clone(), Restart.into()).await {
                Ok(hold) => {
                    toast::success_with(announcement(&target, hold), t!("Ask next time", "下次询问"), || {
                        preferences::remove(SKIP_FOR_ONE)
                    })
                }
                Err(error) => toast::failure(error.0.message.localize()),
            }
        }),
        None => dialog::open(move |close| confirmation(targets.clone(), selection, unasked, close)),
    }
}

fn preference(selection: Option<Selection>) -> &'static str {
    if selection.is_some() { SKIP_FOR_A_BATCH } else { SKIP_FOR_ONE }
}

fn announcement(Target { object, .. }: &Target, hold: Option<Text>) -> String {
    let (name, cluster) = (object.qualified_name(), &object.cluster);
    let hold = hold.map(|hold| hold.localize()).unwrap_or_default();
    t!("Restarted {name} in cluster {cluster}. {hold}", "已重启集群 {cluster} 中的 {name}。{hold}")
}

fn confirmation(targets: Vec<Target>, selection: Option<Selection>, unasked: bool, close: Callback<()>) -> AnyView {
    let only = targets.first().cloned().filter(|_| selection.is_none());
    let (clusters, summaries) = (clusters_of(&targets), summaries::load(targets.clone(), false));
    let commands = Signal::stored(Some(ActionRequest::from(Restart).kubectl_for_each(&targets)));
    let (launch, key) = (launch(selection), preference(selection));
    let (skip, plan) = (RwSignal::new(preferences::get(key).is_some()), same_for_each(&targets, &Restart.into()));
    let start = move || launch.start(OperationRequest::Action(plan.clone()));
    if unasked {
        start();
    }
    // A tick counts once a restart has been confirmed with it. Taking it away counts at once.
    Effect::new(move || match skip.get() {
        true if launch.is_started() => preferences::set(key, "yes"),
        true => {}
        false => preferences::remove(key),
    });
    Effect::new(move || {
        if let Some(only) = only.as_ref().filter(|_| launch.has_succeeded()) {
            toast::success(announcement(only, None));
            close.run(());
        }
    });
    let form = view! {
        <p>{t!("Pods are replaced as the update strategy directs.", "将按照更新策略替换容器组。")}</p>
        {target_list(&targets)}
        {move || summaries.get().as_deref().map(summaries::notices)}
        {as_kubectl(commands)}
    }
    .into_any();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        start();
    };
    let class = if selection.is_some() { "steady" } else { "" };
    view! {
        <Dialog title=Restart::LABEL.localize() class=class clusters=clusters on_close=close>
            <form on:submit=submit>
                {if selection.is_some() { launch.body(form) } else { launch.body_for_one(form) }}
                <div class="dialog-option">{checkbox(t!("Don't show this again", "不再显示此提示"), skip)}</div>
                {launch.footer(Restart::LABEL.localize(), false, Signal::stored(true), close)}
            </form>
        </Dialog>
    }
    .into_any()
}

/// Says which restarts this browser sends unasked, with a way back.
pub fn unasked_notices() -> AnyView {
    let notice = |(key, words): (&'static str, String)| {
        let is_set = RwSignal::new(preferences::get(key).is_some());
        let ask = move |_| {
            preferences::remove(key);
            is_set.set(false);
        };
        move || {
            let words = words.clone();
            is_set.get().then(|| view! { <Notice>{words}" "<button type="button" class="button small" on:click=ask>{t!("Ask next time", "下次询问")}</button></Notice> })
        }
    };
    [
        (
            SKIP_FOR_ONE,
            t!("This browser restarts one workload without asking.", "此浏览器重启单个工作负载时不再询问。"),
        ),
        (SKIP_FOR_A_BATCH, t!("This browser restarts a selection without asking.", "此浏览器批量重启时不再询问。")),
    ]
    .map(notice)
    .into_any()
}
