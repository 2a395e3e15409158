//! Importing a file over objects that exist.

use kubridge_backend::features::manifests;
use kubridge_backend::review;
use kubridge_model::features::manifests::{Effect, Step};
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::last_applied::{LAST_APPLIED, record};
use kubridge_model::review::{Change, Notice};
use serde_json::{Value, json};

use crate::import::{config_map, import, plan};
use crate::sandbox::Sandbox;

const START: &str = include_str!("manifests/reapply-start.yaml");
const REMOVED: &str = include_str!("manifests/reapply-removed.yaml");
const RETYPED: &str = include_str!("manifests/reapply-retyped.yaml");

/// The controller leaves a paused Deployment as it is, so nothing changes between a plan and its write.
fn paused(text: &str) -> String {
    text.replace("  replicas: 0\n", "  replicas: 0\n  paused: true\n")
}

async fn started() -> Sandbox {
    let sandbox = Sandbox::new().await;
    sandbox.feed("apply -f -", &paused(START));
    sandbox
}

fn pod(sandbox: &Sandbox) -> Value {
    sandbox.get("deployment web").at("spec.template.spec").clone()
}

pub fn takeovers(step: &Step) -> Vec<String> {
    step.write.takeovers.iter().map(|one| format!("{} from {}", one.field, one.manager)).collect()
}

#[tokio::test]
async fn what_the_file_dropped_is_listed_and_removed() {
    let sandbox = started().await;
    let steps = plan(&sandbox, &paused(REMOVED)).await;
    let containers = ["[name=main].env[name=DEBUG]", "[name=main].securityContext.privileged", "[name=debug]"]
        .map(|field| format!("spec.template.spec.containers{field}"));
    let removed: Vec<_> = steps.iter().map(|step| step.removed.join(" ")).collect();
    assert_eq!(removed, ["data.debug", "data.oldtoken", "", "", &containers.join(" ")]);
    assert!(!steps[0].sides.as_ref().unwrap().after.contains(LAST_APPLIED));

    use Effect::{Change, Unchanged};
    assert_eq!(import(&sandbox, &paused(REMOVED)).await, [Change, Change, Unchanged, Unchanged, Change]);
    assert_eq!(sandbox.get("configmap conf")["data"], json!({"mode": "a"}));
    assert_eq!(sandbox.get("secret creds")["data"], json!({"user": "Ym9i"}));
    let pod = pod(&sandbox);
    let [main] = pod.items("containers") else { panic!("{pod}") };
    assert_eq!((&main["env"], &main["securityContext"]), (&json!([{"name": "B", "value": "b"}]), &Value::Null));
}

#[tokio::test]
async fn retyped_fields_and_a_new_image_are_applied_without_a_conflict() {
    let sandbox = started().await;
    let text = paused(RETYPED).replace("box:1", "box:2");
    assert!(plan(&sandbox, &text).await.iter().all(|step| takeovers(step).is_empty() && step.findings.is_empty()));
    import(&sandbox, &text).await;
    assert_eq!(sandbox.run("get service web -o jsonpath={.spec.ports[*].port}"), "8081");
    let pod = pod(&sandbox);
    let main = &pod["containers"][0];
    assert_eq!(pod["volumes"], json!([{"name": "v", "configMap": {"name": "conf", "defaultMode": 420}}]));
    assert_eq!((main.string("image"), main.integer("readinessProbe.tcpSocket.port")), ("local.test/box:2", 80));
    assert_eq!(main["env"][0].string("valueFrom.fieldRef.fieldPath"), "metadata.name");
}

#[tokio::test]
async fn a_new_strategy_displaces_the_defaults_of_the_old() {
    let sandbox = Sandbox::new().await;
    import(&sandbox, &paused(START)).await;
    import(&sandbox, &paused(START).replace("  paused", "  strategy: {type: Recreate}\n  paused")).await;
    assert_eq!(*sandbox.get("deployment web").at("spec.strategy"), json!({"type": "Recreate"}));
}

#[tokio::test]
async fn a_key_edited_in_the_console_or_set_to_null_follows_the_file() {
    let sandbox = Sandbox::new().await;
    import(&sandbox, &config_map("a: '1', b: '1', c: '1', d: null")).await;
    let object = sandbox.object("configmaps", "a");
    let original = review::open_for_edit(&sandbox.admin, &object).await.unwrap().object;
    assert_eq!(original["data"], json!({"a": "1", "b": "1", "c": "1"}));
    let mut draft = original.clone();
    draft["data"] = json!({"a": "edited", "b": "edited", "c": null, "e": "added", "f": "added"});
    review::commit(&sandbox.admin, Change { object, original: Some(original), draft, pinned: Vec::new() })
        .await
        .unwrap();
    assert!(sandbox.get("configmap a")["data"].get("c").is_none(), "null removes in an edit too");

    let text = config_map("a: '2', e: null");
    assert_eq!(takeovers(&plan(&sandbox, &text).await[0]), [""; 0]);
    import(&sandbox, &text).await;
    assert_eq!(sandbox.get("configmap a")["data"], json!({"a": "2", "f": "added"}));
}

#[tokio::test]
async fn kubectl_apply_in_either_mode_changes_and_removes_what_an_import_gave() {
    for apply in ["apply -f -", "apply --server-side -f -"] {
        let sandbox = Sandbox::new().await;
        sandbox.feed("apply --server-side --field-manager=kubridge -f -", &config_map("a: '1', b: '1'"));
        import(&sandbox, &config_map("a: '1', b: '1', c: '1', d: '1'")).await;
        sandbox.feed(apply, &config_map("a: '2', c: '2'"));
        assert_eq!(sandbox.get("configmap a")["data"], json!({"a": "2", "c": "2"}), "{apply}");
    }
}

#[tokio::test]
async fn a_file_with_the_same_values_is_recorded_so_that_the_next_can_remove() {
    let sandbox = Sandbox::new().await;
    let text = config_map("a: '<1>', b: '1'");
    sandbox.feed("create -f -", &config_map("a: '<1>', b: '1', c: '1'"));
    let step = plan(&sandbox, &text).await.remove(0);
    assert!(matches!(&step.notices[..], [Notice::Info(text)] if text.en.contains("whatever this file lacks stays")));
    assert_eq!(import(&sandbox, &text).await, [Effect::Record]);
    assert_eq!(import(&sandbox, &text).await, [Effect::Unchanged]);
    assert_eq!(sandbox.feed("apply -f -", &text), "configmap/a unchanged\n");
    import(&sandbox, &config_map("a: '1'")).await;
    assert_eq!(sandbox.get("configmap a")["data"], json!({"a": "1", "c": "1"}));
}

#[tokio::test]
async fn an_object_too_large_for_a_record_is_left_as_applied_server_side() {
    let large = |more: &str| config_map(&format!("large: {}, {more}", "x".repeat(300 << 10)));
    for first in [config_map("a: '1', b: '1', c: '1'"), large("a: '1', b: '1', c: '1'")] {
        let sandbox = Sandbox::new().await;
        let small_keys = || {
            let mut saved = sandbox.get("configmap a");
            assert_eq!(record(&saved), None);
            saved["data"].as_object_mut().unwrap().remove("large").unwrap();
            saved["data"].take()
        };
        import(&sandbox, &first).await;
        import(&sandbox, &large("a: '2', b: '1', d: '1'")).await;
        assert_eq!(small_keys(), json!({"a": "2", "b": "1", "d": "1"}));
        assert_eq!(import(&sandbox, &large("a: '2', b: '1', d: '1'")).await, [Effect::Unchanged]);
        sandbox.feed("apply --server-side -f -", &large("a: '3', d: '2'"));
        assert_eq!(small_keys(), json!({"a": "3", "d": "2"}));
        import(&sandbox, &large("a: '4'")).await;
        assert_eq!(small_keys(), json!({"a": "4"}));
    }
}

#[tokio::test]
async fn ports_that_differ_only_in_protocol_stay_apart() {
    let sandbox = Sandbox::new().await;
    let (tcp, udp) = ("{name: tcp, port: 53, targetPort: 1}", "{name: udp, port: 53, protocol: UDP}");
    for ports in [&[tcp][..], &[udp, tcp], &[tcp]] {
        let list = ports.join(", ");
        let spec = format!("{{clusterIP: None, ports: [{list}]}}");
        import(&sandbox, &format!("{{apiVersion: v1, kind: Service, metadata: {{name: dns}}, spec: {spec}}}")).await;
        let saved = sandbox.run("get service dns -o jsonpath={range.spec.ports[*]}{.protocol}:{.targetPort},{end}");
        assert_eq!(saved, if ports.len() == 1 { "TCP:1," } else { "UDP:53,TCP:1," });
    }
}

#[tokio::test]
async fn changing_or_removing_a_field_of_helm_needs_consent() {
    let sandbox = Sandbox::new().await;
    sandbox.feed("create --field-manager=helm -f -", &paused(START));
    import(&sandbox, &paused(START)).await;
    let mut step = plan(&sandbox, &paused(REMOVED).replace("box:1", "box:2")).await.remove(4);
    let expected = ["debug]", "main].env[name=DEBUG]", "main].image", "main].securityContext.privileged"];
    assert_eq!(takeovers(&step), expected.map(|end| format!("spec.template.spec.containers[name={end} from helm")));
    step.write.takeovers.pop();
    assert!(
        manifests::import(&sandbox.admin, step.write, || async { Ok(()) })
            .await
            .unwrap_err()
            .message
            .en
            .contains("Other managers own")
    );
    assert_eq!(pod(&sandbox).items("containers").len(), 2);
}

#[tokio::test]
async fn the_record_of_an_applied_export_takes_away_nothing_that_the_server_set() {
    let sandbox = Sandbox::new().await;
    // Nothing writes a Job's status while another controller is said to manage it, nor a ConfigMap's.
    let job = |labels: &str| {
        let pod = "{spec: {restartPolicy: Never, containers: [{name: c, image: i}]}}";
        let spec = format!("{{managedBy: example.test/none, template: {pod}}}");
        format!("{{apiVersion: batch/v1, kind: Job, metadata: {{name: a, labels: {{{labels}}}}}, spec: {spec}}}")
    };
    sandbox.feed("create -f -", &format!("{}---\n{}", config_map("a: '1', b: '1'"), job("a: old")));
    sandbox.feed("apply -f -", &sandbox.run("get configmap/a job/a -o yaml"));
    assert!(record(&sandbox.get("job a")).unwrap().contains("resourceVersion"));
    let selector = sandbox.get("job a")["spec"]["selector"].clone();

    let exported = sandbox.run("get job a -o yaml").replace("a: old", "a: new");
    assert_eq!(import(&sandbox, &format!("{}---\n{exported}", config_map("a: '2'"))).await, [Effect::Change; 2]);
    assert_eq!(sandbox.get("configmap a")["data"], json!({"a": "2"}));
    let saved = sandbox.get("job a");
    assert_eq!((saved.string("metadata.labels.a"), saved.at("spec.selector")), ("new", &selector));
}
