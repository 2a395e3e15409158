//! The actions that take no input, such as suspending a CronJob or evicting a pod.

use futures::FutureExt;
use kubridge_api::workloads;
use kubridge_model::actions::Action;
use kubridge_model::actions::kubectl::Deed;
use kubridge_model::actions::operation::Operation;
use kubridge_model::base::resource::Target;
use leptos::prelude::*;

use crate::actions::{Batch, Confirmation, OnDone, Operate};
use crate::widgets::dialog;

/// An action that takes no input.
pub fn open(action: Action, operation: Operation, targets: Vec<Target>, done: Option<OnDone>) {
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
