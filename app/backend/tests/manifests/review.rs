use kubridge_backend::{Connection, review};
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::finding::Severity;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verdict;
use kubridge_model::kube::json::Fields;
use kubridge_model::review::{Change, Notice, Proposal, Resolution, Review, editable};
use serde_json::{Value, json};

use crate::sandbox::{DAEMON_SET, Sandbox};

pub async fn open(user: &Connection, object: ObjectRef) -> Change {
    let draft = review::open_for_edit(user, &object).await.unwrap().object;
    Change { object, original: Some(draft.clone()), draft, pinned: Vec::new() }
}

async fn daemon_set() -> (Sandbox, Change) {
    let sandbox = Sandbox::new().await;
    sandbox.feed("create -f -", DAEMON_SET);
    let change = open(&sandbox.admin, sandbox.object("daemonsets.apps", "agent")).await;
    (sandbox, change)
}

pub fn proposal(change: &Change) -> Proposal {
    Proposal { change: change.clone(), text: None, resolution: None, reveal: false, is_from_form: false }
}

pub async fn review(user: &Connection, change: &Change) -> Review {
    review::preview(user, proposal(change)).await.unwrap()
}

fn container(object: &mut Value) -> &mut Value {
    &mut object["spec"]["template"]["spec"]["containers"][0]
}

#[tokio::test]
async fn an_untouched_draft_or_one_without_a_default_is_no_change() {
    let (sandbox, mut change) = daemon_set().await;
    assert!(review(&sandbox.admin, &change).await.unchanged);
    container(&mut change.draft).as_object_mut().unwrap().remove("terminationMessagePath").unwrap();
    assert!(review(&sandbox.admin, &change).await.unchanged);
    change.draft["status"]["numberReady"] = json!(7);
    let review = review(&sandbox.admin, &change).await;
    assert!(review.unchanged && review.findings[0].message.en.contains("left out"), "{:?}", review.findings);
}

#[tokio::test]
async fn an_edit_is_replayed_over_what_others_did_before_and_after_the_review() {
    let (sandbox, mut change) = daemon_set().await;
    container(&mut change.draft)["image"] = json!("local.test/box:2");
    sandbox.run("set env daemonset/agent EARLY=1");

    let review = review(&sandbox.admin, &change).await;
    let sides = review.sides.unwrap();
    assert_eq!(sides.before.replace("box:1", "box:2"), sides.after);
    assert!(sides.after.contains("EARLY") && !sides.after.contains("status") && !sides.after.contains("managedFields"));
    assert!(matches!(&review.notices[..], [Notice::Warning(text)] if text.en.contains("will replace the pods")));
    assert_eq!(container(&mut sandbox.get("daemonset agent"))["image"], "local.test/box:1");

    sandbox.run("label daemonset agent late=1");
    let mut expected = sandbox.get("daemonset agent");
    container(&mut expected)["image"] = json!("local.test/box:2");
    review::commit(&sandbox.admin, review.change.unwrap()).await.unwrap();
    let saved = sandbox.get("daemonset agent");
    assert_eq!((&saved["spec"], saved.at("metadata.labels")), (&expected["spec"], &json!({"late": "1"})));
}

#[tokio::test]
async fn a_field_that_both_changed_is_not_written_until_the_user_has_seen_the_latest_value() {
    let (sandbox, mut change) = daemon_set().await;
    container(&mut change.draft)["image"] = json!("mine");
    sandbox.run("set image daemonset/agent agent=theirs");
    assert_eq!(review::commit(&sandbox.admin, change.clone()).await.unwrap_err().kind, ErrorKind::Conflict);

    let first = review(&sandbox.admin, &change).await;
    assert!(!first.can_be_confirmed());
    let conflict = first.conflict.unwrap();
    let field = &conflict.fields[0];
    assert_eq!((field.mine.as_deref(), field.theirs.as_deref()), (Some("mine\n"), Some("theirs\n")));

    sandbox.run("set image daemonset/agent agent=newer");
    let overwrite = |live| Proposal { resolution: Some(Resolution { live, yielded: Vec::new() }), ..proposal(&change) };
    let again = review::preview(&sandbox.admin, overwrite(conflict.live)).await.unwrap().conflict.unwrap();
    assert_eq!(again.fields[0].theirs.as_deref(), Some("newer\n"));

    let settled = review::preview(&sandbox.admin, overwrite(again.live)).await.unwrap();
    review::commit(&sandbox.admin, settled.change.unwrap()).await.unwrap();
    assert_eq!(container(&mut sandbox.get("daemonset agent"))["image"], "mine");
}

#[tokio::test]
async fn an_object_that_was_made_again_is_left_alone() {
    let (sandbox, mut change) = daemon_set().await;
    change.draft["metadata"]["labels"] = json!({"a": "b"});
    sandbox.feed("replace --force -f -", DAEMON_SET);
    assert!(review::commit(&sandbox.admin, change).await.unwrap_err().message.en.contains("made again"));
    assert!(sandbox.get("daemonset agent").at("metadata.labels").is_null());
}

#[tokio::test]
async fn each_refusal_and_warning_lands_on_its_field_and_line() {
    let sandbox = Sandbox::new().await;
    let change = Change {
        object: sandbox.object("daemonsets.apps", ""),
        original: None,
        draft: Value::Null,
        pinned: Vec::new(),
    };
    let cases = [
        ("imagePulPolicy: Never", "imagePulPolicy", 15, Severity::Error, "unknown field"),
        ("imagePullPolicy: never", "imagePullPolicy", 15, Severity::Error, "Unsupported value"),
        ("env:\n- {name: A, value: a}\n- {name: B, value: on}", "env[1].value", 17, Severity::Error, "quotes"),
        ("ports:\n- containerPort: '80'", "ports[0].containerPort", 16, Severity::Error, "whole number"),
        ("livenessProbe:\n  exec:\n    command: ls", "livenessProbe.exec.command", 17, Severity::Error, "a list"),
        (
            "resources:\n  limits:\n    cpu: 1\n    memory: 128mb",
            "resources.limits.memory",
            18,
            Severity::Error,
            "quantity",
        ),
        ("env:\n- name: A\n- name: A", "env[1]", 17, Severity::Warning, "hides previous"),
    ];
    for (lines, field, line, severity, words) in cases {
        let text = lines.lines().fold(DAEMON_SET.to_owned(), |text, line| format!("{text}        {line}\n"));
        let review = review::preview(&sandbox.admin, Proposal { text: Some(text), ..proposal(&change) }).await.unwrap();
        let [finding] = &review.findings[..] else { panic!("{:?}", review.findings) };
        assert_eq!(finding.field, format!("spec.template.spec.containers[0].{field}"), "{finding:?}");
        assert_eq!((finding.place.unwrap().line, finding.severity), (line, severity), "{finding:?}");
        assert!(finding.message.en.contains(words), "{finding:?}");
        assert_eq!(review.can_be_confirmed(), severity == Severity::Warning);
    }
    assert_eq!(sandbox.run("get daemonsets -o name"), "");
}

#[tokio::test]
async fn an_edit_cannot_be_steered_to_another_object() {
    let (sandbox, change) = daemon_set().await;
    for (field, value) in
        [("/metadata/name", "b"), ("/metadata/namespace", "default"), ("/kind", "Pod"), ("/metadata", "")]
    {
        let mut change = change.clone();
        *change.draft.pointer_mut(field).unwrap() = json!(value);
        assert_eq!(review(&sandbox.admin, &change).await.findings[0].field, field[1..].replace('/', "."));
        assert_eq!(review::commit(&sandbox.admin, change).await.unwrap_err().kind, ErrorKind::Invalid);
    }
}

#[tokio::test]
async fn either_update_or_patch_is_enough_to_edit_and_reading_is_not() {
    let sandbox = Sandbox::new().await;
    for verb in ["update", "patch"] {
        sandbox.run(&format!("create configmap {verb} --from-literal=gone=1 --from-literal=kept=2"));
        let user = sandbox.user(&format!("get,{verb}"));
        let mut change = open(&user, sandbox.object("configmaps", verb)).await;
        change.draft["data"] = json!({"kept": "2", "new": "3"});
        sandbox.run(&format!("label configmap {verb} other=1"));
        review::commit(&user, review(&user, &change).await.change.unwrap()).await.unwrap();
        let saved = sandbox.get(&format!("configmap {verb}"));
        assert_eq!((&saved["data"], saved.string("metadata.labels.other")), (&change.draft["data"], "1"));
    }
    for (user, kind) in [(sandbox.user("get"), ErrorKind::Forbidden), (sandbox.read_only(), ErrorKind::ReadOnly)] {
        let mut change = open(&user, sandbox.object("configmaps", "patch")).await;
        assert_ne!(review::open_for_edit(&user, &change.object).await.unwrap().may_edit, Verdict::Allowed);
        change.draft["data"] = json!({});
        assert_eq!(review::commit(&user, change).await.unwrap_err().kind, kind);
    }
}

#[tokio::test]
async fn a_secrets_values_show_only_on_request_and_a_binary_one_survives_an_edit() {
    const BINARY: &str = "AP/+gAo=";
    let sandbox = Sandbox::new().await;
    let secret = json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "data": {"bin": BINARY, "pin": "MQ=="}});
    sandbox.feed("apply -f -", &secret.to_string());
    let (user, object) = (sandbox.user("get,patch"), sandbox.object("secrets", "s"));
    assert!(!format!("{:?}", review::show_yaml(&user, &object, false).await.unwrap()).contains(BINARY));
    assert!(review::show_yaml(&user, &object, true).await.unwrap().text.contains(BINARY));

    let mut change = open(&user, object).await;
    change.draft["data"]["pin"] = json!("not base64");
    let refused = review(&user, &change).await;
    assert_eq!(refused.findings[0].field, "data.pin");
    assert!(
        !format!("{:?} {:?} {:?}", refused.findings, refused.sides, review::commit(&user, change.clone()).await)
            .contains(BINARY)
    );

    change.draft["data"]["pin"] = json!("Mg==");
    assert!(review(&user, &change).await.sides.unwrap().after.contains("pin: (hidden, changed)"));
    let mut expected = editable(&sandbox.get("secret s"));
    expected["data"] = json!({"bin": BINARY, "pin": "Mg=="});
    review::commit(&user, change).await.unwrap();
    assert_eq!(editable(&sandbox.get("secret s")), expected);
}
