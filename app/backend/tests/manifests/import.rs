use std::time::{Duration, Instant};

use kubridge_backend::Connection;
use kubridge_backend::features::manifests;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::features::manifests::{Effect, ImportRequest, Step};
use kubridge_model::kube::json::Fields;
use serde_json::json;

use crate::sandbox::{DAEMON_SET, Sandbox};

async fn plan_as(user: &Connection, sandbox: &Sandbox, text: &str) -> Vec<Step> {
    let request = ImportRequest {
        cluster: "test".into(),
        namespace: sandbox.namespace.clone(),
        text: text.into(),
        reveal: false,
    };
    manifests::plan(user, request).await.unwrap().steps
}

pub async fn plan(sandbox: &Sandbox, text: &str) -> Vec<Step> {
    plan_as(&sandbox.admin, sandbox, text).await
}

/// Plans and writes, and gives the plan's effects.
pub async fn import(sandbox: &Sandbox, text: &str) -> Vec<Effect> {
    let steps = plan(sandbox, text).await;
    for step in steps.iter().filter(|step| step.effect.writes()) {
        manifests::import(&sandbox.admin, step.write.clone(), || async { Ok(()) }).await.unwrap();
    }
    steps.iter().map(|step| step.effect).collect()
}

/// The API server lists a version a moment after it has taken its definition.
fn wait_until_kubectl_finds(sandbox: &Sandbox, api_version: &str) {
    let start = Instant::now();
    while !sandbox.run("api-versions").lines().any(|line| line == api_version) {
        assert!(start.elapsed() < Duration::from_secs(60), "{api_version} is not served");
    }
}

pub fn config_map(data: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata: {{{data}}}\n")
}

#[tokio::test]
async fn documents_may_need_an_earlier_namespace_definition_or_service_account() {
    let mut sandbox = Sandbox::new().await;
    let name = format!("{}-new", sandbox.namespace);
    sandbox.leftovers.extend([format!("namespace/{name}"), format!("crd/widgets.{name}.test")]);
    let text = format!(
        "{{apiVersion: v1, kind: Namespace, metadata: {{name: {name}}}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: widgets.{name}.test}}
spec:
  group: {name}.test
  scope: Namespaced
  names: {{plural: widgets, kind: Widget}}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {{openAPIV3Schema: {{type: object, x-kubernetes-preserve-unknown-fields: true}}}}
---
{{apiVersion: {name}.test/v1, kind: Widget, metadata: {{name: w, namespace: {name}}}, size: 9007199254740993}}
---
{{apiVersion: v1, kind: Pod, metadata: {{name: p, namespace: {name}}}, spec: {{containers: [{{name: c, image: i}}]}}}}
---
{{apiVersion: v1, kind: ServiceAccount, metadata: {{name: robot}}}}
---
{{apiVersion: v1, kind: Pod, metadata: {{name: q}}, spec: {{serviceAccountName: robot, containers: [{{name: c, image: i}}]}}}}
"
    );
    use Effect::{Create, CreateLater};
    assert_eq!(import(&sandbox, &text).await, [Create, Create, CreateLater, CreateLater, Create, CreateLater]);
    assert_eq!(sandbox.get(&format!("widgets.{name}.test w -n {name}"))["size"], 9_007_199_254_740_993_i64);
    assert_eq!(sandbox.get("pod q").string("spec.serviceAccountName"), "robot");
}

#[tokio::test]
async fn each_document_gets_its_own_verdict_at_its_own_line() {
    let sandbox = Sandbox::new().await;
    let documents = [
        config_map("a: '1'"),
        config_map("a: '1'"),
        config_map("a: '2'"),
        config_map("").replace("name: a", "name: b").replace("\ndata", "\ndatta"),
        config_map("").replace("name: a", "name: c, namespace: nowhere"),
        config_map("").replace("v1", "apps/v1"),
        config_map("").replace("name: a", "name: 7"),
    ];
    let steps = plan(&sandbox, &documents.join("---\n")).await;
    assert_eq!((steps[0].effect, steps[1].effect), (Effect::Create, Effect::Unchanged));
    let expected =
        [(13, "line 1"), (19, "unknown field"), (21, "nowhere"), (26, "serves ConfigMap in v1"), (33, "quotes")];
    for (step, (line, words)) in steps[2..].iter().zip(expected) {
        let finding = &step.findings[0];
        assert_eq!((step.effect, finding.place.unwrap().line), (Effect::Refused, line), "{finding:?}");
        assert!(finding.message.en.contains(words), "{finding:?}");
    }
}

#[tokio::test]
async fn the_output_of_kubectl_get_changes_no_value_and_later_brings_the_objects_back() {
    let sandbox = Sandbox::new().await;
    sandbox.feed("create -f -", DAEMON_SET);
    sandbox.run("create job once --image=local.test/box:1");
    let exported = sandbox.run("get daemonset/agent job/once -o yaml --show-managed-fields");
    let before = sandbox.get("daemonset agent");
    assert_eq!(import(&sandbox, &exported).await, [Effect::Record; 2]);
    assert_eq!(import(&sandbox, &exported).await, [Effect::Unchanged; 2]);

    sandbox.run("delete daemonset/agent job/once");
    assert_eq!(import(&sandbox, &exported).await, [Effect::Create; 2]);
    assert_eq!(sandbox.get("daemonset agent")["spec"], before["spec"]);
}

#[tokio::test]
async fn importing_an_edited_file_changes_and_drops_its_own_fields_without_a_question() {
    let sandbox = Sandbox::new().await;
    import(&sandbox, &config_map("a: '1', b: '1'")).await;
    sandbox.run("label configmap a other=kept");
    let step = plan(&sandbox, &config_map("a: '2'")).await.remove(0);
    assert_eq!((step.effect, &step.write.takeovers[..]), (Effect::Change, &[][..]));
    manifests::import(&sandbox.admin, step.write, || async { Ok(()) }).await.unwrap();
    let saved = sandbox.get("configmap a");
    assert_eq!((&saved["data"], saved.string("metadata.labels.other")), (&json!({"a": "2"}), "kept"));

    let refused = plan(&sandbox, &config_map("a: 3")).await.remove(0);
    assert_eq!((refused.effect, &*refused.findings[0].field), (Effect::Refused, "data.a"));
}

#[tokio::test]
async fn only_the_fields_that_the_plan_showed_are_taken_from_other_managers() {
    let sandbox = Sandbox::new().await;
    sandbox.feed("apply --server-side --field-manager=helm -f -", &config_map("a: theirs"));
    let text = config_map("a: mine, b: mine");
    let write = plan(&sandbox, &text).await.remove(0).write;
    assert_eq!(
        write.takeovers.iter().map(|found| (&*found.field, &*found.manager)).collect::<Vec<_>>(),
        [("data.a", "helm")]
    );

    sandbox.run(r#"patch configmap a --patch={"data":{"b":"late"}}"#);
    assert_eq!(
        manifests::import(&sandbox.admin, write, || async { Ok(()) }).await.unwrap_err().kind,
        ErrorKind::Conflict
    );
    assert_eq!(sandbox.get("configmap a")["data"], json!({"a": "theirs", "b": "late"}));

    import(&sandbox, &text).await;
    assert_eq!(sandbox.get("configmap a")["data"], json!({"a": "mine", "b": "mine"}));
}

#[tokio::test]
async fn an_object_that_came_or_was_replaced_after_the_plan_is_left_alone() {
    let sandbox = Sandbox::new().await;
    for kind in [ErrorKind::AlreadyExists, ErrorKind::Conflict] {
        let write = plan(&sandbox, &config_map("mine: a")).await.remove(0).write;
        sandbox.feed("replace --force -f -", &config_map("theirs: b"));
        assert_eq!(manifests::import(&sandbox.admin, write, || async { Ok(()) }).await.unwrap_err().kind, kind);
        assert_eq!(sandbox.get("configmap a")["data"], json!({"theirs": "b"}));
    }
}

#[tokio::test]
async fn creating_needs_no_other_right_no_name_and_no_distinct_variables() {
    let sandbox = Sandbox::new().await;
    let creator = sandbox.user("create");
    for text in [config_map("a: b"), config_map("a: b").replace("name: a", "generateName: a-")] {
        let written =
            manifests::import(&creator, plan_as(&creator, &sandbox, &text).await.remove(0).write, || async { Ok(()) })
                .await
                .unwrap();
        assert_eq!(sandbox.get(&format!("configmap {}", written.object.name))["data"], json!({"a": "b"}));
    }
    import(&sandbox, &format!("{DAEMON_SET}        env: [{{name: A}}, {{name: A}}]\n")).await;
    assert_eq!(sandbox.get("daemonset agent").items("spec.template.spec.containers")[0].items("env").len(), 2);
}

#[tokio::test]
async fn a_change_after_the_plan_is_not_overwritten_but_a_new_status_is_no_change() {
    let sandbox = Sandbox::new().await;
    let service = |port: u16| {
        format!(
            "{{apiVersion: v1, kind: Service, metadata: {{name: s}}, spec: {{type: LoadBalancer, ports: [{{port: 80, targetPort: {port}}}]}}}}"
        )
    };
    let port = || sandbox.get("service s")["spec"]["ports"][0]["targetPort"].clone();
    import(&sandbox, &service(1)).await;
    let stale = plan(&sandbox, &service(2)).await.remove(0).write;
    import(&sandbox, &service(3)).await;
    assert_eq!(
        manifests::import(&sandbox.admin, stale, || async { Ok(()) }).await.unwrap_err().kind,
        ErrorKind::Conflict
    );
    assert_eq!(port(), 3);

    let write = plan(&sandbox, &service(2)).await.remove(0).write;
    sandbox
        .run(r#"patch service s --subresource=status -p {"status":{"loadBalancer":{"ingress":[{"hostname":"h"}]}}}"#);
    manifests::import(&sandbox.admin, write, || async { Ok(()) }).await.unwrap();
    assert_eq!(port(), 2);
}

#[tokio::test]
async fn a_kind_can_be_imported_as_soon_as_kubectl_finds_it() {
    let mut sandbox = Sandbox::new().await;
    let group = format!("{}.test", sandbox.namespace);
    sandbox.leftovers.push(format!("crd/widgets.{group}"));
    let widget = format!("{{apiVersion: {group}/v1, kind: Widget, metadata: {{name: w}}}}");
    assert_eq!(import(&sandbox, &widget).await, [Effect::Refused]);

    let version =
        json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": {"type": "object"}}});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widgets.{group}")},
        "spec": {"group": group, "scope": "Namespaced", "names": {"plural": "widgets", "kind": "Widget"}, "versions": [version]},
    });
    sandbox.feed("create -f -", &definition.to_string());
    wait_until_kubectl_finds(&sandbox, &format!("{group}/v1"));
    assert_eq!(import(&sandbox, &widget).await, [Effect::Create]);
}

#[tokio::test]
async fn a_definition_and_its_objects_are_upgraded_by_one_text() {
    let mut sandbox = Sandbox::new().await;
    let group = format!("{}.test", sandbox.namespace);
    sandbox.leftovers.push(format!("crd/widgets.{group}"));
    let text = |versions: &[&str], fields: &str, values: &str| {
        let schema = format!("{{openAPIV3Schema: {{type: object, properties: {{{fields}}}}}}}");
        let version = |name| format!("{{name: {name}, served: true, storage: {}, schema: {schema}}}", name == "v1");
        let (all, last) =
            (versions.iter().copied().map(version).collect::<Vec<_>>().join(", "), versions.last().unwrap());
        format!(
            "apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {{name: widgets.{group}}}
spec: {{group: {group}, scope: Namespaced, names: {{plural: widgets, kind: Widget}}, versions: [{all}]}}
---
{{apiVersion: {group}/{last}, kind: Widget, metadata: {{name: w}}, {values}}}
"
        )
    };
    import(&sandbox, &text(&["v1"], "a: {type: integer}", "a: 1")).await;
    let fields = "a: {type: integer}, b: {type: integer}, c: {type: integer, default: 7}";
    for (versions, b) in [(&["v1"][..], 2), (&["v1", "v2"], 3)] {
        let effects = import(&sandbox, &text(versions, fields, &format!("a: 1, b: {b}"))).await;
        assert_eq!(effects, [Effect::Change, Effect::ChangeLater]);
        assert_eq!(sandbox.get(&format!("widgets.{group} w"))["b"], b);
    }

    wait_until_kubectl_finds(&sandbox, &format!("{group}/v2"));
    let last = |values| text(&["v1", "v2"], &format!("{fields}, status: {{type: string}}"), values);
    assert_eq!(plan(&sandbox, &last("a: 1, status: old")).await[1].removed, ["b"]);
    import(&sandbox, &last("a: 1, status: old")).await;
    assert_eq!(import(&sandbox, &last("a: 1, status: new")).await, [Effect::Unchanged, Effect::Change]);
    let saved = sandbox.get(&format!("widgets.{group} w"));
    assert_eq!((saved.get("b"), saved.string("status")), (None, "new"));
}
