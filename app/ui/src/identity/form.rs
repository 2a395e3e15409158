//! The form for a local account's name and password.

use futures::FutureExt;
use kubridge_model::identity::accounts::{Credentials, SignInResult};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::request::post;
use crate::runtime::console;
use crate::widgets::{NewPassword, Notice, Request, required_field};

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
                SignInResult::SignedIn => _ = done.try_run(()),
                SignInResult::NeedsNewPassword => _ = choosing.try_set(true),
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
            {required_field(t!("User name", "用户名"), "username", name, user.is_none())}
            {required_field(t!("Password", "密码"), "current-password", password, known.is_some())}
            {move || choosing.get().then(choose)}
            {request.notice()}
            {request.button(class, Signal::stored(t!("Sign in", "登录")))}
        </form>
    }
    .into_any()
}
