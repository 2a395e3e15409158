use kubridge_model::action::Propagation;
use kubridge_model::audit::{Outcome, Search};
use kubridge_model::json::Fields;
use kubridge_model::resource::Target;
use kubridge_model::review::{Change, Proposal};
use serde_json::json;

use crate::{OWNER, setup, user};

#[tokio::test]
async fn real_writes_are_recorded_under_their_user_without_values_and_dry_runs_are_not() {
    const VALUE: &str = "aHVudGVyMg==";
    let (sandbox, console) = setup().await;
    sandbox.run("create role writer --verb=create,get,update --resource=secrets");
    sandbox.run("create rolebinding writer --role=writer --user=local:writer");
    let writer = console.connect(&user("local:writer", false), "test").unwrap();
    let object = sandbox.object("secrets", "pin");
    let draft = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "pin"}, "data": {"a": VALUE}});
    let mut change = Change { object: sandbox.object("secrets", ""), original: None, draft, pinned: Vec::new() };
    let proposal = Proposal { change: change.clone(), text: None, resolution: None, reveal: true };
    assert!(writer.review(proposal).await.unwrap().can_be_confirmed());
    writer.commit(change.clone()).await.unwrap();

    change.draft = writer.open_for_edit(&object).await.unwrap().object;
    (change.object, change.original) = (object.clone(), Some(change.draft.clone()));
    change.draft["data"]["b"] = json!(VALUE);
    writer.commit(change.clone()).await.unwrap();
    // The API server's refusal quotes this value.
    change.draft["metadata"]["labels"] = json!({"c": VALUE});
    assert!(format!("{:?}", writer.commit(change).await.unwrap_err()).contains(VALUE));
    let uid = sandbox.get("secret pin").string("metadata.uid").to_owned();
    writer.delete(&Target { object, uid }, Propagation::Background).await.unwrap_err();

    let records = console.search_audit(OWNER, &Search::default()).await.unwrap().records;
    let told: Vec<_> = records.iter().rev().map(|one| (&*one.action, &*one.detail, one.outcome)).collect();
    let expected = [
        ("create", "", Outcome::Done),
        ("update", "data.b", Outcome::Done),
        ("update", "metadata.labels.c", Outcome::Invalid),
        ("delete", "", Outcome::Forbidden),
    ];
    assert_eq!(told, expected);
    for one in &records {
        let place = [&*one.who, &one.cluster, &one.namespace, &one.target];
        assert_eq!(place, ["local:writer", "test", &sandbox.namespace, "secrets/pin"]);
    }
}
