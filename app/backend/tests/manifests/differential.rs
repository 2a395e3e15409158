//! An import beside `kubectl apply`, in twin namespaces, for each way in which the objects came to be.

use kubridge_backend::review;
use kubridge_model::features::manifests::Effect;
use kubridge_model::kube::json::Fields;
use kubridge_model::kube::last_applied::LAST_APPLIED;
use kubridge_model::review::{Change, editable};
use serde_json::{Value, json};

use crate::import::import;
use crate::random_manifests::Author;
use crate::sandbox::Sandbox;

const SEEDS: u64 = 6;

/// The objects as one side should equal the other.
fn state(sandbox: &Sandbox, group: &str) -> Vec<Value> {
    let all = sandbox.get(&format!("deployments,services,poddisruptionbudgets,configmaps,secrets,widgets.{group}"));
    let drawn = all.items("items").iter().filter(|object| object.string("metadata.name").starts_with("seed-"));
    drawn.map(|object| editable(object).to_string().replace(&sandbox.namespace, "here").parse().unwrap()).collect()
}

fn differences(path: &str, ours: &Value, theirs: &Value) -> String {
    match (ours, theirs) {
        _ if ours == theirs => String::new(),
        (Value::Object(one), Value::Object(other)) if one.keys().eq(other.keys()) => {
            one.iter().map(|(key, value)| differences(&format!("{path}/{key}"), value, &other[key])).collect()
        }
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => {
            (0..one.len()).map(|index| differences(&format!("{path}/{index}"), &one[index], &other[index])).collect()
        }
        _ => format!("{path}\n  {ours}\n  {theirs}\n"),
    }
}

/// Adds to what the file gave, and changes some of it.
async fn edit_in_console(sandbox: &Sandbox) {
    for seed in 0..SEEDS {
        for resource in ["deployments.apps", "configmaps"] {
            let object = sandbox.object(resource, &format!("seed-{seed}"));
            let original = review::open_for_edit(&sandbox.admin, &object).await.unwrap().object;
            let mut draft = original.clone();
            draft["metadata"]["labels"]["edited"] = json!("yes");
            if let Some(Value::Array(containers)) = draft.pointer_mut("/spec/template/spec/containers") {
                containers[0]["image"] = json!("edited");
                containers.insert(seed as usize % 2, json!({"name": "sidecar", "image": "edited"}));
            } else {
                (draft["data"]["a"], draft["data"]["edited"]) = (json!("edited"), json!("yes"));
            }
            review::commit(&sandbox.admin, Change { object, original: Some(original), draft, pinned: Vec::new() })
                .await
                .unwrap();
        }
    }
}

/// `ours` and `theirs` are the commands that first write the objects on each side.
async fn compare(seed: u64, ours: &str, theirs: &str, edited: bool) {
    let (mut sandbox, twin) = (Sandbox::new().await, Sandbox::new().await);
    let group = format!("{}.test", sandbox.namespace.replace("yaml", "group"));
    sandbox.leftovers.push(format!("crd/widgets.{group}"));
    let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": format!("widgets.{group}")},
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"plural": "widgets", "kind": "Widget"},
            "versions": [{"name": "v1", "served": true, "storage": true, "schema": schema}],
        },
    });
    // Importing an object too waits until the kind is served.
    import(&sandbox, &format!("{definition}\n---\n{{apiVersion: {group}/v1, kind: Widget, metadata: {{name: w}}}}"))
        .await;

    let mut author = Author { random: fastrand::Rng::with_seed(seed), nulls: false };
    let mut file = |nulls| {
        author.nulls = nulls;
        let objects = (0..SEEDS).flat_map(|seed| author.objects(&format!("seed-{seed}"), &group));
        objects.map(|object| format!("---\n{object}\n")).collect::<String>()
    };
    let expect_twins = |stage: &str| {
        let (ours, theirs) = (state(&sandbox, &group), state(&twin, &group));
        assert_eq!((ours.len(), theirs.len()), (6 * SEEDS as usize, 6 * SEEDS as usize));
        let named = |object: &Value| format!("{} {}: ", object.string("kind"), object.string("metadata.name"));
        let report: String =
            ours.iter().zip(&theirs).map(|(ours, theirs)| differences(&named(ours), ours, theirs)).collect();
        assert!(report.is_empty(), "after {stage}, ours and kubectl's differ:\n{report}");
        ours
    };

    let first = file(ours == "import");
    match ours {
        "import" => drop(import(&sandbox, &first).await),
        command => drop(sandbox.feed(&format!("{command} -f -"), &first)),
    }
    twin.feed(&format!("{theirs} -f -"), &first);
    if edited {
        edit_in_console(&sandbox).await;
        edit_in_console(&twin).await;
    }

    // What cannot be merged, such as `valueFrom` beside a `value` that no file gave, both sides refuse.
    let second = file(true);
    let effects = import(&sandbox, &second).await;
    twin.feed_allowing_refusals("apply -f -", &second);
    let saved = expect_twins("the import");
    let changed = effects.iter().filter(|effect| **effect == Effect::Change).count();
    assert!(changed >= 4 * SEEDS as usize, "{effects:?}");
    assert!(saved.iter().filter(|one| one.at("metadata.annotations")[LAST_APPLIED].is_string()).count() >= changed);

    let third = file(true);
    sandbox.feed_allowing_refusals("apply -f -", &third);
    twin.feed_allowing_refusals("apply -f -", &third);
    assert_ne!(expect_twins("a later kubectl apply"), saved);
}

#[tokio::test]
async fn over_kubectl_apply() {
    compare(1, "apply", "apply", false).await;
}

#[tokio::test]
async fn over_kubectl_apply_server_side() {
    compare(2, "apply --server-side", "apply", false).await;
}

#[tokio::test]
async fn over_kubectl_create() {
    compare(3, "create", "create", true).await;
}

#[tokio::test]
async fn over_an_import() {
    compare(4, "import", "apply", false).await;
}

#[tokio::test]
async fn over_an_import_that_was_applied_server_side() {
    compare(5, "apply --server-side --field-manager=kubridge", "apply", false).await;
}

#[tokio::test]
async fn over_an_edit_in_the_console() {
    compare(6, "import", "apply", true).await;
}
