//! The form for a local account's name and password, and the parts that the other account forms share.

use futures::FutureExt;
use kubridge_model::base::error::Error;
use kubridge_model::identity::accounts::{Admission, Credentials, MIN_PASSWORD_LETTERS};
use kubridge_model::text;
use leptos::ev::SubmitEvent;
use leptos::html;
use leptos::prelude::*;

use super::request::post;
use crate::runtime::console;
use crate::widgets::{Notice, Request};

/// A required field. `purpose` is its `autocomplete`, which tells password managers what it holds.
pub fn field(label: String, purpose: &'static str, value: RwSignal<String>, focused: bool) -> AnyView {
    let (input, kind) =
        (NodeRef::<html::Input>::new(), if purpose.ends_with("password") { "password" } else { "text" });
    Effect::new(move || drop(input.get().filter(|_| focused).map(|input| input.focus())));
    view! {
        <label class="field">
            {label}
            <input node_ref=input type=kind autocomplete=purpose autocapitalize="none" spellcheck="false" required autofocus=focused bind:value=value />
        </label>
    }
    .into_any()
}

#[derive(Clone, Copy, Default)]
pub struct NewPassword {
    first: RwSignal<String>,
    second: RwSignal<String>,
}

impl NewPassword {
    pub fn fields(self, focused: bool) -> AnyView {
        view! {
            {field(t!("New password", "新密码"), "new-password", self.first, focused)}
            {field(t!("Repeat the new password", "再次输入新密码"), "new-password", self.second, false)}
            <p class="hint">{t!("At least {MIN_PASSWORD_LETTERS} characters.", "至少 {MIN_PASSWORD_LETTERS} 个字符。")}</p>
        }
        .into_any()
    }

    pub fn value(self) -> Result<String, Error> {
        let differ = || Error::invalid(text!("The two new passwords differ.", "两次输入的新密码不一致。"));
        Some(self.first.get_untracked()).filter(|first| *first == self.second.get_untracked()).ok_or_else(differ)
    }
}

pub(super) fn password_form(prefix: &str, class: &'static str, done: Callback<()>) -> AnyView {
    let user = console::info().user.as_ref();
    let known = user.and_then(|user| user.name.strip_prefix(prefix)).map(str::to_owned);
    let (name, password) = (RwSignal::new(known.clone().unwrap_or_default()), RwSignal::new(String::new()));
    let (request, new, choosing) = (Request::default(), NewPassword::default(), RwSignal::new(false));
    let submit = move |event: SubmitEvent| {
        let (name, password) = (name.get_untracked(), password.get_untracked());
        let new_password = choosing.get_untracked().then(|| new.value()).transpose();
        let work = async move {
            match post("/sign-in/password", &Credentials { name, password, new_password: new_password? }).await? {
                Admission::SignedIn => _ = done.try_run(()),
                Admission::NeedsNewPassword => _ = choosing.try_set(true),
            }
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    let choose = move || {
        view! {
            <Notice>{t!("That password works only once. Choose your own.", "该密码只能使用一次，请设置您自己的密码。")}</Notice>
            {new.fields(true)}
        }
    };
    view! {
        <form class="stack" on:submit=submit>
            {field(t!("User name", "用户名"), "username", name, user.is_none())}
            {field(t!("Password", "密码"), "current-password", password, known.is_some())}
            {move || choosing.get().then(choose)}
            {request.notice()}
            {request.button(class, Signal::stored(t!("Sign in", "登录")))}
        </form>
    }
    .into_any()
}
