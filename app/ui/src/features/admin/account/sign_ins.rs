//! A user's sign-ins, each of which can be revoked.

use kubridge_api::identity::revoke_sign_in;
use kubridge_model::identity::accounts::Account;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::features::admin::accounts_table::accounts_table;
use crate::runtime::language::Localize;
use crate::widgets::{local_time, toast};

/// `current` is the id of this browser's own, if that is known.
pub fn table(account: &Account, current: &str, changed: Callback<()>) -> AnyView {
    if account.sign_ins.is_empty() {
        return view! { <p class="card-body muted">{t!("Not signed in anywhere.", "当前没有登录会话。")}</p> }
            .into_any();
    }
    let rows = account.sign_ins.iter().map(|sign_in| {
        let (name, id) = (account.name.clone(), sign_in.id.clone());
        let revoke = move |_| {
            let revoked = revoke_sign_in(name.clone(), id.clone());
            spawn_local(async move {
                match revoked.await {
                    Ok(()) => _ = changed.try_run(()),
                    Err(error) => toast::failure(error.0.message.localize()),
                }
            });
        };
        let last = if sign_in.id == current {
            view! { <span class="badge">{t!("This browser", "当前浏览器")}</span> }.into_any()
        } else {
            view! { <button type="button" class="button quiet small danger" on:click=revoke>{t!("Revoke", "撤销")}</button> }.into_any()
        };
        view! {
            <tr>
                <td title=sign_in.agent.clone()>{sign_in.browser().to_owned()}</td>
                <td>{sign_in.address.clone()}</td>
                <td>{local_time(&sign_in.created)}</td>
                <td>{local_time(&sign_in.expires)}</td>
                <td class="last">{last}</td>
            </tr>
        }
    });
    let columns =
        [t!("Browser", "浏览器"), t!("Address", "地址"), t!("Signed in", "登录时间"), t!("Expires", "过期时间")];
    accounts_table(columns.into(), rows.collect_view().into_any())
}
