//! Each change is made before the console first looks.

use std::time::Duration;

use futures::StreamExt;
use jiff::Timestamp;
use kubridge_backend::features::{changes, problems};
use kubridge_backend::{Call, PatchType, Principal};
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::changes::{ChangeKind, Changes, ChangesQuery, ObjectChange, PAGE_SIZE};
use kubridge_model::features::problems::{self as model, ProblemsQuery};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::{CONFIG_MAPS, DAEMON_SETS, DEPLOYMENTS, STATEFUL_SETS};
use serde_json::{Value, json};

use crate::manifests::{merged, object, workload};
use crate::sandbox::Sandbox;
use crate::until::until;
use crate::{follow, lines, query, user};

/// The cluster's times are in whole seconds, so each step gets a second of its own.
async fn next_second() {
    tokio::time::sleep(Duration::from_secs(1) - Duration::from_nanos(Timestamp::now().subsec_nanosecond() as u64))
        .await;
}

async fn step(sandbox: &Sandbox, arguments: &str) {
    next_second().await;
    sandbox.run(arguments);
}

/// It runs no pod, so each of its rollouts ends at once.
fn idle(kind: &str) -> Value {
    let container = json!({"resources": {"limits": {"memory": "512Mi"}}});
    let replicas = if kind == "DaemonSet" { json!({}) } else { json!({"spec": {"replicas": 0}}) };
    merged(workload(kind, container, json!({"schedulerName": "none", "nodeSelector": {"pool": "none"}})), replicas)
}

/// Returns once the controller has recorded the last step.
async fn revise(sandbox: &Sandbox, what: &str, steps: &[&str]) {
    for arguments in steps {
        step(sandbox, &arguments.replace("IT", what)).await;
        let generation = &sandbox.get(what)["metadata"]["generation"];
        sandbox.run(&format!("wait --for=jsonpath={{.status.observedGeneration}}={generation} {what} --timeout=60s"));
    }
}

async fn told(sandbox: &Sandbox, who: &Principal, expected: &[&str]) -> Changes {
    let found =
        until(follow(sandbox, who), |found| !found.unchecked.is_syncing && found.items.len() >= expected.len()).await;
    assert_eq!(lines(&found.items), expected);
    found
}

#[tokio::test(flavor = "multi_thread")]
async fn revisions_are_told_in_words_with_the_tool_that_made_them() {
    let check = async |kind: &str| {
        let (sandbox, what) = (Sandbox::new().await, format!("{}/web", kind.to_lowercase()));
        sandbox.feed("apply -f -", &idle(kind).to_string());
        let patch = r#"patch IT -p {"spec":{"template":{"spec":{"containers":[{"name":"main","image":"local.test/box:2","resources":{"limits":{"memory":"256Mi"}}}]}}}}"#;
        revise(
            &sandbox,
            &what,
            &["get IT", "set env IT POOL_SIZE=hunter2 OTHER=1", patch, "rollout restart IT", "set env IT OTHER-"],
        )
        .await;
        let expected = [
            "web | Revision(1) | created with local.test/box:1 | kubectl-client-side-apply",
            "web | Revision(2) | variable POOL_SIZE added; variable OTHER added | kubectl-set",
            "web | Revision(3) | image 1 → 2; memory limit 512Mi → 256Mi | kubectl-patch",
            "web | Revision(4) | restarted | kubectl-rollout",
            "web | Revision(5) | variable OTHER removed | ?",
        ];
        assert!(told(&sandbox, &Principal::Console, &expected).await.items.iter().all(|one| !one.may_be_older));
    };
    tokio::join!(check("Deployment"), check("DaemonSet"), check("StatefulSet"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_undo_is_told_at_its_own_time() {
    for (kind, resource) in [("Deployment", DEPLOYMENTS), ("DaemonSet", DAEMON_SETS)] {
        let sandbox = Sandbox::new().await;
        let size = if kind == "Deployment" {
            json!({"spec": {"replicas": 1, "strategy": {"type": "Recreate"}}})
        } else {
            json!({})
        };
        sandbox.feed("create -f -", &merged(idle(kind), size).to_string());
        revise(
            &sandbox,
            &format!("{resource}/web"),
            &["get IT", "set image IT main=local.test/box:2", "rollout undo IT"],
        )
        .await;
        let found = past(&sandbox, resource).await;
        let words: Vec<_> = lines(&found).iter().map(|line| line.rsplit_once(" | ").unwrap().0.to_owned()).collect();
        let expected = [
            "web | Revision(1) | created with local.test/box:1",
            "web | Revision(2) | image 1 → 2",
            "web | Revision(3) | back to revision 1: image 2 → 1",
        ];
        assert_eq!(words, expected, "{kind}");
        assert!(found.is_sorted_by(|later, earlier| later.at > earlier.at), "{found:#?}");
    }
}

async fn past(sandbox: &Sandbox, resource: &str) -> Vec<ObjectChange> {
    changes::of_object(&sandbox.console, &Principal::Console, &sandbox.object(resource, "web")).await.unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn a_later_write_by_the_same_tool_does_not_pass_for_the_time_of_an_undo() {
    let sandbox = Sandbox::new().await;
    for (image, replicas) in [(1, 0), (2, 0), (1, 0), (1, 2)] {
        let mut web = merged(idle("Deployment"), json!({"spec": {"replicas": replicas}}));
        web["spec"]["template"]["spec"]["containers"][0]["image"] = json!(format!("local.test/box:{image}"));
        sandbox.feed("apply -f -", &web.to_string());
        revise(&sandbox, "deployment/web", &["get IT"]).await;
    }
    let found = past(&sandbox, DEPLOYMENTS).await;
    assert!(found.iter().find(|one| one.kind == ChangeKind::Revision(3)).unwrap().may_be_older, "{found:#?}");
    assert!(found.iter().any(|one| one.kind == ChangeKind::Edited), "{found:#?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn revisions_keep_their_times_when_a_workload_is_made_again_and_adopts_them() {
    let sandbox = Sandbox::new().await;
    sandbox.feed("create -f -", &idle("StatefulSet").to_string());
    revise(&sandbox, "statefulset/web", &["get IT", "set image IT main=local.test/box:2"]).await;
    let times = |all: Vec<ObjectChange>| all.into_iter().map(|one| (one.kind, one.at)).collect::<Vec<_>>();
    let (before, mut again) = (times(past(&sandbox, STATEFUL_SETS).await), idle("StatefulSet"));
    again["spec"]["template"] = sandbox.get("statefulset/web")["spec"]["template"].take();
    step(&sandbox, "delete statefulset/web --cascade=orphan").await;
    sandbox.feed("create -f -", &again.to_string());
    revise(&sandbox, "statefulset/web", &["get IT"]).await;
    let after = times(past(&sandbox, STATEFUL_SETS).await);
    assert_eq!((&after[0].0, &after[1..]), (&ChangeKind::Created, &before[..]));
}

#[tokio::test(flavor = "multi_thread")]
async fn other_kinds_are_told_by_field_and_churn_is_left_out() {
    let sandbox = Sandbox::new().await;
    step(&sandbox, "create secret generic login --from-literal=password=hunter1").await;
    next_second().await;
    sandbox.feed("create -f -", &idle("Deployment").to_string());
    sandbox.run("wait --for=jsonpath={.status.observedGeneration}=1 deployment/web --timeout=60s");
    step(&sandbox, r#"patch secret login -p {"stringData":{"password":"hunter2"}}"#).await;
    sandbox.feed("create -f -", &object("coordination.k8s.io/v1", "Lease", "leader", json!({})).to_string());
    step(&sandbox, "label deployment/web team=a").await;
    step(&sandbox, "scale deployment/web --replicas=1").await;
    sandbox.run("wait --for=jsonpath={.status.replicas}=1 deployment/web --timeout=60s");
    step(&sandbox, "scale deployment/web --replicas=3").await;
    step(&sandbox, r#"patch deployment/web --subresource=status -p {"status":{"collisionCount":0}}"#).await;
    let expected = [
        "login | Created |  | kubectl-create",
        "web | Revision(1) | created with local.test/box:1 | kubectl-create",
        "login | Edited | fields last set by this tool: data.password | kubectl-patch",
        "web | Edited | fields last set by this tool: metadata.labels.team | kubectl-label",
        "web | Scaled | replicas 0 → 1 | ?",
        "web | Scaled | replicas 1 → 3 | ?",
    ];
    let found = told(&sandbox, &Principal::Console, &expected).await;

    let since = Timestamp::from_second(found.items[2].at).unwrap().to_string();
    for (narrower, count) in [
        (ChangesQuery { since, ..query(&sandbox) }, 3),
        (ChangesQuery { search: "SECRET log".to_owned(), ..query(&sandbox) }, 2),
    ] {
        let narrowed = changes::follow(&sandbox.console, &Principal::Console, narrower).unwrap();
        assert_eq!(until(narrowed, |found| !found.unchecked.is_syncing).await.items.len(), count);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_long_feed_is_cut_at_its_oldest_and_a_new_change_arrives() {
    let sandbox = Sandbox::new().await;
    let maps: Vec<_> = (0..PAGE_SIZE + 5)
        .map(|index| object("v1", "ConfigMap", &format!("map-{index}"), json!({"data": {"a": "1"}})))
        .collect();
    sandbox.feed("create -f -", &json!({"apiVersion": "v1", "kind": "List", "items": maps}).to_string());
    let mut feed = follow(&sandbox, &Principal::Console).boxed();
    let first = until(&mut feed, |found| !found.unchecked.is_syncing).await;
    assert_eq!((first.items.len(), first.has_more), (PAGE_SIZE, true));
    step(&sandbox, "annotate configmap map-0 owner=a").await;
    until(&mut feed, |found| crate::line(&found.items[0]).contains("metadata.annotations.owner | kubectl-annotate"))
        .await;
    let longer =
        changes::follow(&sandbox.console, &Principal::Console, ChangesQuery { limit: 100, ..query(&sandbox) }).unwrap();
    let all = until(longer, |found| !found.unchecked.is_syncing).await;
    assert_eq!((all.items.len(), all.has_more), (PAGE_SIZE + 6, false));
}

#[tokio::test(flavor = "multi_thread")]
async fn people_are_named_to_administrators_and_nobody_sees_what_they_may_not_list() {
    let sandbox = Sandbox::new().await;
    let stranger =
        follow(&sandbox, &user(&sandbox, true)).filter_map(async |found| found.err()).boxed_local().next().await;
    assert_eq!(stranger.unwrap().kind, ErrorKind::Forbidden);
    let web = sandbox.object(DEPLOYMENTS, "web");
    assert_eq!(
        changes::of_object(&sandbox.console, &user(&sandbox, false), &web).await.unwrap_err().kind,
        ErrorKind::Forbidden
    );

    let sandbox = Sandbox::new().await;
    let (editor, web) = (sandbox.signed_in_user("edit"), sandbox.object(DEPLOYMENTS, "web"));
    sandbox.feed("create -f -", &idle("Deployment").to_string());
    sandbox.run("create configmap old");
    sandbox.run("wait --for=jsonpath={.status.observedGeneration}=1 deployment/web --timeout=60s");
    next_second().await;
    let image =
        json!({"spec": {"template": {"spec": {"containers": [{"name": "main", "image": "local.test/box:2"}]}}}});
    editor.send(Call::patch(&web, PatchType::Strategic, &image)).await.unwrap();
    sandbox.run("wait --for=jsonpath={.status.observedGeneration}=2 deployment/web --timeout=60s");
    next_second().await;
    editor.send(Call::new(Verb::Delete, &sandbox.object(CONFIG_MAPS, "old"))).await.unwrap();
    let (first, person) =
        ("web | Revision(1) | created with local.test/box:1 | kubectl-create", format!("person {}", sandbox.namespace));
    // The role may not list its own binding.
    let named = [first, &format!("web | Revision(2) | image 1 → 2 | {person}"), &format!("old | Delete |  | {person}")];
    told(&sandbox, &user(&sandbox, true), &named).await;
    let found = told(&sandbox, &user(&sandbox, false), &[first, "web | Revision(2) | image 1 → 2 | kubridge"]).await;
    assert!(found.unchecked.gaps.iter().any(|gap| gap.en.contains("rolebindings")), "{:?}", found.unchecked);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_problem_comes_with_the_changes_just_before_it() {
    let sandbox = Sandbox::new().await;
    sandbox.run("create configmap settings --from-literal=mode=calm");
    sandbox.run("create configmap unrelated");
    let reading = json!({"envFrom": [{"configMapRef": {"name": "settings"}}]});
    next_second().await;
    sandbox.feed(
        "create -f -",
        &merged(workload("Deployment", reading, json!({})), json!({"spec": {"replicas": 0}})).to_string(),
    );
    step(&sandbox, r#"patch configmap settings -p {"data":{"mode":"fast"}}"#).await;
    revise(
        &sandbox,
        "deployment/web",
        &[r#"patch IT -p {"spec":{"replicas":1,"template":{"spec":{"serviceAccountName":"gone"}}}}"#],
    )
    .await;
    let ChangesQuery { clusters, namespaces, .. } = query(&sandbox);
    let query = ProblemsQuery { clusters, namespaces, size: model::PAGE_SIZE, ..Default::default() };
    let all = problems::follow(query, &|_| Ok(sandbox.admin.clone())).unwrap();
    let is_named =
        |found: &model::Problems| found.problems.items.iter().any(|one| one.code == model::Code::AccountMissing);
    let problem = until(all, is_named).await.problems.items.remove(0);
    step(&sandbox, "label configmap settings later=yes").await;

    let earlier = changes::before(&sandbox.console, &Principal::Console, &problem).await.unwrap();
    let began = problem.since.unwrap().parse::<Timestamp>().unwrap().as_second();
    assert!(earlier.iter().all(|one| one.change.at + one.seconds_before == began));
    let expected = [
        "web | Revision(1) | created with local.test/box:1 | kubectl-create",
        "settings | Edited | fields last set by this tool: data.mode | kubectl-patch",
        "web | Revision(2) | serviceAccountName set to gone | kubectl-patch",
    ];
    assert_eq!(lines(&earlier.into_iter().map(|one| one.change).collect::<Vec<_>>()), expected);
}
