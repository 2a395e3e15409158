//! A release's page: its state, its objects, and tabs for the rest.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Label;
use kubridge_model::features::helm::{
    self, ReleaseObject, ReleaseObjectsQuery, ReleaseQuery, ReleaseRevision, ReleaseText, RevisionRef, status_health,
};
use kubridge_model::kube::health::Health;
use leptos::prelude::*;

use super::list::{revision_cells, revision_head};
use super::{drift, history, texts};
use crate::detail::{Tab, tabs};
use crate::runtime::language::Localize;
use crate::runtime::live::{self, Feed};
use crate::widgets::{
    Card, ErrorNotice, ErrorScreen, Loading, Notice, Tone, caveats, cell_view, copy_button, fact, status,
};

const fn tab(id: &'static str, title: Label) -> Tab {
    Tab { id, title, parameters: &[] }
}

const DRIFT: Tab = tab("drift", Label("Drift", "漂移"));
const HISTORY: Tab = Tab { parameters: &["from", "to", "compare"], ..tab("history", Label("History", "历史")) };
const VALUES: Tab = tab("values", Label("Values", "配置值"));
const MANIFEST: Tab = tab("manifest", Label("Manifest", "清单"));
const NOTES: Tab = tab("notes", Label("Notes", "说明"));
const TABS: [Tab; 5] = [DRIFT, HISTORY, VALUES, MANIFEST, NOTES];

pub fn release_page(release: ObjectRef) -> AnyView {
    let (name, release) = (release.name.clone(), StoredValue::new(release));
    let feed = live::follow(move || Some(ReleaseQuery(release.get_value())));
    let (_, badge, notices) = caveats(feed, |all| &all.unchecked);
    let all = Memo::new(move |_| {
        feed.get().ready().iter().flat_map(|all| &all.items).map(|(_, one)| one.clone()).collect::<Vec<_>>()
    });
    let total = Signal::derive(move || feed.get().ready().map_or(0, |all| all.total));
    let newest = Memo::new(move |_| all.read().first().cloned());
    let current =
        Memo::new(move |_| Some(RevisionRef { release: release.get_value(), number: newest.read().as_ref()?.number }));
    let (tab, state) =
        (tabs::current(TABS.to_vec()), Memo::new(move |_| (feed.read().error(), newest.read().is_some())));
    let is_uninstalled = Memo::new(move |_| newest.read().as_ref().is_some_and(|one| one.status == helm::UNINSTALLED));
    let content = move || {
        let (tab, is_uninstalled) = (tab.get(), is_uninstalled.get());
        untrack(|| {
            match tab {
            Tab::OVERVIEW | DRIFT if is_uninstalled => view! {
                <Notice>{t!("It was uninstalled, and only its history was kept.", "它已被卸载，只保留了历史记录。")}</Notice>
            }.into_any(),
            DRIFT => drift::panel(current),
            HISTORY => history::panel(release.get_value(), all, total),
            VALUES => texts::panel(current, ReleaseText::Values),
            MANIFEST => texts::panel(current, ReleaseText::Manifest),
            NOTES => texts::panel(current, ReleaseText::Notes),
            _ => objects(current, release.get_value()),
        }
        })
    };
    let body = move || {
        match state.get() {
        (Some(error), _) => view! { <ErrorScreen error /> }.into_any(),
        (_, false) => view! { <Loading /> }.into_any(),
        _ => view! { {move || newest.get().map(|one| state_of(&release.get_value(), &one))}{tabs::bar(&TABS, tab)}{content} }.into_any(),
    }
    };
    let uninstall = move |_| {
        let release = release.get_value();
        let name = &release.name;
        history::show_command(t!("Uninstall {name}", "卸载 {name}"), helm::command("uninstall", &release));
    };
    view! {
        <div class="page">
            <header class="page-header">
                <div class="copyable"><h1>{name.clone()}</h1>{copy_button(name.clone(), name)}</div>
                <span class="badge">{t!("Helm release", "Helm 发布")}</span>
                {badge}
                <span class="spacer"></span>
                {move || state.read().1.then(|| view! { <button type="button" class="button" on:click=uninstall>{t!("Uninstall…", "卸载…")}</button> })}
            </header>
            {notices}
            {body}
        </div>
    }
    .into_any()
}

fn state_of(release: &ObjectRef, revision: &ReleaseRevision) -> AnyView {
    let (number, word, own) = (revision.number, revision.status.clone(), release.clone());
    let notice = match status_health(&word) {
        Health::Failing => Some(view! {
            <Notice tone=Tone::Error>
                <p>{t!("Revision {number} has failed, so the cluster may hold only a part of it. Mend the cause and upgrade again, or roll back from the history.", "版本 {number} 已失败，集群中可能只应用了它的一部分。请排除原因后再次升级，或从历史中回滚。")}</p>
                {texts::description(RevisionRef { release: own, number })}
            </Notice>
        }.into_any()),
        Health::Converging => Some(view! {
            <Notice>{t!("Revision {number} is {word}. Helm refuses an upgrade until that ends. If the helm that began it is gone, roll back from the history.", "版本 {number} 处于 {word} 状态，结束之前 Helm 会拒绝升级。如果发起它的 helm 已经退出，请从历史中回滚。")}</Notice>
        }.into_any()),
        _ => None,
    };
    let facts = revision_head().into_iter().zip(revision_cells(revision));
    let facts = facts.map(|(name, cell)| view! { <div>{fact(name, cell_view(&cell, release))}</div> }).collect_view();
    view! { {notice}<section class="card summary" aria-label=t!("Summary", "摘要")><dl>{facts}</dl></section> }
        .into_any()
}

fn objects(current: Memo<Option<RevisionRef>>, release: ObjectRef) -> AnyView {
    let feed = live::follow(move || current.get().map(ReleaseObjectsQuery));
    let (_, _, notices) = caveats(feed, |all| &all.unchecked);
    let row = move |ReleaseObject { link, health, state, problem }: &ReleaseObject| {
        view! { <tr><td>{cell_view(link, &release)}</td><td>{status(*health, state.localize())}</td><td>{problem.as_ref().map(Localize::localize)}</td></tr> }
    };
    let content = move || {
        match feed.get() {
        Feed::Failed(error) => view! { <div class="card-body"><ErrorNotice error /></div> }.into_any(),
        Feed::Ready(all) if !all.items.is_empty() => view! {
            <div class="table-scroll" tabindex="0">
                <table class="table release-objects" aria-label=t!("Objects", "对象")>
                    <thead><tr>{[t!("Object", "对象"), t!("Health", "健康状况"), t!("Problem", "问题")].map(|words| view! { <th>{words}</th> })}</tr></thead>
                    <tbody>{all.items.iter().map(&row).collect_view()}</tbody>
                </table>
            </div>
        }
        .into_any(),
        Feed::Ready(all) if !all.unchecked.is_syncing => view! { <p class="card-note">{t!("Its manifest holds no object.", "它的清单中没有对象。")}</p> }.into_any(),
        _ => view! { <Loading /> }.into_any(),
    }
    };
    view! { {notices}<Card title=t!("Objects", "对象")>{content}</Card> }.into_any()
}
