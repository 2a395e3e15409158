//! The table of users, and of the sign-ins of one.

use leptos::prelude::*;

/// The rows have one more cell than `columns`, for their buttons.
pub fn accounts_table(columns: Vec<String>, rows: AnyView) -> AnyView {
    let heads = columns.into_iter().map(|words| view! { <th>{words}</th> }).collect_view();
    view! {
        <div class="table-scroll">
            <table class="table accounts">
                <thead><tr>{heads}<th><span class="visually-hidden">{t!("Actions", "操作")}</span></th></tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}
