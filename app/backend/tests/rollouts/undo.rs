use kubridge_backend::features::rollouts;
use kubridge_backend::{Call, Connection, actions, review};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::Target;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::actions::pause::{PauseRollout, ResumeRollout};
use kubridge_model::features::rollouts::history::history;
use kubridge_model::features::rollouts::panel::Rollout;
use kubridge_model::features::rollouts::snapshot::RolloutSnapshot;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::views::RollingWorkload;
use kubridge_model::review::{Change, Proposal, Review};
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::{create, manifest, merge, until};

async fn preview(user: &Connection, change: Change) -> Review {
    let proposal = Proposal { change, text: None, resolution: None, reveal: false, is_from_form: false };
    review::preview(user, proposal).await.unwrap()
}

const CAUSE: &str = "kubernetes.io/change-cause";

/// A workload with three revisions, which add, change and remove fields and annotations.
struct Fixture {
    sandbox: Sandbox,
    workload: WorkloadKind,
    target: Target,
}

impl Fixture {
    async fn new(workload: WorkloadKind) -> Self {
        let sandbox = Sandbox::new().await;
        let (object, mut first) = (sandbox.object(workload.resource(), "web"), manifest(workload, "web"));
        first["spec"]["template"]["spec"]["nodeSelector"] = json!({"example.test/pool": "none"});
        let uid = create(&sandbox.admin, &object, &first).await.string("metadata.uid").to_owned();
        let fixture = Self { sandbox, workload, target: Target { object, uid } };
        let app = json!({"name": "app", "image": "local.test/box:2", "env": [{"name": "A", "value": "1"}]});
        let side = json!({"name": "side", "image": "local.test/box:1", "securityContext": {"runAsUser": 0}});
        let changes = [
            (
                json!({CAUSE: "add a sidecar", "team": "a"}),
                json!({"spec": {"containers": [app, side], "hostname": "web"}}),
            ),
            (
                json!({CAUSE: "drop it", "team": null, "later": "yes"}),
                json!({"metadata": {"labels": {"tier": "b"}}, "spec": {"containers": [{"name": "app", "image": "local.test/box:3"}], "hostname": null}}),
            ),
        ];
        for (done, (annotations, template)) in (1..).zip(changes) {
            fixture.settled(done).await;
            let patch = json!({"metadata": {"annotations": annotations}, "spec": {"minReadySeconds": done, "template": template}});
            merge(&fixture.sandbox.admin, &fixture.target.object, patch).await;
        }
        fixture
    }

    /// Once revision `number` is current: the object, and the number, name and change cause of each revision.
    async fn settled(&self, number: i64) -> (Value, Vec<(i64, String, String)>) {
        let (admin, place) = (&self.sandbox.admin, &self.target.object);
        until("the revision", async || {
            let object = admin.get(place).await.unwrap();
            let list =
                admin.send(Call::new(Verb::List, &place.sibling(self.workload.revisions(), ""))).await.unwrap().body;
            let revisions = history(self.workload, RollingWorkload::of(&object), list.items("items"));
            let noted = object.at("metadata.annotations")["deployment.kubernetes.io/revision"].as_str();
            let noted = noted.and_then(|noted| noted.parse().ok()) == Some(number);
            let current = revisions.iter().any(|revision| revision.current && revision.number == number);
            let rows = revisions.iter().map(|one| (one.number, one.name().to_owned(), one.change_cause().to_owned()));
            (current && (noted || self.workload != WorkloadKind::Deployment)).then(|| (object.clone(), rows.collect()))
        })
        .await
    }

    /// The revision that the panel offers to go back to.
    async fn previous(&self, object: &Value) -> i64 {
        let place = &self.target.object;
        let call = Call::new(Verb::List, &place.sibling(self.workload.revisions(), ""));
        let list = self.sandbox.admin.send(call).await.unwrap().body;
        let snapshot = RolloutSnapshot::new(self.workload, place, RollingWorkload::of(object))
            .with_revisions(Some(list.items("items")));
        Rollout::of(&snapshot, Vec::new()).previous.unwrap().number
    }
}

async fn compare(workload: WorkloadKind) {
    let (ours, theirs) = tokio::join!(Fixture::new(workload), Fixture::new(workload));
    let (admin, what) = (&ours.sandbox.admin, format!("{}/web", workload.resource()));
    for (current, chosen) in [(3, None), (4, Some(1)), (5, None)] {
        let ((before, revisions), _) = tokio::join!(ours.settled(current), theirs.settled(current));
        let (wanted, flag) = match chosen {
            Some(number) => (number, format!(" --to-revision={number}")),
            None => (ours.previous(&before).await, String::new()),
        };
        let (_, name, _) = revisions.iter().find(|(number, ..)| *number == wanted).unwrap();
        let change = rollouts::plan_rollback(admin, &ours.target, name).await.unwrap();
        let review = preview(admin, change).await;
        assert!(review.can_be_confirmed(), "{review:?}");
        review::commit(admin, review.change.unwrap()).await.unwrap();
        theirs.sandbox.run(&format!("rollout undo {what}{flag}"));

        let ((after, revisions), (expected, _)) = tokio::join!(ours.settled(current + 1), theirs.settled(current + 1));
        assert_ne!(after["spec"], before["spec"]);
        for path in ["spec", "metadata.annotations", "metadata.labels"] {
            assert_eq!(after.at(path), expected.at(path), "{path} after going back to {wanted}");
        }
        let printed = ours.sandbox.run(&format!("rollout history {what}"));
        let printed = printed.lines().skip(2).filter_map(|line| line.split_once(' '));
        let printed: Vec<_> =
            printed.map(|(number, cause)| (number.parse().unwrap(), cause.trim().replace("<none>", ""))).collect();
        assert_eq!(revisions.into_iter().rev().map(|(number, _, cause)| (number, cause)).collect::<Vec<_>>(), printed);
    }
}

#[tokio::test]
async fn a_deployments_history_and_undo_are_kubectls() {
    compare(WorkloadKind::Deployment).await;
}

#[tokio::test]
async fn a_daemon_sets_history_and_undo_are_kubectls() {
    compare(WorkloadKind::DaemonSet).await;
}

#[tokio::test]
async fn a_stateful_sets_history_and_undo_are_kubectls() {
    compare(WorkloadKind::StatefulSet).await;
}

#[tokio::test]
async fn a_paused_edited_or_replaced_deployment_is_not_rolled_back_and_a_read_only_console_pauses_nothing() {
    let fixture = Fixture::new(WorkloadKind::Deployment).await;
    let (admin, target) = (&fixture.sandbox.admin, &fixture.target);
    let (_, oldest, _) = fixture.settled(3).await.1.remove(2);
    let earlier = Target { uid: "11111111-2222-3333-4444-555555555555".into(), ..target.clone() };
    assert_eq!(rollouts::plan_rollback(admin, &earlier, &oldest).await.unwrap_err().kind, ErrorKind::Conflict);
    assert!(
        actions::run(admin, &earlier, &PauseRollout.into())
            .await
            .unwrap_err()
            .message
            .en
            .contains("deleted and made again")
    );
    assert_eq!(
        actions::run(&fixture.sandbox.read_only(), target, &PauseRollout.into()).await.unwrap_err().kind,
        ErrorKind::ReadOnly
    );
    assert!(!fixture.sandbox.get("deployment/web").flag("spec.paused"));

    let change = rollouts::plan_rollback(admin, target, &oldest).await.unwrap();
    let review = preview(admin, change).await;
    let refusal = async || review::commit(admin, review.change.clone().unwrap()).await.unwrap_err();
    actions::run(admin, target, &PauseRollout.into()).await.unwrap();
    assert!(refusal().await.message.en.starts_with("spec.paused of"));
    assert!(rollouts::plan_rollback(admin, target, &oldest).await.unwrap_err().message.en.contains("Resume it first"));
    actions::run(admin, target, &ResumeRollout.into()).await.unwrap();
    assert!(rollouts::plan_rollback(admin, target, &oldest).await.is_ok());

    fixture.sandbox.run("set env deployment/web LATE=1");
    let Error { kind, message, .. } = refusal().await;
    assert!(kind == ErrorKind::Conflict && message.en.starts_with("spec.template of"), "{message:?}");
    assert_eq!(
        fixture.sandbox.get("deployment/web").items("spec.template.spec.containers")[0]["image"],
        "local.test/box:3"
    );
}
