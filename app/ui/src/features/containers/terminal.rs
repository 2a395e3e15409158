//! The terminal window. `frontend/glue/terminal.ts` draws the screen.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::containers::terminal::ServerMessage;
use kubridge_model::features::containers::{ContainerRights, Shell};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::health::Health;
use leptos::prelude::*;
use serde::Deserialize;
use serde_json::json;

use super::glue_view::GlueView;
use super::transfer::api_url;
use super::{debug, window};
use crate::runtime::router;
use crate::widgets::{ErrorNotice, Icon, icon, status};

/// What the script reports.
#[derive(Clone, Deserialize)]
enum TerminalEvent {
    Message(ServerMessage),
    Lost,
}

pub fn controls() -> AnyView {
    let shells = Shell::ALL.map(|shell| (shell.program().to_owned(), shell.program().to_owned()));
    let choices = [(String::new(), t!("Automatic", "自动"))].into_iter().chain(shells).collect();
    window::menu("Shell".to_owned(), "shell", Signal::stored(choices))
}

pub fn screen(container: ContainerRef, rights: ContainerRights) -> AnyView {
    let shell = router::parameter("shell");
    (move || session(container.clone(), shell.get(), rights.clone())).into_any()
}

fn session(container: ContainerRef, shell: String, rights: ContainerRights) -> AnyView {
    let (latest, failure) = (RwSignal::new(None::<TerminalEvent>), RwSignal::new(None::<Error>));
    let setup = json!({"url": api_url("terminal", &container.to_query().with("shell", &shell))}).to_string();
    let on_event = move |event: String| {
        let event = serde_json::from_str(&event).ok();
        failure.set(if let Some(TerminalEvent::Message(ServerMessage::Failed(error))) = &event {
            Some(error.clone())
        } else {
            None
        });
        latest.set(event);
    };
    let glue_view = GlueView::new("terminal", Memo::new(move |_| setup.clone()), Callback::new(on_event), failure);
    let state = move || match latest.get() {
        None => status(Health::Converging, t!("Connecting…", "正在连接…")),
        Some(TerminalEvent::Message(ServerMessage::Started(shell))) => {
            status(Health::Healthy, t!("Connected to {shell}", "已连接到 {shell}"))
        }
        Some(TerminalEvent::Message(ServerMessage::Exited(code))) => status(
            if code == 0 { Health::Neutral } else { Health::Warning },
            t!("Exited with code {code}", "已退出，退出码 {code}"),
        ),
        Some(_) => status(Health::Failing, t!("Disconnected", "连接已断开")),
    };
    let reconnect = move |_| {
        latest.set(None);
        failure.set(None);
        glue_view.send("reconnect");
    };
    // What a shell printed stays in sight when its connection breaks.
    let covered = move || {
        failure
            .get()
            .is_some_and(|error| matches!(error.kind, ErrorKind::NoShell | ErrorKind::Forbidden | ErrorKind::ReadOnly))
    };
    let cause = move || match failure.get()? {
        error if covered() => Some(debug::error_screen(error, &container, &rights.debug)),
        error => Some(view! { <ErrorNotice error=error /> }.into_any()),
    };
    view! {
        <div class="stream-notices" class:spacer=covered>{cause}</div>
        <div class="terminal-screen" hidden=covered><div node_ref=glue_view.host></div></div>
        <footer class="stream-bar stream-status">
            <span role="status">{state}</span>
            <button class="button small" hidden=move || matches!(latest.get(), None | Some(TerminalEvent::Message(ServerMessage::Started(_)))) on:click=reconnect>
                {icon(Icon::RESTART)}{t!("Reconnect", "重新连接")}
            </button>
            <span class="spacer"></span>
            <span class="hint">{t!("Closing this window ends the shell. Shift+Tab leaves the terminal.", "关闭窗口即结束 shell。按 Shift+Tab 可移出终端。")}</span>
        </footer>
    }
    .into_any()
}
