//! Opening a forward, and the list of those that are open.

use kubridge_api::network::{start_forward, stop_forward};
use kubridge_model::base::pages::PageId;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::network::ports::{Forward, ForwardsQuery, PortRef, read_port};
use kubridge_model::kube::health::Health;
use kubridge_model::kube::resources::PODS;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::{console, live, router};
use crate::widgets::{
    Dialog, EmptyState, ErrorScreen, Icon, Loading, Request, as_kubectl, copyable, dialog, required_field, snippet,
    status, text_field, toast,
};

pub fn open(object: ObjectRef, port: Option<u16>) {
    dialog::open(move |close| content(object.clone(), port, close));
}

fn content(object: ObjectRef, given: Option<u16>, close: Callback<()>) -> AnyView {
    let name = &object.name;
    let title = match given {
        Some(port) => t!("Forward port {port} of {name}", "转发 {name} 的端口 {port}"),
        None => t!("Forward a port of {name}", "转发 {name} 的端口"),
    };
    let (port, local) =
        (RwSignal::new(given.map(|port| port.to_string()).unwrap_or_default()), RwSignal::new(String::new()));
    let asked = Memo::new(move |_| {
        PortRef::typed(object.clone(), &port.get()).and_then(|to| Ok((to, read_port(&local.get())?)))
    });
    let command = Signal::derive(move || asked.get().ok().map(|(to, local)| to.kubectl(local)));
    let (request, is_local) = (Request::default(), console::info().is_local);
    let start = move || async move {
        let (to, local) = asked.get_untracked()?;
        let opened = start_forward(to, local).await?;
        toast::success(t!("Forwarding from local port {opened}", "已从本地端口 {opened} 转发"));
        close.try_run(());
        Ok(())
    };
    let submit = move |event: leptos::ev::SubmitEvent| match is_local {
        true => request.submit(&event, Box::pin(start())),
        false => event.prevent_default(),
    };
    let (lead, command, footer) = match is_local {
        true => (
            t!(
                "Any program on this machine can use the port, until you stop the forward or the console.",
                "在您停止转发或关闭控制台之前，本机的任何程序都可以使用该端口。"
            ),
            as_kubectl(command),
            request.footer(false, close),
        ),
        false => (
            t!(
                "Only a personal console on loopback opens ports. Run this on your own machine.",
                "只有监听回环地址的个人控制台才能打开端口。请在您自己的机器上运行以下命令。"
            ),
            snippet(t!("Command", "命令"), Signal::derive(move || command.get().unwrap_or_default())),
            view! { <footer>{dialog::close_button(close)}</footer> }.into_any(),
        ),
    };
    view! {
        <Dialog title on_close=close>
            <form on:submit=submit>
                <div class="dialog-body">
                    <p>{lead}</p>
                    {given.is_none().then(|| required_field(t!("Port", "端口"), "off", port, true))}
                    {text_field(t!("Local port", "本地端口"), t!("Leave it empty to have one picked.", "留空则自动选择。"), local)}
                    {request.notice()}
                    {command}
                </div>
                {footer}
            </form>
        </Dialog>
    }
    .into_any()
}

pub fn page() -> AnyView {
    let feed = live::follow(|| Some(ForwardsQuery));
    let absence = move || {
        match feed.get() {
        Feed::Loading => view! { <Loading /> }.into_any(),
        Feed::Failed(error) => view! { <ErrorScreen error /> }.into_any(),
        Feed::Ready(all) if all.is_empty() => view! {
            <EmptyState shape=Icon::DASH title=t!("No forward is open", "没有打开的转发")>
                <p>{t!("Press Forward beside a port of a pod or a Service.", "请在容器组或服务的端口旁点击“转发”。")}</p>
            </EmptyState>
        }
        .into_any(),
        Feed::Ready(_) => ().into_any(),
    }
    };
    view! {
        <div class="page">
            <header class="page-header"><h1>{PageId::Forwards.title().localize()}</h1></header>
            <div class="card">{absence}{list(feed, None)}</div>
        </div>
    }
    .into_any()
}

/// Nothing while it has none.
pub fn of_object(object: ObjectRef) -> AnyView {
    list(live::follow(|| console::info().is_local.then_some(ForwardsQuery)), Some(object))
}

fn list(feed: Memo<Feed<Vec<Forward>>>, only: Option<ObjectRef>) -> AnyView {
    let shown = Memo::new(move |_| {
        let all = feed.get().ready().unwrap_or_default();
        all.iter()
            .filter(|one| only.as_ref().is_none_or(|object| one.to.object == *object))
            .cloned()
            .collect::<Vec<_>>()
    });
    view! {
        <ul class="forwards" aria-label=t!("Open forwards", "已打开的转发") hidden=move || shown.read().is_empty()>
            <For each=move || shown.get() key=|one| one.id.clone() children=move |one| item(one, shown) />
        </ul>
    }
    .into_any()
}

fn item(Forward { id, to: PortRef { object, port }, local_port, .. }: Forward, all: Memo<Vec<Forward>>) -> AnyView {
    let (own, is_pod) = (id.clone(), object.resource == PODS);
    let state = move || {
        let Forward { pod, connections, failure, has_ended, .. } = all.read().iter().find(|one| one.id == own)?.clone();
        let through = (!is_pod).then(|| t!("through {pod} · ", "经由 {pod} · "));
        Some(match failure.map(|why| why.localize()) {
            Some(why) if has_ended => status(Health::Failing, t!("Ended. {why}", "已结束。{why}")),
            Some(why) => status(Health::Warning, t!("The last connection failed. {why}", "上一次连接失败。{why}")),
            None => view! { <span class="muted">{through}{t!("Connections: {connections}", "连接数：{connections}")}</span> }.into_any(),
        })
    };
    let stop = move |event: leptos::ev::MouseEvent| {
        // The second click of a double click would stop the forward that has moved up.
        if event.detail() <= 1 {
            let id = id.clone();
            spawn_local(async move {
                _ = stop_forward(id).await.map_err(|error| toast::failure(error.0.message.localize()))
            });
        }
    };
    // Cookies ignore ports, so under the console's own host name a pod's cookies would mix with the console's.
    let host = if location().hostname().is_ok_and(|own| own == "localhost") { "127.0.0.1" } else { "localhost" };
    let kind = if is_pod { "Pod/" } else { "Service/" };
    view! {
        <li class="row">
            <span class="mono">{copyable(&format!("{host}:{local_port}"))}</span>
            <span class="muted">"→"</span>
            <a class="object-link" href=router::detail_href(&object)><span class="muted">{kind}</span>{format!("{}:{port}", object.name)}</a>
            <span class="badge">{format!("{} · {}", console::cluster_name(&object.cluster), object.namespace.unwrap_or_default())}</span>
            {state}
            <span class="spacer"></span>
            <a class="button small quiet" target="_blank" rel="noopener noreferrer" href=format!("http://{host}:{local_port}/")>{t!("Open", "打开")}</a>
            <button type="button" class="button small" on:click=stop>{t!("Stop", "停止")}</button>
        </li>
    }
    .into_any()
}
