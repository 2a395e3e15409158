//! Doing one thing to several objects, with progress and a result for each.

use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt, TryFutureExt};
use kubridge_api::{WriteError, actions};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::kinds::ActionRequest;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::status;

/// Leaves the browser's other connections to the streams.
pub const AT_ONCE: usize = 3;

/// What a press will send to each target.
pub type Plan = Vec<(Target, ActionRequest)>;

pub fn same_for_each(targets: &[Target], request: &ActionRequest) -> Plan {
    targets.iter().map(|target| (target.clone(), request.clone())).collect()
}

#[derive(Clone, PartialEq)]
enum ItemResult {
    Waiting,
    Done,
    Failed(Error),
}

#[derive(Clone, Copy)]
pub struct Batch {
    targets: StoredValue<Vec<Target>>,
    /// Empty until it is run.
    outcomes: RwSignal<Vec<ItemResult>>,
}

impl Batch {
    pub fn new(targets: Vec<Target>) -> Self {
        let batch = Self { targets: StoredValue::new(targets), outcomes: RwSignal::default() };
        // A smaller one is sent whole at once.
        router::guard_leaving(Signal::derive(move || batch.running() && batch.len() > AT_ONCE));
        batch
    }

    pub fn targets(self) -> Vec<Target> {
        self.targets.get_value()
    }

    pub fn len(self) -> usize {
        self.targets.with_value(Vec::len)
    }

    pub fn started(self) -> bool {
        !self.outcomes.with(Vec::is_empty)
    }

    pub fn running(self) -> bool {
        self.outcomes.with(|outcomes| outcomes.contains(&ItemResult::Waiting))
    }

    pub fn succeeded(self) -> bool {
        self.started() && self.count(|outcome| *outcome == ItemResult::Done) == self.len()
    }

    fn count(self, which: fn(&ItemResult) -> bool) -> usize {
        self.outcomes.with(|outcomes| outcomes.iter().filter(|outcome| which(outcome)).count())
    }

    /// The plan decides the targets.
    pub fn run_plan(self, plan: Plan) {
        if untrack(|| self.started()) {
            return;
        }
        let (targets, requests): (Vec<_>, Vec<_>) = plan.into_iter().unzip();
        self.targets.set_value(targets);
        self.run(move |index, target| actions::run(target, requests[index].clone()).map_ok(drop).boxed_local());
    }

    pub fn run_action(self, request: &ActionRequest) {
        self.run_plan(same_for_each(&self.targets(), request));
    }

    /// Runs once, however often it is called. Closing the dialog stops what has not been sent yet.
    pub fn run(self, send: impl Fn(usize, Target) -> LocalBoxFuture<'static, Result<(), WriteError>> + 'static) {
        if untrack(|| self.started()) {
            return;
        }
        self.outcomes.set(vec![ItemResult::Waiting; self.len()]);
        let work = futures::stream::iter(self.targets.get_value().into_iter().enumerate());
        spawn_local(work.for_each_concurrent(AT_ONCE, move |(index, target)| {
            let sent = (!self.outcomes.is_disposed()).then(|| send(index, target));
            async move {
                let Some(sent) = sent else { return };
                let outcome = sent.await.map_or_else(|error| ItemResult::Failed(error.0), |()| ItemResult::Done);
                self.outcomes.try_update(|outcomes| outcomes[index] = outcome);
            }
        }));
    }

    /// The targets, each with its cluster, and once it is run their results. `done` is the word for a success.
    pub fn view(self, done: String) -> AnyView {
        let items = self.targets.get_value().into_iter().enumerate().map(|(index, Target { object, .. })| {
            let done = done.clone();
            let outcome = Memo::new(move |_| self.outcomes.with(|outcomes| outcomes.get(index).cloned()));
            let result = move || match outcome.get() {
                None => ().into_any(),
                Some(ItemResult::Waiting) => status(Health::Converging, t!("Waiting", "等待中")),
                Some(ItemResult::Done) => status(Health::Healthy, done.clone()),
                Some(ItemResult::Failed(Error { message, detail, .. })) => {
                    let why = view! { <span class="error-text" title=detail>{message.localize()}</span> };
                    (status(Health::Failing, t!("Failed", "失败")), why).into_any()
                }
            };
            view! { <li><strong>{object.qualified_name()}</strong><span class="badge">{object.cluster}</span><span class="spacer"></span>{result}</li> }
        });
        let progress = move || {
            let (total, done) = (self.len(), self.count(|outcome| *outcome == ItemResult::Done));
            let failed = self.count(|outcome| matches!(outcome, ItemResult::Failed(_)));
            (self.started() && total > 1).then(|| view! {
                <progress aria-label=t!("Progress", "进度") max=total.to_string() value=(done + failed).to_string()></progress>
                <p class="hint" role="status">{t!("{done} of {total} done, {failed} failed", "共 {total} 项，成功 {done} 项，失败 {failed} 项")}</p>
            })
        };
        view! { <ul class="targets" tabindex="0">{items.collect_view()}</ul>{progress} }.into_any()
    }

    /// The button that leaves the dialog, in the words that fit the batch's state.
    pub fn close_button(self, close: Callback<()>) -> AnyView {
        let words = move || match (self.started(), self.running()) {
            (false, _) => t!("Cancel", "取消"),
            (true, true) => t!("Stop", "停止"),
            (true, false) => t!("Close", "关闭"),
        };
        view! { <button type="button" class="button" on:click=move |_| close.run(())>{words}</button> }.into_any()
    }
}

/// Runs once an action has been carried out, as opposed to cancelled.
pub type OnDone = Callback<()>;

/// For a dialog's marks. A list can span more clusters than its action touches.
pub fn clusters_of(targets: &[Target]) -> Vec<String> {
    targets.iter().map(|target| target.object.cluster.clone()).collect()
}
