//! Signing in: on a page of its own at first, and later in a dialog, so that the page and its drafts are never left.

mod choices;
mod form;
mod menu;
mod popup;
pub mod request;

use std::sync::LazyLock;
use std::time::Duration;

use kubridge_api::shell::describe_console;
use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::Methods;
use leptos::prelude::*;
use leptos::task::spawn_local;

use self::choices::choices;
pub use self::menu::user_menu;
pub use self::popup::is_hand_over;
use crate::runtime::language::Localize;
use crate::runtime::live::ConnectionState;
use crate::runtime::{console, live, permissions, retry};
use crate::widgets::deferred::Deferred;
use crate::widgets::{Dialog, ErrorNotice, ErrorScreen, Icon, Loading, Switches, icon};

/// How often a frame looks whether another frame of its portal has signed in.
const FRAME_POLL: Duration = Duration::from_secs(2);

pub static SCREENS: Deferred<fn(Screen) -> AnyView> = Deferred::empty();
static DISMISSED: LazyLock<ArcRwSignal<bool>> = LazyLock::new(ArcRwSignal::default);

#[derive(Clone)]
pub enum Screen {
    /// In the place of the console, with what the server said to this browser.
    Page(Error),
    Dialog,
    HandOver,
}

impl Screen {
    pub fn show(self) -> AnyView {
        SCREENS.view(move |draw| draw(self.clone()))
    }
}

/// Called through [`SCREENS`].
pub fn draw(screen: Screen) -> AnyView {
    match screen {
        Screen::Page(refusal) => page(refusal),
        Screen::Dialog => dialog(),
        Screen::HandOver => popup::callback_page(),
    }
}

/// Whether this page can sign in again by itself. A personal console's window needs the launch link.
pub fn can_sign_in_again() -> bool {
    console::info().user.is_some() || popup::is_in_frame()
}

pub fn reopen_dialog() {
    DISMISSED.set(false);
}

fn reload() {
    let _ = leptos::prelude::window().location().reload();
}

fn methods() -> RwSignal<Option<Result<Methods, Error>>> {
    retry::until_answered(async || request::post("/sign-in/methods", &()).await)
}

fn page(refusal: Error) -> AnyView {
    document().set_title(&t!("Sign in · Kubridge", "登录 · Kubridge"));
    if popup::is_in_frame() {
        let look = || spawn_local(async { describe_console().await.into_iter().for_each(|_| reload()) });
        set_interval(look, FRAME_POLL);
    }
    let methods = methods();
    let content = move || match methods.get() {
        None => ().into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(methods)) if methods.personal() && !popup::is_in_frame() => {
            view! { <ErrorScreen error=refusal.clone() /> }.into_any()
        }
        Some(Ok(methods)) => {
            let refusal = methods.proxy.then(|| refusal.message.localize());
            view! {
                <div class="card sign-in">
                    <div class="row">
                        <span class="brand">{icon(Icon::BRIDGE)}"Kubridge"</span>
                        <span class="spacer"></span>
                        {(!popup::is_in_frame()).then(|| view! { <Switches /> })}
                    </div>
                    <h1>{t!("Sign in", "登录")}</h1>
                    {refusal.map(|words| view! { <p>{words}</p> })}
                    {untrack(|| choices(methods, false, Callback::new(|()| reload())))}
                </div>
            }
            .into_any()
        }
    };
    view! { <main class="doorway">{content}</main> }.into_any()
}

/// Watches for the end of the sign-in, and asks for another.
pub fn sign_in_again() -> AnyView {
    let out = Memo::new(|_| can_sign_in_again() && live::connection_state() == ConnectionState::SignedOut);
    Effect::watch(
        move || out.get(),
        |out, _, _| {
            if !*out {
                spawn_local(resume())
            }
        },
        false,
    );
    let open = Memo::new(move |_| out.get() && !DISMISSED.get());
    (move || open.get().then(|| Screen::Dialog.show())).into_any()
}

/// What the page holds belongs to whoever was signed in before, so it stays only for them.
async fn resume() {
    let Ok(info) = describe_console().await else { return };
    reopen_dialog();
    if info.user.map(|user| user.name) == console::info().user.clone().map(|user| user.name) {
        permissions::refresh();
    } else {
        reload();
    }
}

fn dialog() -> AnyView {
    let methods = methods();
    let content = move || match methods.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        Some(Ok(methods)) => untrack(|| choices(methods, true, Callback::new(|()| live::reconnect()))),
    };
    view! {
        <Dialog title=t!("Sign in again", "重新登录") class="narrow" on_close=Callback::new(|()| DISMISSED.set(true))>
            <div class="dialog-body">
                <p>{t!(
                    "Your sign-in has ended. This page stays as it is, with all that you have typed.",
                    "您的登录已失效。本页面及您已填写的内容都会保留。"
                )}</p>
                {content}
            </div>
        </Dialog>
    }
    .into_any()
}
