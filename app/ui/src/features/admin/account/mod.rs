//! My account: who the user is to Kubernetes, what to ask for, their password and their sign-ins.

mod access;
pub mod sign_ins;

use futures::FutureExt;
use kubridge_model::base::pages::PageId;
use kubridge_model::identity::accounts::{Account, AccountSource, Credentials, OwnAccount};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub use self::access::{cards as access_cards, group_chips};
use crate::identity::request::{post, write};
use crate::runtime::console;
use crate::runtime::language::Localize;
use crate::widgets::{
    Card, Dialog, EmptyState, ErrorNotice, Icon, Loading, NewPassword, Request, dialog, required_field, toast,
};

pub fn page() -> AnyView {
    if console::info().user.is_none() {
        return personal();
    }
    let loaded = RwSignal::new(None);
    let load = Callback::new(move |()| {
        spawn_local(async move { _ = loaded.try_set(Some(post::<OwnAccount>("/api/account", &()).await)) });
    });
    load.run(());
    let password = move || {
        let OwnAccount { account: Account { name, source, .. }, .. } = loaded.get()?.ok()?;
        let open = move |_| {
            let name = name.clone();
            dialog::open(move |close| password_dialog(name.clone(), load, close));
        };
        let button =
            view! { <button type="button" class="button" on:click=open>{t!("Change password", "修改密码")}</button> };
        (source == AccountSource::Local).then_some(button)
    };
    let sign_ins = move || match loaded.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <div class="card-body"><ErrorNotice error=error /></div> }.into_any(),
        Some(Ok(own)) => sign_ins::table(&own.account, &own.current, load),
    };
    view! {
        <div class="page">
            <header class="page-header"><h1>{PageId::Account.title().localize()}</h1><span class="spacer"></span>{password}</header>
            {access::cards()}
            <Card title=t!("Sign-ins", "登录会话")>{sign_ins}</Card>
        </div>
    }
    .into_any()
}

/// In the place of the pages that only a shared console has.
pub fn personal() -> AnyView {
    view! {
        <EmptyState shape=Icon::INFO title=t!("This console is a personal one", "此控制台运行在个人模式下")>
            <p>{t!(
                "It has no users: whoever opens the printed link acts with the kubeconfig's rights. To share it with a team, add a sign-in section to the file of --config.",
                "它没有用户：打开启动链接的人将使用 kubeconfig 的权限。如需与团队共用，请在 --config 指定的文件中添加 sign-in 配置。"
            )}</p>
        </EmptyState>
    }
    .into_any()
}

fn password_dialog(name: String, changed: Callback<()>, close: Callback<()>) -> AnyView {
    let (request, old, new) = (Request::default(), RwSignal::new(String::new()), NewPassword::default());
    let submit = move |event: SubmitEvent| {
        let (password, new) = (old.get_untracked(), new.value());
        let work = async move {
            write("/api/password", &Credentials { password, new_password: Some(new?), ..Default::default() }).await?;
            toast::success(t!(
                "Your password is changed, and your other sign-ins have ended.",
                "密码已修改，您的其他登录会话已结束。"
            ));
            _ = (changed.try_run(()), close.try_run(()));
            Ok(())
        };
        request.submit(&event, work.boxed_local());
    };
    view! {
        <Dialog title=t!("Change password", "修改密码") class="narrow" on_close=close>
            <form on:submit=submit>
                <div class="dialog-body">
                    <input hidden autocomplete="username" value=name />
                    {required_field(t!("Current password", "当前密码"), "current-password", old, true)}
                    {new.fields(false)}
                    {request.notice()}
                </div>
                {request.footer(false, close)}
            </form>
        </Dialog>
    }
    .into_any()
}
