//! Forms, completion and skeletons, on the schemas of a real API server.

use fastrand::Rng;
use kubridge_backend::review;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::base::text::Language;
use kubridge_model::form::completion::Cursor;
use kubridge_model::form::{Draft, Node, Widget, skeleton};
use kubridge_model::kinds::forms::{edit_draft, new_draft};
use kubridge_model::kube::schema::Schema;
use kubridge_model::review::Change;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;
use crate::sessions::{edits_change_only_what_they_touch, nodes, passing_through_changes_nothing, planted_object};
use crate::until::until;

async fn described(sandbox: &Sandbox, resource: &str) -> (ApiResource, Schema) {
    // A definition's schema is published a moment after it is served.
    let ask = |()| async {
        let found = async {
            let served = sandbox.admin.served(resource).await?;
            let found = sandbox.admin.schema(&served.api_version(), &served.kind, "").await?;
            Ok(found.and_then(|found| Some((served, found.schema?))))
        };
        Some((found.await, ()))
    };
    until(futures::stream::unfold((), ask), Option::is_some).await.unwrap()
}

async fn gadgets() -> (Sandbox, ApiResource, Schema) {
    let mut sandbox = Sandbox::new().await;
    let group = format!("{}.test", sandbox.namespace);
    sandbox.feed("create -f -", &include_str!("awkward.yaml").replace("awkward.test", &group));
    sandbox.leftovers.push(format!("crd/gadgets.{group}"));
    sandbox.run(&format!("wait --for=condition=Established crd/gadgets.{group}"));
    let (served, schema) = described(&sandbox, &format!("gadgets.{group}")).await;
    (sandbox, served, schema)
}

fn is_lossless(served: &ApiResource, schema: &Schema, seeds: u64) {
    for seed in 0..seeds {
        let (rng, case) = (&mut Rng::with_seed(seed), format!("{}, seed {seed}", served.resource));
        let object = planted_object(new_draft(served, "shop", Some(schema.clone())), 300, rng);
        let draft = edit_draft(&served.resource, object, Some(schema.clone()));
        passing_through_changes_nothing(draft.clone(), &case);
        edits_change_only_what_they_touch(draft, 100, rng, &case);
    }
}

#[tokio::test]
async fn the_form_of_every_built_in_kind_is_lossless() {
    let sandbox = Sandbox::new().await;
    let mut all = sandbox.admin.discovery().await.unwrap().all().to_vec();
    // Other tests define and delete custom resources meanwhile.
    all.retain(|served| !kubridge_model::base::resource::is_custom(&served.resource));
    assert!(all.len() > 60, "{}", all.len());
    for served in all {
        let found = sandbox.admin.schema(&served.api_version(), &served.kind, "").await.unwrap();
        is_lossless(&served, &found.expect(&served.resource).schema.unwrap(), 2);
    }
}

#[tokio::test]
async fn the_form_of_an_awkward_custom_resource_is_lossless() {
    let (_sandbox, served, schema) = gadgets().await;
    is_lossless(&served, &schema, 40);
}

/// A CRD's own schema cannot refer to itself, so this one comes as an aggregated API's would.
#[test]
fn a_type_that_requires_itself_ends() {
    let of = json!([{"group": "a.test", "version": "v1", "kind": "Loop"}]);
    let next = json!({"$ref": "#/components/schemas/Link"});
    let link = json!({"type": "object", "required": ["next"], "properties": {"next": next, "all": {"type": "array", "items": next}}});
    let root = json!({"type": "object", "properties": {"spec": next}, "x-kubernetes-group-version-kind": of});
    let document = json!({"components": {"schemas": {"Loop": root, "Link": link}}});
    let schema = Schema::read(&document.to_string(), "a.test/v1", "Loop").unwrap().unwrap();
    let served = ApiResource {
        resource: "loops.a.test".into(),
        version: "v1".into(),
        kind: "Loop".into(),
        ..ApiResource::default()
    };
    is_lossless(&served, &schema, 5);
    assert!(skeleton(new_draft(&served, "", Some(schema))).lines().count() < 30);
}

fn at(draft: &Draft, path: &str) -> Node {
    let is_field = |node: &Node| !matches!(node.field.widget, Widget::Group(_) | Widget::More);
    nodes(draft).into_iter().rfind(|node| is_field(node) && draft.path(node) == path).expect(path)
}

fn add(draft: &mut Draft, owner: &str, name: &str, input: &str) -> Node {
    let added = draft.add_field(&at(draft, owner), name).unwrap();
    draft.enter(&added, input);
    added
}

fn complaints(draft: &Draft) -> Vec<String> {
    draft.faults().into_iter().map(|fault| fault.message.en).collect()
}

#[tokio::test]
async fn each_shape_is_stored_with_its_type() {
    let (sandbox, served, schema) = gadgets().await;
    let draft = &mut new_draft(&served, &sandbox.namespace, Some(schema.clone()));
    assert_eq!(complaints(draft), ["Name is required.", "mode is required.", "size is required."]);
    for (path, input) in [("metadata.name", "one"), ("spec.mode", "Safe"), ("spec.size", "10")] {
        draft.enter(&at(draft, path), input);
    }
    let ratio = add(draft, "spec", "ratio", "0");
    assert_eq!(complaints(draft), ["Use 9 or less.", "Use more than 0."]);
    draft.enter(&at(draft, "spec.size"), "９");
    draft.enter(&ratio, "0.5");
    assert_eq!(add(draft, "spec", "level", "2").default(), "1");
    assert_eq!(add(draft, "spec", "spares", "").default(), "0");
    let typed = [
        ("enabled", "false"),
        ("port", "80"),
        ("bundle", "pem"),
        ("example.com/owner", "me"),
        ("values", "a: [yes, 0644]"),
    ];
    for (name, input) in typed.into_iter().chain(["#0", "switches", "zones", "source", "open"].map(|name| (name, ""))) {
        add(draft, "spec", name, input);
    }
    let inner = [
        ("spec.#0", "~1", r#""""#),
        ("spec.switches", "a.b", "true"),
        ("spec.zones", "eu.west", ""),
        ("spec.source", "empty", ""),
        ("spec.open", "other", "{b: 1}"),
    ];
    for (owner, name, input) in inner {
        add(draft, owner, name, input);
    }
    draft.enter(&at(draft, "spec.zones.eu.west.replicas"), "3");
    assert_eq!(at(draft, "spec.source").help().en, "Set exactly one of: git, empty.");
    let [weights, rules, grid] = ["weights", "rules", "grid"].map(|name| add(draft, "spec", name, ""));
    let row = draft.add(&weights, 0).unwrap();
    draft.children(&row).iter().zip(["a.b", "5"]).for_each(|(half, input)| _ = draft.enter(half, input));
    let line = draft.add(&grid, 0).unwrap();
    let cell = draft.add(&line, 0).unwrap();
    draft.enter(&cell, "1");
    for index in 0..2 {
        draft.add(&rules, 0);
        draft.enter(&at(draft, &format!("spec.rules.{index}.id")), "a");
    }
    assert_eq!(complaints(draft), ["“a” is used twice."]);
    draft.remove(&rules, &draft.children(&rules)[1]);
    // The designed pod template asks for no image here, since the schema does not.
    assert!(matches!(add(draft, "spec", "template", "").field.widget, Widget::Tabs(_)));
    draft.add(&at(draft, "spec.template.spec.containers"), 0);
    draft.enter(&at(draft, "spec.template.spec.containers.0.name"), "main");
    assert_eq!(complaints(draft), [""; 0]);
    draft.enter(&at(draft, "spec.template.spec.containers.0.image"), "$(params.image)");

    let object = sandbox.object(&served.resource, "one");
    review::commit(&sandbox.admin, Change { object, original: None, draft: draft.object().clone(), pinned: vec![] })
        .await
        .unwrap();
    let expected = json!({
        "size": 9, "mode": "Safe", "level": 2, "spares": 0, "ratio": 0.5, "enabled": false, "port": 80, "bundle": "cGVt",
        "example.com/owner": "me", "#0": {"~1": ""}, "weights": {"a.b": 5}, "switches": {"a.b": true},
        "zones": {"eu.west": {"replicas": 3}}, "source": {"empty": {}}, "rules": [{"id": "a"}], "grid": [[1]],
        "values": {"a": [true, 420]}, "open": {"other": {"b": 1}}, "template": {"spec": {"containers": [{"name": "main", "image": "$(params.image)"}]}},
    });
    let stored = sandbox.get(&format!("{} one", served.resource));
    assert_eq!(stored["spec"], expected);

    let draft = &mut edit_draft(&served.resource, stored, Some(schema));
    draft.enter(&at(draft, "spec.example.com/owner"), "");
    draft.enter(&at(draft, "spec.example.com/owner"), "you");
    draft.remove(&at(draft, "spec.zones"), &at(draft, "spec.zones.eu.west"));
    assert_eq!(
        (&draft.object()["spec"]["example.com/owner"], &draft.object()["spec"]["zones"]),
        (&json!("you"), &json!({}))
    );
}

#[tokio::test]
async fn a_designed_form_offers_exactly_the_fields_that_it_lacks() {
    let sandbox = Sandbox::new().await;
    let (served, schema) = described(&sandbox, "deployments.apps").await;
    let container = json!({"name": "a", "livenessProbe": {"exec": {}}});
    let draft = &mut edit_draft(
        &served.resource,
        json!({"apiVersion": "apps/v1", "spec": {"template": {"spec": {"containers": [container]}}}}),
        Some(schema),
    );
    let more =
        |draft: &Draft, path| nodes(draft).into_iter().find(|node| node.is_more() && draft.path(node) == path).unwrap();
    let (whole, container) = (more(draft, ""), more(draft, "spec.template.spec.containers.0"));
    let offers = |node, name: &str| draft.offers(node).iter().any(|offer| offer.name == name);
    assert_eq!(
        ["spec.paused", "metadata.finalizers", "spec.replicas", "status", "metadata.uid"]
            .map(|name| offers(&whole, name)),
        [true, true, false, false, false]
    );
    let grace = ["livenessProbe.terminationGracePeriodSeconds", "startupProbe.terminationGracePeriodSeconds"];
    assert_eq!(["stdin", grace[0], grace[1], "image"].map(|name| offers(&container, name)), [true, true, false, false]);
    assert!(at(draft, "spec.replicas").description().unwrap().starts_with("Number of desired pods."));
    let added = draft.add_field(&container, grace[0]).unwrap();
    draft.enter(&added, "5");
    assert_eq!(
        draft.value(&at(draft, "spec.template.spec.containers.0.livenessProbe")),
        &json!({"exec": {}, "terminationGracePeriodSeconds": 5})
    );
    draft.remove(&container, &added);
    assert_eq!(draft.original(), Some(draft.object()));
}

#[tokio::test]
async fn a_schema_is_sent_again_only_when_its_hash_changes() {
    let (sandbox, served, _) = gadgets().await;
    let ask = async |kind: &str, known: &str| sandbox.admin.schema(&served.api_version(), kind, known).await;
    let hash = ask("Gadget", "").await.unwrap().unwrap().hash;
    assert!(ask("Gadget", &hash).await.unwrap().unwrap().schema.is_none() && ask("Other", "").await.unwrap().is_none());
    let path = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/later";
    sandbox.run(&format!(
        "patch crd {} --type=json -p {}",
        served.resource,
        json!([{"op": "add", "path": path, "value": {"type": "string"}}])
    ));
    let answers = futures::stream::unfold((), |()| async { Some((ask("Gadget", &hash).await, ())) });
    let later = until(answers, |found| found.as_ref().is_some_and(|found| found.schema.is_some())).await;
    assert!(later.unwrap().schema.unwrap().find(["spec", "later"]).is_some());
}

#[tokio::test]
async fn the_editor_completes_what_fits_at_the_cursor() {
    let sandbox = Sandbox::new().await;
    let (served, schema) = described(&sandbox, "pods").await;
    let inserts = |text: &str| {
        let text = format!("kind: Service\nspec:\n  ports:\n---\napiVersion: v1\r\nkind: \"Pod\" # why\r\n{text}");
        let (before, after) = text.split_once('|').unwrap();
        let cursor = Cursor::between(before, after).unwrap();
        assert_eq!((cursor.api_version, cursor.kind), ("v1", "Pod"));
        cursor.complete(&schema, Language::English).into_iter().map(|one| one.insert).collect::<Vec<_>>()
    };
    assert_eq!(inserts("|"), ["metadata:\n  ", "spec:\n  ", "status:\n  "]);
    assert_eq!(inserts("spec:\n  restartPolicy: |"), ["Always", "Never", "OnFailure"]);
    assert_eq!(inserts("spec:\n  hostPID: t|"), ["true", "false"]);
    assert_eq!(inserts("spec:\n  containers:\n    |")[..2], ["- name: ", "- args:\n  - "]);
    assert_eq!(inserts("spec:\n  containers:\n  - name: a\n    env: []\n  - |")[..2], ["name: ", "args:\n  - "]);
    let port = "spec:\n  containers:\n    - name: a\n      # note\n      ports:\n      - name: b\n      - hostIP: c\n        |\n        protocol: TCP\n      - hostPort: 1";
    assert_eq!(inserts(port), ["containerPort: ", "hostPort: ", "name: "]);
    assert!(Cursor::between("spec:\n  hostname: >\n    text", "").is_none() && Cursor::between("# a", "").is_none());
    let explained =
        Cursor::between("spec:\n  containers:\n  - name: ", "a").unwrap().explain(&schema, Language::English).unwrap();
    assert!(explained.detail == "string, required" && explained.documentation.starts_with("Name of the container"));

    let text = skeleton(new_draft(&served, "shop", Some(schema)));
    let read: Value = serde_saphyr::from_str(&text).unwrap();
    assert_eq!(
        (&read["metadata"], &read["spec"]),
        (&json!({"name": "", "namespace": "shop"}), &json!({"containers": [{"image": "", "name": ""}]}))
    );
}
