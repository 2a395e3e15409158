//! The dialog of an action on one or several objects that ends in one press.

use futures::future::LocalBoxFuture;
use futures::{FutureExt, StreamExt};
use kubridge_api::{WriteError, workloads};
use kubridge_model::actions::Action;
use kubridge_model::actions::kubectl::Deed;
use kubridge_model::actions::operation::{Operation, Survey};
use kubridge_model::base::resource::Target;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::batch::{AT_ONCE, Batch};
use super::{Done, clusters_of, notices};
use crate::runtime::language::Say;
use crate::runtime::scope;
use crate::widgets::{Dialog, as_kubectl, dialog, toast};

pub type Operate = Box<dyn Fn(Target) -> LocalBoxFuture<'static, Result<(), WriteError>>>;
pub type Surveys = RwSignal<Option<Vec<(Target, Survey)>>>;

pub struct Confirmation {
    pub action: Action,
    /// What the press will change, or `None` while it cannot be pressed.
    pub targets: Signal<Option<Vec<Target>>>,
    /// The explanation and the fields. They are hidden after the press.
    pub body: AnyView,
    /// The word for one success.
    pub outcome: String,
    /// The same as kubectl commands.
    pub commands: Signal<Option<String>>,
    pub prepare: Box<dyn Fn() -> Operate>,
}

/// An action that takes no input.
pub fn open(action: Action, operation: Operation, targets: Vec<Target>, done: Option<Done>) {
    dialog::open(move |close| {
        let (explanation, outcome) = words(operation);
        let confirmation = Confirmation {
            action,
            targets: Signal::stored(Some(targets.clone())),
            body: view! { <p>{explanation}</p>{Batch::new(targets.clone()).view(String::new())} }.into_any(),
            outcome,
            commands: Signal::stored(Some(Deed::Operate(operation).commands(&targets))),
            prepare: Box::new(move || sending(operation)),
        };
        confirmation.show(done, close)
    });
}

pub fn sending(operation: Operation) -> Operate {
    Box::new(move |target| workloads::operate(target, operation).boxed_local())
}

fn words(operation: Operation) -> (String, String) {
    match operation {
        Operation::Scale(_) => (String::new(), t!("Scaled", "已伸缩")),
        Operation::Suspend(true) => (
            t!(
                "No new Job starts until it is resumed. Running Jobs go on.",
                "恢复之前不再启动新任务，运行中的任务不受影响。"
            ),
            t!("Suspended", "已暂停"),
        ),
        Operation::Suspend(false) => (
            t!(
                "Jobs start on schedule again. A run that was missed may start at once.",
                "任务将重新按时间表启动。错过的执行可能会立即开始。"
            ),
            t!("Resumed", "已恢复"),
        ),
        Operation::RunNow => (
            t!(
                "A Job starts now from its template, even if another is still running.",
                "立即按其模板启动一个任务，即使已有任务正在运行。"
            ),
            t!("Started", "已启动"),
        ),
        Operation::Evict => (
            t!(
                "A pod is stopped and deleted, unless a disruption budget forbids it. Only one that has a controller is replaced.",
                "除非中断预算不允许，容器组将被停止并删除。只有属于控制器的容器组才会被重新创建。"
            ),
            t!("Evicted", "已驱逐"),
        ),
        Operation::Cordon(true) => (
            t!(
                "No new pod is scheduled there, except those of DaemonSets. Running pods stay.",
                "除守护进程集之外，新的容器组不再调度到该节点。运行中的容器组保持不变。"
            ),
            t!("Cordoned", "已暂停调度"),
        ),
        Operation::Cordon(false) => (
            t!("New pods can be scheduled there again.", "新的容器组可以重新调度到该节点。"),
            t!("Uncordoned", "已恢复调度"),
        ),
    }
}

impl Confirmation {
    pub fn show(self, done: Option<Done>, close: Callback<()>) -> AnyView {
        let Self { action, targets, body, outcome, commands, prepare } = self;
        let batch = Batch::new(Vec::new());
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            if let Some(targets) = targets.get_untracked().filter(|_| !untrack(|| batch.started())) {
                done.and_then(|done| done.try_run(()));
                batch.aim(targets);
                batch.run(prepare());
            }
        };
        let word = outcome.clone();
        Effect::new(move || {
            let only = targets.get_untracked().and_then(|all| all.into_iter().next());
            if let (true, None, Some(Target { object, .. })) = (batch.succeeded(), done, only) {
                let name = object.qualified_name();
                toast::success(t!("{word} {name}.", "{name} {word}。"));
                close.run(());
            }
        });
        let started = Memo::new(move |_| batch.started());
        let class = if action == Action::SetImages { "wide" } else { "" };
        // The children of a component must be `Send`, which `prepare` need not be.
        let form = view! {
            <form on:submit=submit>
                <div class="dialog-body">
                    <div class="stack" hidden=move || started.get()>{body}{as_kubectl(commands)}</div>
                    {move || started.get().then(|| batch.view(outcome.clone()))}
                </div>
                <footer>
                    {batch.close_button(close)}
                    <button type="submit" class="button primary" autofocus hidden=move || started.get() disabled=move || targets.with(Option::is_none)>
                        {t!("Confirm", "确定")}
                    </button>
                </footer>
            </form>
        }
        .into_any();
        // While nothing can be confirmed, the marks stay as they were.
        let page = scope::page_clusters();
        let clusters = Memo::new(move |last: Option<&Vec<String>>| {
            targets.get().map(|all| clusters_of(&all)).or(last.cloned()).unwrap_or_else(|| page.get())
        });
        view! { <Dialog title=action.label().say() class=class clusters=clusters on_close=close>{form}</Dialog> }
            .into_any()
    }
}

/// Asks about each target. One that cannot be read has the reason as its notice.
pub fn survey(targets: Vec<Target>, scaling: bool) -> Surveys {
    let surveys = RwSignal::new(None);
    let answers = futures::stream::iter(targets).map(move |target| async move {
        let answer = if surveys.is_disposed() {
            Ok(Survey::default())
        } else {
            workloads::survey_workload(target.clone(), scaling).await
        };
        (target, answer.unwrap_or_else(|error| Survey { notices: vec![error.0.message], ..Survey::default() }))
    });
    spawn_local(async move { drop(surveys.try_set(Some(answers.buffered(AT_ONCE).collect().await))) });
    surveys
}

pub fn notices(surveys: &[(Target, Survey)]) -> AnyView {
    surveys.iter().map(|(target, survey)| notices::about(target, &survey.notices)).collect_view().into_any()
}
