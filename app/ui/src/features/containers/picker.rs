//! The "Logs / Terminal" dialog: pick a pod and a container, then what to open.

use kubridge_api::containers::{list_containers, rights_in};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::route::{ObjectPage, Query};
use kubridge_model::features::containers::{ContainerChoice, ContainerRights, PodChoice, PodChoices, Shell};
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::resources::PODS;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::transfer;
use crate::runtime::language::Localize;
use crate::runtime::router::page_href;
use crate::widgets::{Dialog, ErrorNotice, Icon, Loading, Notice, VerdictButton, dialog, icon, status};

pub fn open_picker(object: ObjectRef) {
    dialog::open(move |close| picker(object.clone(), close));
}

fn picker(object: ObjectRef, close: Callback<()>) -> AnyView {
    let found = RwSignal::new(None::<Result<PodChoices, Error>>);
    let (name, asked) = (object.qualified_name(), object.clone());
    spawn_local(async move {
        found.try_set(Some(list_containers(asked).await.map_err(Error::from)));
    });
    let body = move || match found.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        Some(Ok(found)) => untrack(|| pods(object.clone(), found)),
    };
    view! {
        <Dialog title=t!("Logs / Terminal: {name}", "日志 / 终端：{name}") on_close=close class="wide">
            <div class="dialog-body">{body}</div>
        </Dialog>
    }
    .into_any()
}

fn pods(object: ObjectRef, PodChoices { pods, total }: PodChoices) -> AnyView {
    let Some(first) = pods.first() else {
        return view! { <Notice>{t!("There are no pods at the moment.", "当前没有容器组。")}</Notice> }.into_any();
    };
    let (chosen, rights) = (RwSignal::new(first.clone()), RwSignal::new(None::<Result<ContainerRights, Error>>));
    let object = StoredValue::new(object);
    let pod = move || object.get_value().sibling(PODS, &chosen.read().name);
    Effect::new(move || {
        let pod = pod();
        spawn_local(async move {
            let answer = rights_in(pod.clone()).await.map_err(Error::from);
            if chosen.try_with_untracked(|chosen| chosen.name == pod.name) == Some(true) {
                rights.set(Some(answer));
            }
        });
    });
    let listed = pods.len();
    let row = |(index, one): (usize, PodChoice)| {
        let (name, node, state) = (one.name.clone(), one.node.clone(), status(one.health, one.status.clone()));
        view! {
            <li role="none"><label>
                <input type="radio" name="pod" checked=index == 0 on:change=move |_| chosen.set(one.clone()) />
                <span class="spacer">{name}</span><span class="muted">{node}</span>{state}
            </label></li>
        }
    };
    let rows = pods.into_iter().enumerate().map(row).collect_view();
    let merged = move || {
        let rights = rights.get()?.ok().filter(|_| object.read_value().resource != PODS)?;
        let href = page_href(&object.get_value(), ObjectPage::Logs, Query::default());
        Some(link(rights.logs, Some(Icon::LOGS), t!("Follow the logs of all pods", "追踪全部容器组的日志"), href))
    };
    let containers = move || match rights.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        Some(Ok(rights)) => {
            chosen.get().containers.into_iter().map(|one| container(pod(), one, &rights)).collect_view().into_any()
        }
    };
    view! {
        <div class="row"><h3 class="spacer">{t!("Pod", "容器组")}</h3>{merged}</div>
        <ul class="targets pod-choices" role="radiogroup" aria-label=t!("Pod", "容器组")>{rows}</ul>
        {(total > listed).then(|| view! {
            <p class="hint">{t!("The newest {listed} of {total} pods. Open the others from the pod list.", "共 {total} 个容器组，这里列出最新的 {listed} 个。其余请从容器组列表打开。")}</p>
        })}
        <h3>{t!("Containers", "容器")}</h3>
        <div class="container-choices">{containers}</div>
    }
    .into_any()
}

fn container(pod: ObjectRef, choice: ContainerChoice, rights: &ContainerRights) -> AnyView {
    let ContainerChoice { name, role, state, running } = choice;
    let query = Query::default().with("container", &name);
    let href = |page, shell: &str| page_href(&pod, page, query.clone().with("shell", shell));
    let if_running = |verdict: &Verdict| match verdict {
        Verdict::Allowed if !running => Verdict::Refused(text!("This container is not running.", "该容器未在运行。")),
        other => other.clone(),
    };
    let shell = |shell: Shell| {
        link(if_running(&rights.run), None, shell.program().to_owned(), href(ObjectPage::Terminal, shell.program()))
    };
    let log = ContainerRef { pod: pod.clone(), container: name.clone() }.to_query();
    let follow = link(rights.logs.clone(), Some(Icon::LOGS), t!("Follow logs", "追踪日志"), href(ObjectPage::Logs, ""));
    let files = link(
        if_running(&rights.read_files),
        Some(Icon::FOLDER),
        t!("Files", "文件浏览器"),
        href(ObjectPage::Files, ""),
    );
    let terminal =
        link(if_running(&rights.run), Some(Icon::TERMINAL), t!("Terminal", "终端"), href(ObjectPage::Terminal, ""));
    let (shells, may_download, label) = (Shell::ALL.map(shell), Some(rights.logs.clone()), name.clone());
    view! {
        <div role="group" aria-label=label>
            <div class="row"><strong>{name}</strong><span class="badge">{role.label().localize()}</span><span class="muted">{state}</span></div>
            <div class="row">
                {follow}
                <VerdictButton verdict=may_download class="button small" on_press=Callback::new(move |()| transfer::download("log", &log))>
                    {icon(Icon::DOWNLOAD)}{t!("Download logs", "下载日志")}
                </VerdictButton>
                {files}{terminal}{shells}
            </div>
        </div>
    }
    .into_any()
}

/// A link to a new window, or a button that says why there is none.
fn link(verdict: Verdict, shape: Option<Icon>, words: String, href: String) -> AnyView {
    let class = if shape.is_some() { "button small" } else { "button small quiet" };
    let content = (shape.map(icon), words).into_any();
    match verdict {
        Verdict::Allowed => view! { <a class=class href=href target="_blank">{content}</a> }.into_any(),
        refused => view! { <VerdictButton verdict=Some(refused) class=class on_press=Callback::new(drop)>{content}</VerdictButton> }.into_any(),
    }
}
