//! The dialog that tests a port. Whatever the pod sends is drawn as text.

use kubridge_api::network::test_port;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::network::ports::{HttpReply, PodPort, PortOutcome, PortRef, PortTest};
use kubridge_model::kube::health::Health;
use kubridge_model::kube::resources::SERVICES;
use leptos::prelude::*;

use crate::runtime::language::Localize;
use crate::widgets::{Dialog, Request, checkbox, dialog, name_link, required_field, status, text_field};

/// A port that is given is tested at once.
pub fn open(object: ObjectRef, port: Option<u16>) {
    dialog::open(move |close| content(object.clone(), port, close));
}

fn content(object: ObjectRef, given: Option<u16>, close: Callback<()>) -> AnyView {
    let (name, of_service) = (object.name.clone(), object.resource == SERVICES);
    let title = match given {
        Some(port) => t!("Test port {port} of {name}", "测试 {name} 的端口 {port}"),
        None => t!("Test a port of {name}", "测试 {name} 的端口"),
    };
    let port = RwSignal::new(given.map(|port| port.to_string()).unwrap_or_default());
    let (path, is_http) = (RwSignal::new("/".to_owned()), RwSignal::new(true));
    let (request, found, object) = (Request::default(), RwSignal::new(None), StoredValue::new(object));
    let test = move || {
        let to = PortRef::typed(object.get_value(), &port.get_untracked());
        let path = is_http.get_untracked().then(|| path.get_untracked());
        request.send(Box::pin(async move {
            found.try_set(None);
            found.try_set(Some(test_port(to?, path).await?));
            Ok(())
        }));
    };
    if given.is_some() {
        test();
    }
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        test();
    };
    view! {
        <Dialog title on_close=close class="wide steady">
            <form on:submit=submit>
                <div class="dialog-body">
                    <div class="port-fields">
                        {given.is_none().then(|| required_field(t!("Port", "端口"), "off", port, true))}
                        {move || is_http.get().then(|| text_field(t!("Path", "路径"), String::new(), path))}
                        {checkbox(t!("Send an HTTP GET", "发送 HTTP GET 请求"), is_http)}
                    </div>
                    {request.notice()}
                    <div class="stack port-result" role="status" aria-label=t!("Result", "结果")>{move || found.read().as_ref().map(|test| result(test, of_service))}</div>
                    <p class="hint">{t!(
                        "The connection goes to localhost inside the pod. It passes no Service address and no NetworkPolicy.",
                        "连接指向容器组内部的 localhost，不经过服务地址，也不受网络策略影响。"
                    )}</p>
                </div>
                <footer>
                    {dialog::close_button(close)}
                    {request.button("button primary", Signal::stored(t!("Test", "测试")))}
                </footer>
            </form>
        </Dialog>
    }
    .into_any()
}

fn result(PortTest { reached, outcome }: &PortTest, of_service: bool) -> AnyView {
    let PodPort { pod, port, is_declared, is_ready } = reached;
    let is_open = !matches!(outcome, PortOutcome::Refused(_));
    let mark = if is_open {
        status(Health::Healthy, t!("Open", "端口开放"))
    } else {
        status(Health::Failing, t!("Refused", "连接被拒绝"))
    };
    let meaning = match (is_open, is_declared, of_service) {
        (true, false, _) => Some(t!(
            "A program listens on {port}, although no container declares it.",
            "虽然没有容器声明端口 {port}，但有程序在监听它。"
        )),
        (false, false, true) => Some(t!(
            "Nothing listens on target port {port}, and no container declares it. Check the Service's target port.",
            "目标端口 {port} 上没有程序在监听，也没有容器声明它。请检查服务的目标端口。"
        )),
        (false, ..) => Some(t!(
            "Nothing listens on localhost:{port} in the pod.",
            "容器组内的 localhost:{port} 上没有程序在监听。"
        )),
        (true, true, _) => None,
    };
    let unready = (!is_ready).then(|| view! { <span class="badge">{t!("Not ready", "未就绪")}</span> });
    let more = match outcome {
        PortOutcome::Refused(words) => view! { <pre class="muted" tabindex="0">{words.clone()}</pre> }.into_any(),
        PortOutcome::Open(why) => why.as_ref().map(|why| view! { <p>{why.localize()}</p> }).into_any(),
        PortOutcome::Http(reply) => http(reply),
    };
    view! {
        <div class="row"><strong>{mark}</strong><span class="muted">{t!("Port {port} of pod", "端口 {port}，容器组")}</span>{name_link(pod)}{unready}</div>
        {meaning.map(|words| view! { <p>{words}</p> })}
        {more}
    }
    .into_any()
}

fn http(HttpReply { status, reason, milliseconds, headers, body, is_cut }: &HttpReply) -> AnyView {
    let block = |title: String, text: &String| {
        (!text.is_empty()).then(
            || view! { <h3>{title.clone()}</h3><pre tabindex="0" role="group" aria-label=title>{text.clone()}</pre> },
        )
    };
    view! {
        <div class="row">
            <strong>{format!("HTTP {status} {reason}")}</strong>
            <span class="muted">{t!("{milliseconds} ms, through the API server", "{milliseconds} 毫秒（经由 API Server）")}</span>
        </div>
        {block(t!("Headers", "响应头"), headers)}
        {block(if *is_cut { t!("Start of the body", "响应正文的开头") } else { t!("Body", "响应正文") }, body)}
    }
    .into_any()
}
