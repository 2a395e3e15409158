//! The audit log: a search in the URL, and one page of its records.

mod retention;

use js_sys::Date;
use kubridge_api::admin::audit::search_audit;
use kubridge_model::base::audit::AuditResult;
use kubridge_model::base::error::Error;
use kubridge_model::base::pages::PageId;
use kubridge_model::base::route::Query;
use kubridge_model::features::admin::audit::{AuditPage, AuditRecord, AuditSearch, PAGE_SIZE, labels};
use kubridge_model::kinds::audit_label;
use kubridge_model::kube::health::Health;
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{EmptyState, ErrorScreen, Icon, Loading, Pager, SearchBox, icon, local_time, status};

pub fn page() -> AnyView {
    let (answer, refresh) = (RwSignal::new(None::<Result<AuditPage, Error>>), Trigger::new());
    let wanted = Memo::new(|_| search(&router::query()));
    Effect::new(move || {
        refresh.track();
        let asked = wanted.get();
        spawn_local(async move {
            let found = async { search_audit(asked.clone()?).await.map_err(Error::from) }.await;
            if wanted.try_get_untracked() == Some(asked) {
                answer.set(Some(found));
            }
        });
    });
    let found = move || answer.get().and_then(Result::ok);
    let number = move |of: fn(AuditPage) -> usize| Signal::derive(move || found().map_or(0, of));
    let total = number(|found| found.total);
    let content = move || match answer.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorScreen error=error /> }.into_any(),
        Some(Ok(found)) if found.records.is_empty() => {
            view! { <EmptyState shape=Icon::SEARCH title=t!("No records", "没有记录") /> }.into_any()
        }
        Some(Ok(found)) => table(found.records),
    };
    let days = Memo::new(move |last: Option<&Option<u32>>| {
        found().map(|found| found.retention_days).or(last.copied().flatten())
    });
    let turn = router::page_setter("page");
    view! {
        <div class="page">
            <header class="page-header">
                <h1>{PageId::Audit.title().localize()}</h1>
                <span class="spacer"></span>
                <span class="muted">{move || days.get().map(|days| t!("Days kept: {days}", "保留 {days} 天"))}</span>
                <button type="button" class="button" on:click=move |_| retention::open(refresh)>
                    {t!("Retention", "保留期限")}
                </button>
            </header>
            <div class="card audit">
                <div class="list-toolbar">
                    <SearchBox key="q" shape=Icon::SEARCH label=t!("Search by user, action, object or result", "按用户、操作、对象或结果搜索") />
                    {outcomes()}
                    {day("from", t!("From", "从"))}
                    {day("to", t!("To", "至"))}
                    <span class="spacer"></span>
                    <button type="button" class="button quiet" on:click=move |_| refresh.notify()>{icon(Icon::RESTART)}{t!("Refresh", "刷新")}</button>
                </div>
                {content}
                <div class="list-footer" hidden=move || total.get() == 0>
                    <span class="spacer"></span>
                    <Pager page=number(|found| found.page) size=Signal::stored(PAGE_SIZE) total=total on_turn=turn />
                </div>
            </div>
        </div>
    }
    .into_any()
}

/// Days are the browser's, and both ends count.
fn search(query: &Query) -> Result<AuditSearch, Error> {
    let second = |key: &str, clock: &str| {
        let Some(day) = query.get(key) else { return Ok(None) };
        let time = Date::parse(&format!("{day}T{clock}"));
        let refusal = || {
            Error::invalid(text!("“{day}” is not a date such as 2030-01-31.", "“{day}” 不是形如 2030-01-31 的日期。"))
        };
        if time.is_nan() { Err(refusal()) } else { Ok(Some((time / 1000.0) as i64)) }
    };
    Ok(AuditSearch {
        words: query.get("q").unwrap_or_default().to_owned(),
        outcome: query.get("result").and_then(AuditResult::named),
        since: second("from", "00:00:00")?,
        until: second("to", "24:00:00")?,
        page: router::page_number(query.get("page").unwrap_or_default()),
    })
}

fn set(key: &str, value: &str) {
    router::update_query(|query| query.with(key, value).with("page", ""));
}

fn outcomes() -> AnyView {
    let chosen = router::parameter("result");
    let option = move |code: &'static str, words: String| view! { <option value=code prop:selected=move || chosen.get() == code>{words}</option> };
    view! {
        <select aria-label=t!("Result", "结果") on:change=|event| set("result", &event_target_value(&event))>
            {option("", t!("Any result", "全部结果"))}
            {AuditResult::ALL.map(|outcome| option(outcome.code(), labels::outcome(outcome).localize()))}
        </select>
    }
    .into_any()
}

fn day(key: &'static str, label: String) -> AnyView {
    // Writing the value back would interrupt a date that is half typed.
    let first = router::parameter(key).get_untracked();
    view! {
        <label class="row muted">
            {label}<input type="date" max="9999-12-31" value=first on:change=move |event| set(key, &event_target_value(&event)) />
        </label>
    }
    .into_any()
}

fn table(records: Vec<AuditRecord>) -> AnyView {
    let heads = [
        t!("Time", "时间"),
        t!("Who", "操作者"),
        t!("Action", "操作"),
        t!("Where", "位置"),
        t!("What", "对象"),
        t!("Result", "结果"),
    ];
    let row = |AuditRecord { time, who, action, cluster, namespace, target, detail, outcome }| {
        let health = match outcome {
            AuditResult::Done => Health::Healthy,
            AuditResult::Unknown => Health::Warning,
            _ => Health::Failing,
        };
        view! {
            <tr>
                <td><time datetime=time.clone() title=time.clone()>{local_time(&time)}</time></td>
                <td class="wrap">{if who.is_empty() { labels::OWNER.localize() } else { who }}</td>
                <td>{audit_label(&action).map(|label| label.localize()).unwrap_or_default()}<code class="hint">{action}</code></td>
                <td class="wrap">{if cluster.is_empty() { "—".to_owned() } else { cluster }}<span class="hint">{namespace}</span></td>
                <td class="wrap">{target}<code class="hint">{detail}</code></td>
                <td>{status(health, labels::outcome(outcome).localize())}</td>
            </tr>
        }
    };
    view! {
        <div class="table-scroll">
            <table class="table">
                <thead><tr>{heads.map(|words| view! { <th scope="col">{words}</th> })}</tr></thead>
                <tbody>{records.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
    }
    .into_any()
}
