//! `/changes`: what changed in the chosen clusters and namespaces, the newest first.

use kubridge_model::base::pages::PageId;
use kubridge_model::features::changes::{ChangeKind, ChangesQuery, DEFAULT_SINCE, MAX_SHOWN, ObjectChange, PAGE_SIZE};
use leptos::prelude::*;

use super::parts::{author, when};
use crate::list;
use crate::runtime::language::Localize;
use crate::runtime::{console, live, router, scope};
use crate::widgets::{EmptyState, Icon, SearchBox, caveats, cell_view, place_badges};

pub fn page() -> AnyView {
    let [search, since, limit] = ["q", "since", "limit"].map(router::parameter);
    let limit = Memo::new(move |_| limit.read().parse().unwrap_or(0).clamp(PAGE_SIZE, MAX_SHOWN));
    let feed = live::follow(move || {
        let scope::Scope { clusters, namespaces } = scope::current();
        Some(ChangesQuery { clusters, namespaces, since: since.get(), search: search.get(), limit: limit.get() })
    });
    let (_, badge, notices) = caveats(feed, |all| &all.unchecked);
    let items = Memo::new(move |_| feed.get().ready().map(|all| all.items.clone()).unwrap_or_default());
    let empty = || {
        view! { <EmptyState shape=Icon::DASH title=t!("No change is known in this period", "这段时间内没有已知的变更") /> }.into_any()
    };
    let has_more = Memo::new(move |_| feed.get().ready().is_some_and(|all| all.has_more));
    let is_full = Memo::new(move |_| limit.get() == MAX_SHOWN);
    let show_more =
        move |_| router::update_query(|query| query.with("limit", &(limit.get_untracked() + PAGE_SIZE).to_string()));
    let more = move || {
        has_more.get().then(|| match is_full.get() {
            true => view! { <p class="muted">{t!("There are earlier ones. Pick a namespace, or search for a name.", "还有更早的变更。请选择名称空间，或按名称搜索。")}</p> }.into_any(),
            false => view! { <div class="row"><button type="button" class="button" on:click=show_more>{t!("Show earlier changes", "显示更早的变更")}</button></div> }.into_any(),
        })
    };
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Changes.title().localize()}</h1>
                {badge}
                <span class="spacer"></span>
                {periods(since)}
                <SearchBox key="q" shape=Icon::SEARCH label=t!("Search by name or kind", "按名称或类型搜索") />
            </header>
            {notices}
            {list::rows_card(feed, |all| (all.unchecked.is_syncing, all.items.is_empty()), empty, move || table(items))}
            {more}
            {limits()}
        </div>
    }
    .into_any()
}

fn periods(since: Memo<String>) -> AnyView {
    let period = move |(value, words): (&'static str, String)| {
        let value = if value == DEFAULT_SINCE { "" } else { value };
        let choose = move |_| router::update_query(|query| query.with("since", value).with("limit", ""));
        let is_chosen =
            move || since.with(|own| own == value || (value.is_empty() && own == DEFAULT_SINCE)).to_string();
        view! { <button type="button" aria-pressed=is_chosen on:click=choose>{words}</button> }
    };
    let all = [
        ("1h", t!("Hour", "1 小时")),
        ("24h", t!("Day", "1 天")),
        ("7d", t!("Week", "1 周")),
        ("30d", t!("30 days", "30 天")),
    ];
    let other = move || {
        let since = Some(since.get()).filter(|own| !["", "1h", "24h", "7d", "30d"].contains(&own.as_str()))?;
        Some(view! { <span class="badge">{t!("Since {since}", "起始：{since}")}</span> })
    };
    view! { {other}<div class="segmented" role="group" aria-label=t!("Period", "时间范围")>{all.map(period)}</div> }
        .into_any()
}

fn table(items: Memo<Vec<ObjectChange>>) -> AnyView {
    // A row keeps its elements while others come, and is drawn anew if it changes.
    let keyed = move || {
        let mut seen = std::collections::HashMap::<String, usize>::new();
        let with_key = |one: ObjectChange| {
            let json = serde_json::to_string(&one).unwrap_or_default();
            let twins = *seen.entry(json.clone()).and_modify(|count| *count += 1).or_default();
            (format!("{twins}{json}"), one)
        };
        items.get().into_iter().map(with_key).collect::<Vec<_>>()
    };
    let head = [t!("When", "时间"), t!("Object", "对象"), t!("Change", "变更"), t!("By", "操作者")];
    view! {
        <div class="table-scroll" tabindex="0">
            <table class="table changes" aria-label=PageId::Changes.title().localize()>
                <thead><tr>{head.map(|words| view! { <th>{words}</th> })}</tr></thead>
                <tbody><For each=keyed key=|(key, _)| key.clone() children=|(_, one)| row(&one) /></tbody>
            </table>
        </div>
    }
    .into_any()
}

fn row(change: &ObjectChange) -> AnyView {
    let title = match &change.kind {
        ChangeKind::Created => t!("Created", "创建"),
        ChangeKind::Edited => t!("Edited", "修改"),
        ChangeKind::Scaled => t!("Scaled", "伸缩"),
        ChangeKind::Revision(number) => t!("Revision {number}", "版本 {number}"),
        ChangeKind::Action(label) => label.localize(),
    };
    view! {
        <tr>
            <td class="muted">{when(change)}</td>
            <td><div class="row">{cell_view(&change.link, &change.object)}{place_badges(&change.object)}</div></td>
            <td><strong>{title}</strong>" "{change.words.as_ref().map(Localize::localize)}</td>
            <td>{author(&change.author)}</td>
        </tr>
    }
    .into_any()
}

fn limits() -> AnyView {
    let audit = match console::info().allows(PageId::Audit) {
        true => t!(
            "What was done through this console comes from its audit log, with the person's name.",
            "通过此控制台所做的操作来自审计日志，并附有操作者姓名。"
        ),
        false => {
            t!("Only the console's administrators see the names of people.", "只有控制台管理员才能看到操作者的姓名。")
        }
    };
    let unknown = t!(
        "This is read from what the cluster keeps. It cannot know of deletions, or the old values of kinds without revisions. Of such a kind it knows each tool's latest edit, unless that only removed fields, scaled, or was overwritten. A tool's name is whatever the program calls itself.",
        "以上内容来自集群自身保留的信息，无法得知删除操作，也无法得知没有版本的类型的旧值。对于这些类型，只能得知每个工具最近一次的修改（仅移除字段、伸缩或已被覆盖的除外）。工具名称由程序自行声明。"
    );
    view! { <p class="hint changes-limits">{unknown}" "{audit}</p> }.into_any()
}
