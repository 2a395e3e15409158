use std::sync::Arc;

use futures::FutureExt;
use jiff::SignedDuration;
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::admin::audit::{AuditPage, AuditSearch, PAGE_SIZE};
use kubridge_model::identity::user::User;
use kubridge_model::text;

use super::*;
use crate::features::admin::audit;
use crate::{Console, Kubeconfigs, Principal};

async fn console() -> Console {
    Console::new(Kubeconfigs::default(), false, Store::temporary().await.unwrap())
}

fn member(name: &str) -> Principal {
    Principal::User(Arc::new(User { name: name.into(), groups: Vec::new(), administrator: false }))
}

async fn find(console: &Console, search: AuditSearch) -> AuditPage {
    audit::search(console, &Principal::Console, &search).await.unwrap()
}

async fn targets(console: &Console, words: &str) -> Vec<String> {
    let found = find(console, AuditSearch { words: words.into(), ..AuditSearch::default() }).await;
    found.records.into_iter().map(|record| record.target).collect()
}

async fn record_aged(console: &Console, target: &str, hours: i64) {
    let pending = PendingRecord::new(console.store(), None, AuditEntry::new("delete", target));
    PendingRecord { at: pending.at - SignedDuration::from_hours(hours), ..pending }.write().await.unwrap();
}

#[tokio::test]
async fn every_word_of_a_search_must_occur_and_is_no_pattern() {
    let console = console().await;
    for (who, target) in [("local:ÅSA", "100%"), ("local:ÅSA", "a_b"), ("oidc:张三", "axb!"), ("x", "a\0\nb")] {
        console.audit(&member(who), AuditEntry::new("delete", target)).await;
    }
    assert_eq!(targets(&console, " åsa\u{3000}DELETE ").await, ["a_b", "100%"]);
    for (words, target) in [("%", "100%"), ("a_b", "a_b"), ("b!", "axb!"), ("张三", "axb!"), ("a\0", r"a\u{0}\nb")] {
        assert_eq!(targets(&console, words).await, [target], "{words}");
    }
    assert!(targets(&console, "åsa 张三").await.is_empty() && targets(&console, "' OR ''='").await.is_empty());
    let long = AuditSearch { words: "a ".repeat(17), ..AuditSearch::default() };
    assert_eq!(audit::search(&console, &Principal::Console, &long).await.unwrap_err().kind, ErrorKind::Invalid);
}

#[tokio::test]
async fn a_search_finds_the_words_that_the_page_shows() {
    let console = console().await;
    let refused = Err::<(), _>(Error::new(ErrorKind::Forbidden, text!("no", "no")));
    console.audit(&member("a"), AuditEntry::new("update", "1").outcome(&refused)).await;
    console.audit(&Principal::Console, AuditEntry::new("mark-cluster", "2")).await;
    for (words, target) in
        [("Edit", "1"), ("refused", "1"), ("编辑 被拒绝", "1"), ("Label or mark", "2"), ("console's owner", "2")]
    {
        assert_eq!(targets(&console, words).await, [target], "{words}");
    }
    assert!(targets(&console, "edit done").await.is_empty());
}

#[tokio::test]
async fn pages_run_from_the_newest_and_a_page_past_the_end_is_the_last() {
    let console = console().await;
    for hours in 0..=PAGE_SIZE as i64 {
        record_aged(&console, &hours.to_string(), hours).await;
    }
    let first = find(&console, AuditSearch::default()).await;
    assert_eq!((first.total, first.records.len(), &*first.records[0].target), (PAGE_SIZE + 1, PAGE_SIZE, "0"));
    let last = find(&console, AuditSearch { page: usize::MAX, ..AuditSearch::default() }).await;
    assert_eq!((last.page, last.records.len(), last.records[0].target.parse()), (1, 1, Ok(PAGE_SIZE)));
    let ago = |minutes: i64| Some(Timestamp::now().as_second() - minutes * 60);
    let between = find(&console, AuditSearch { since: ago(210), until: ago(90), ..AuditSearch::default() }).await;
    assert_eq!(between.records.iter().map(|record| &record.target).collect::<Vec<_>>(), ["2", "3"]);
}

#[tokio::test]
async fn abandoned_work_stays_on_record_and_a_refusal_leaves_only_its_kind() {
    let (console, who) = (console().await, Principal::Console);
    let (started, has_started) = tokio::sync::oneshot::channel();
    let endless = async {
        started.send(()).unwrap();
        std::future::pending::<Result<(), Error>>().await
    };
    futures::future::select(console.audited(&who, AuditEntry::new("update", "left"), endless).boxed(), has_started)
        .await;
    let refusal = Error::invalid(text!("hunter2", "hunter2")).with_detail("hunter2");
    console.audited::<()>(&who, AuditEntry::new("update", "refused"), async { Err(refusal) }).await.unwrap_err();
    for (outcome, target) in [(AuditResult::Unknown, "left"), (AuditResult::Invalid, "refused")] {
        let found = find(&console, AuditSearch { outcome: Some(outcome), ..AuditSearch::default() }).await;
        assert_eq!((found.total, &*found.records[0].target), (1, target));
        assert!(!format!("{found:?}").contains("hunter2"));
    }
}

#[tokio::test]
async fn only_an_administrator_reads_the_log_or_shortens_it() {
    let console = console().await;
    record_aged(&console, "kept", 47).await;
    record_aged(&console, "dropped", 49).await;
    let refusals = [
        audit::search(&console, &member("a"), &AuditSearch::default()).await.unwrap_err(),
        audit::set_retention(&console, &member("a"), Edit { before: 90, after: 1 }).await.unwrap_err(),
    ];
    assert_eq!(refusals.map(|refusal| refusal.kind), [ErrorKind::Forbidden; 2]);
    audit::set_retention(&console, &Principal::Console, Edit { before: 90, after: 2 }).await.unwrap();
    assert_eq!(targets(&console, "").await, ["audit-retention", "audit-retention", "kept"]);
    assert_eq!(find(&console, AuditSearch::default()).await.retention_days, 2);
}
