//! Where the cluster differs from a release's manifest.

use kubridge_api::helm::release_drift;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::cache::unchecked::Unchecked;
use kubridge_model::features::helm::{Drift, DriftedField, DriftedObject, RevisionRef};
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::widgets::{Age, Card, EmptyState, ErrorNotice, Icon, Loading, asked, cell_view, gaps};

pub fn panel(current: Memo<Option<RevisionRef>>) -> AnyView {
    let round = RwSignal::new(0);
    let found = asked(move || Some((current.get()?, round.get())), |(revision, _)| Box::pin(release_drift(revision)));
    let unchecked = Memo::new(move |_| Unchecked {
        gaps: found.get().ready().map(|all| all.gaps.clone()).unwrap_or_default(),
        ..Unchecked::default()
    });
    let content = move || match (found.get(), current.get()) {
        (Feed::Failed(error), _) => view! { <div class="card-body"><ErrorNotice error /></div> }.into_any(),
        (Feed::Ready(drift), Some(revision)) => result(&drift, &revision),
        _ => view! { <Loading /> }.into_any(),
    };
    let age = move || {
        let now = found.get().ready().map(|_| String::from(js_sys::Date::new_0().to_iso_string()))?;
        Some(view! { <span class="muted">{t!("Compared ", "比较于 ")}<Age time=now />{t!(" ago", "前")}</span> })
    };
    let again = view! { <div class="row">{age}<button type="button" class="button small" on:click=move |_| round.update(|round| *round += 1)>{t!("Compare again", "重新比较")}</button></div> };
    view! { {gaps(unchecked)}<Card title=t!("Drift from the manifest", "与清单的差异") header_end=again.into_any()>{content}</Card> }.into_any()
}

fn result(Drift { objects, gaps }: &Drift, RevisionRef { release, number }: &RevisionRef) -> AnyView {
    if objects.is_empty() {
        let (shape, title) = match gaps.is_empty() {
            true => (Icon::CHECK, t!("The cluster matches revision {number}", "集群与版本 {number} 一致")),
            false => (Icon::DASH, t!("No drift in what could be compared", "在能够比较的范围内未发现漂移")),
        };
        return view! { <EmptyState shape title /> }.into_any();
    }
    let head = [
        t!("Object", "对象"),
        t!("Field", "字段"),
        t!("In the manifest", "清单中"),
        t!("In the cluster", "集群中"),
        t!("Set by (tool)", "设置者（工具）"),
    ];
    view! {
        <div class="table-scroll" tabindex="0">
            <table class="table drift" aria-label=t!("Drift", "漂移")>
                <thead><tr>{head.map(|words| view! { <th>{words}</th> })}</tr></thead>
                <tbody>{objects.iter().map(|one| rows(one, release)).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn rows(DriftedObject { link, fields }: &DriftedObject, release: &ObjectRef) -> AnyView {
    if fields.is_empty() {
        return view! { <tr><td>{cell_view(link, release)}</td><td colspan="4">{t!("It does not exist.", "该对象不存在。")}</td></tr> }.into_any();
    }
    let value = |side: &Option<String>| match side {
        Some(value) => view! { <code>{value.clone()}</code> }.into_any(),
        None => view! { <span class="muted">{t!("not set", "未设置")}</span> }.into_any(),
    };
    let row = |DriftedField { field, wanted, live, managers }: &DriftedField| {
        view! {
            <tr>
                <td>{cell_view(link, release)}</td>
                <td><code>{field.clone()}</code></td>
                <td>{value(wanted)}</td>
                <td>{value(live)}</td>
                <td><code>{managers.join(", ")}</code></td>
            </tr>
        }
    };
    fields.iter().map(row).collect_view().into_any()
}
