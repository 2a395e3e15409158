//! "Show as kubectl": a fold that holds the commands which do what an action does.

use leptos::prelude::*;

use super::snippet;

/// `commands` are `None` while the dialog's fields ask for no change.
pub fn as_kubectl(commands: Signal<Option<String>>) -> AnyView {
    kubectl_fold(t!("Show as kubectl", "显示为 kubectl 命令"), commands)
}

/// For a place where the summary must say what the commands do.
pub fn kubectl_fold(summary: String, commands: Signal<Option<String>>) -> AnyView {
    let ready = Memo::new(move |_| commands.with(Option::is_some));
    let content = move || {
        if !ready.get() {
            let words = t!("The command appears once there is a change to make.", "有可执行的改动后，这里会显示命令。");
            return view! { <p class="hint">{words}</p> }.into_any();
        }
        let words = t!(
            "The context is this console's id for the cluster. Change it if your kubeconfig has another name.",
            "上下文是该集群在此控制台中的 ID。如果您的 kubeconfig 使用其他名称，请相应修改。"
        );
        let text = Signal::derive(move || commands.get().unwrap_or_default());
        view! { {snippet(t!("Command", "命令"), text)}<p class="hint">{words}</p> }.into_any()
    };
    view! { <details class="as-kubectl"><summary>{summary}</summary>{content}</details> }.into_any()
}
