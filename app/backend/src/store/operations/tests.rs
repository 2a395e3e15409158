use kubridge_model::operations::{ItemState, OperationState};

use super::*;

fn new(subject: &str) -> NewOperation {
    let item = |_| Target { object: ObjectRef::default(), uid: "u\0".into() }.into();
    NewOperation { subject: subject.into(), ..NewOperation::of("scale", (0..3).map(item).collect()) }
}

fn viewer(name: &str) -> Viewer {
    Viewer { name: name.into(), sees_all: false }
}

async fn with_one() -> Operations {
    let all = Operations::new(Store::temporary().await.unwrap());
    assert_eq!(all.admit("one", "ann", &new("web")).await, Ok(Admission::New));
    all
}

#[tokio::test]
async fn an_id_starts_one_operation_and_a_subject_has_one_at_a_time() {
    let all = with_one().await;
    assert_eq!(all.admit("one", "ann", &new("web")).await, Ok(Admission::Repeated));
    assert_eq!(all.admit("one", "ann", &new("db")).await, Ok(Admission::IdTaken));
    assert_eq!(all.admit("one", "bob", &new("web")).await, Ok(Admission::IdTaken));
    assert_eq!(all.admit("two", "bob", &new("web")).await, Ok(Admission::SubjectTaken));
    assert!(all.find(&viewer("bob"), "one").await.is_err());
    all.end("one", OperationState::Finished, None).await.unwrap();
    assert_eq!(all.admit("two", "bob", &new("web")).await, Ok(Admission::New));
}

#[tokio::test]
async fn an_operation_that_was_silent_for_too_long_sends_nothing_more() {
    let all = with_one().await;
    assert_eq!(all.claim_item("one", 0).await, Ok(true));
    sqlx::query("UPDATE operations SET seen_at = $1").bind(alive_since() - 1).execute(all.store.pool()).await.unwrap();
    assert_eq!((all.claim_item("one", 1).await, all.beat("one").await), (Ok(false), Ok(Heartbeat::TooLate)));
    all.interrupt_silent().await.unwrap();
    let found = all.find(&viewer("ann"), "one").await.unwrap();
    let counts = [ItemState::Unknown, ItemState::NotSent].map(|state| found.count(state));
    assert_eq!((found.state, counts), (OperationState::Interrupted, [1, 2]));
}

#[tokio::test]
async fn an_old_record_goes_with_its_items() {
    let all = with_one().await;
    let count = async || -> i64 {
        let sql = "SELECT (SELECT COUNT(*) FROM operations) + (SELECT COUNT(*) FROM operation_items)";
        sqlx::query_scalar(sql).fetch_one(all.store.pool()).await.unwrap()
    };
    all.prune(alive_since()).await.unwrap();
    assert_eq!(count().await, 4);
    all.prune(now_microseconds() + 1).await.unwrap();
    assert_eq!(count().await, 0);
}

#[tokio::test]
async fn a_user_has_only_so_many_running() {
    let all = with_one().await;
    for number in 1..=MAX_RUNNING {
        let wanted = if number < MAX_RUNNING { Admission::New } else { Admission::TooMany };
        assert_eq!(all.admit(&number.to_string(), "ann", &new("")).await, Ok(wanted));
    }
    assert_eq!(all.page(&viewer("ann"), 0).await.unwrap().total as i64, MAX_RUNNING);
}
