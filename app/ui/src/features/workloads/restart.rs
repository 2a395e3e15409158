//! Restarting workloads, one or several.

use kubridge_api::actions;
use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Text;
use kubridge_model::features::workloads::actions::restart::Restart;
use kubridge_model::kinds::ActionRequest;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::summaries;
use crate::actions::{Batch, OnDone, clusters_of};
use crate::runtime::language::Localize;
use crate::runtime::{console, preferences};
use crate::widgets::{Dialog, as_kubectl, dialog, toast};

const SKIP_PROMPT: &str = "skip-restart-prompt";

pub fn open(targets: Vec<Target>, batch: Option<OnDone>) {
    let production = |id: &String| untrack(|| console::cluster(id)).is_some_and(|cluster| cluster.marks.production);
    let unasked = preferences::get(SKIP_PROMPT).is_some() && !clusters_of(&targets).iter().any(production);
    match targets.first().cloned().filter(|_| unasked && batch.is_none()) {
        Some(target) => spawn_local(async move {
            match actions::run(target.clone(), Restart.into()).await {
                Ok(hold) => announce(&target, hold),
                Err(error) => toast::failure(error.0.message.localize()),
            }
        }),
        None => dialog::open(move |close| {
            view! { <RestartDialog targets=targets.clone() done=batch unasked=unasked close=close /> }.into_any()
        }),
    }
}

fn announce(Target { object, .. }: &Target, hold: Option<Text>) {
    let (name, cluster) = (object.qualified_name(), &object.cluster);
    let hold = hold.map(|hold| hold.localize()).unwrap_or_default();
    toast::success(t!("Restarted {name} in cluster {cluster}. {hold}", "已重启集群 {cluster} 中的 {name}。{hold}"));
}

#[component]
fn RestartDialog(targets: Vec<Target>, done: Option<OnDone>, unasked: bool, close: Callback<()>) -> impl IntoView {
    let only = targets.first().cloned().filter(|_| done.is_none());
    let clusters = clusters_of(&targets);
    let summaries = summaries::load(targets.clone(), false);
    let commands = Signal::stored(Some(ActionRequest::from(Restart).kubectl_for_each(&targets)));
    let (batch, skip) = (Batch::new(targets), RwSignal::new(false));
    let run = move || {
        if skip.get_untracked() {
            preferences::set(SKIP_PROMPT, "yes");
        }
        done.and_then(|done| done.try_run(()));
        batch.run_action(&Restart.into());
    };
    if unasked {
        run();
    }
    Effect::new(move || {
        if let Some(only) = only.as_ref().filter(|_| batch.succeeded()) {
            announce(only, None);
            close.run(());
        }
    });
    view! {
        <Dialog title=Restart::LABEL.localize() clusters=clusters on_close=close>
            <div class="dialog-body">
                <p>{t!("Pods are replaced as the update strategy directs.", "将按照更新策略替换容器组。")}</p>
                {batch.view(Restart::DONE.localize())}
                {move || summaries.get().as_deref().map(summaries::notices)}
                <label class="check" hidden=move || batch.started()>
                    <input type="checkbox" bind:checked=skip />
                    {t!("Don't show this again", "不再显示此提示")}
                </label>
                <div hidden=move || batch.started()>{as_kubectl(commands)}</div>
            </div>
            <footer>
                {batch.close_button(close)}
                <button type="button" class="button primary" autofocus hidden=move || batch.started() on:click=move |_| run()>{Restart::LABEL.localize()}</button>
            </footer>
        </Dialog>
    }
}
