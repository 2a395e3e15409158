//! Fields that someone else changed too: both values, and the user's choice for each.

use kubridge_model::review::{Conflict, ConflictingField, Resolution};
use leptos::prelude::*;

use super::flow::{CheckReason, Flow};
use crate::widgets::{Notice, Tone};

pub fn choices(flow: Flow, Conflict { live, fields }: Conflict) -> AnyView {
    // For each field, once the user has chosen: whether the cluster's value stays.
    let yields = RwSignal::new(vec![None::<bool>; fields.len()]);
    let names: Vec<_> = fields.iter().map(|contested| contested.field.clone()).collect();
    let resolve = move |_| {
        let chosen = names.iter().zip(yields.get_untracked()).filter(|(_, yields)| *yields == Some(true));
        let yielded = chosen.map(|(name, _)| name.clone()).collect();
        flow.check(CheckReason::Resolved(Resolution { live: live.clone(), yielded }));
    };
    let rows = fields.into_iter().enumerate().map(|(index, ConflictingField { field, mine, theirs })| {
        let option = |value: Option<String>, theirs: bool, whose: String| {
            let choose = move |_| yields.update(|all| all[index] = Some(theirs));
            let chosen = move || yields.with(|all| all[index] == Some(theirs));
            view! {
                <label>
                    <input type="radio" name=format!("contested-{index}") prop:checked=chosen on:change=choose />
                    <span>{whose}</span>
                    <pre tabindex="0">{value.unwrap_or_else(|| t!("(removed)", "（已删除）"))}</pre>
                </label>
            }
        };
        view! {
            <fieldset class="contested">
                <legend><code>{field}</code></legend>
                {option(theirs, true, t!("Keep the cluster's value", "保留集群中的值"))}
                {option(mine, false, t!("Use my value", "使用我的值"))}
            </fieldset>
        }
    });
    let rows = rows.collect_view();
    view! {
        <div class="conflict">
            <Notice tone=Tone::Error>
                {t!(
                    "Someone else changed the same fields while you were editing. Nothing was saved. Choose a value for each.",
                    "在您编辑期间，其他人修改了相同的字段。尚未保存任何内容。请为每个字段选择一个值。"
                )}
            </Notice>
            {rows}
            <button type="button" class="button" disabled=move || yields.with(|all| all.contains(&None)) on:click=resolve>
                {t!("Merge with these choices", "按所选的值合并")}
            </button>
        </div>
    }
    .into_any()
}
