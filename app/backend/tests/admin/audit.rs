use kubridge_backend::features::admin::audit;
use kubridge_backend::{actions, review};
use kubridge_model::actions::delete::{Delete, Propagation};
use kubridge_model::base::audit::AuditResult;
use kubridge_model::base::resource::Target;
use kubridge_model::features::admin::audit::{AuditSearch, labels};
use kubridge_model::features::rollouts::actions::pause::PauseRollout;
use kubridge_model::features::workloads::actions::evict::Evict;
use kubridge_model::features::workloads::actions::restart::Restart;
use kubridge_model::features::workloads::actions::scale::Scale;
use kubridge_model::kinds::audit_label;
use kubridge_model::kube::json::Fields;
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
    let proposal = Proposal { change: change.clone(), text: None, resolution: None, reveal: true, is_from_form: false };
    assert!(review::preview(&writer, proposal).await.unwrap().can_be_confirmed());
    review::commit(&writer, change.clone()).await.unwrap();

    change.draft = review::open_for_edit(&writer, &object).await.unwrap().object;
    (change.object, change.original) = (object.clone(), Some(change.draft.clone()));
    change.draft["data"]["b"] = json!(VALUE);
    review::commit(&writer, change.clone()).await.unwrap();
    // The API server's refusal quotes this value.
    change.draft["metadata"]["labels"] = json!({"c": VALUE});
    assert!(format!("{:?}", review::commit(&writer, change).await.unwrap_err()).contains(VALUE));
    let uid = sandbox.get("secret pin").string("metadata.uid").to_owned();
    actions::run(&writer, &Target { object, uid }, &Delete(Propagation::Background).into()).await.unwrap_err();

    let records = audit::search(&console, OWNER, &AuditSearch::default()).await.unwrap().records;
    let told: Vec<_> = records.iter().rev().map(|one| (&*one.action, &*one.detail, one.outcome)).collect();
    let expected = [
        ("create", "", AuditResult::Done),
        ("update", "data.b", AuditResult::Done),
        ("update", "metadata.labels.c", AuditResult::Invalid),
        ("delete", "", AuditResult::Forbidden),
    ];
    assert_eq!(told, expected);
    for one in &records {
        let place = [&*one.who, &one.cluster, &one.namespace, &one.target];
        assert_eq!(place, ["local:writer", "test", &sandbox.namespace, "secrets/pin"]);
    }
}

#[tokio::test]
async fn an_action_is_recorded_by_its_name_and_a_budgets_refusal_as_refused() {
    let (sandbox, console) = setup().await;
    sandbox.run("wait --for=create serviceaccount/default --timeout=60s");
    sandbox.run("create deployment web --image=local.test/box:1 --replicas=0");
    // A budget protects only a running pod, and this cluster has no kubelet to run one.
    sandbox.run(r#"run solo --image=local.test/box:1 --labels=app=solo --overrides={"spec":{"schedulerName":"none"}}"#);
    let running = json!({"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}});
    sandbox.run(&format!("patch pod solo --subresource=status --patch={running}"));
    let connection = console.connect(OWNER, "test").unwrap();
    let [web, solo] = [("deployments.apps", "web"), ("pods", "solo")].map(|(resource, name)| Target {
        object: sandbox.object(resource, name),
        uid: sandbox.get(&format!("{resource} {name}")).string("metadata.uid").to_owned(),
    });

    actions::run(&connection, &web, &Restart.into()).await.unwrap();
    actions::run(&connection, &web, &Scale(0).into()).await.unwrap();
    actions::run(&connection, &web, &PauseRollout.into()).await.unwrap();
    // One budget answers 429, and two answer 500.
    for budget in ["first", "second"] {
        sandbox.run(&format!("create poddisruptionbudget {budget} --selector=app=solo --min-available=1"));
        actions::run(&connection, &solo, &Evict.into()).await.unwrap_err();
    }

    let records = audit::search(&console, OWNER, &AuditSearch::default()).await.unwrap().records;
    let shown = records.iter().rev().map(|one| [audit_label(&one.action).unwrap().0, labels::outcome(one.outcome).0]);
    let expected =
        [["Restart", "Done"], ["Scale", "Done"], ["Pause", "Done"], ["Evict", "Refused"], ["Evict", "Refused"]];
    assert_eq!(shown.collect::<Vec<_>>(), expected);
}
