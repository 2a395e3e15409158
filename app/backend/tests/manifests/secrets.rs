//! `stringData.K` is `data.K` everywhere, and no value shows before it is asked for.

use kubridge_backend::review;
use kubridge_model::base::finding::Severity;
use kubridge_model::review::{Change, Proposal, Resolution, redact};
use serde_json::json;

use crate::import::{import, plan};
use crate::reapply::takeovers;
use crate::review::{open, proposal, review};
use crate::sandbox::Sandbox;

fn secret(fields: &str) -> String {
    format!("{{apiVersion: v1, kind: Secret, metadata: {{name: s}}, {fields}}}")
}

async fn opened() -> (Sandbox, Change) {
    let sandbox = Sandbox::new().await;
    sandbox.run("create secret generic s --from-literal=password=old");
    let change = open(&sandbox.admin, sandbox.object("secrets", "s")).await;
    (sandbox, change)
}

#[tokio::test]
async fn string_data_typed_in_the_editor_conflicts_with_a_change_to_data() {
    let (sandbox, mut change) = opened().await;
    change.draft["stringData"] = json!({"password": "mine"});
    assert!(review(&sandbox.admin, &change).await.sides.unwrap().after.contains("password: (hidden, changed)"));
    sandbox.run(r#"patch secret s -p {"stringData":{"password":"theirs"}}"#);
    review::commit(&sandbox.admin, change.clone()).await.unwrap_err();
    assert_eq!(sandbox.get("secret s")["data"], json!({"password": "dGhlaXJz"}));

    let conflict = review(&sandbox.admin, &change).await.conflict.unwrap();
    assert_eq!(conflict.fields.iter().map(|one| &one.field).collect::<Vec<_>>(), ["data.password"]);
    let resolution = Some(Resolution { live: conflict.live, yielded: Vec::new() });
    let settled = review::preview(&sandbox.admin, Proposal { resolution, ..proposal(&change) }).await.unwrap();
    review::commit(&sandbox.admin, settled.change.unwrap()).await.unwrap();
    assert_eq!(sandbox.get("secret s")["data"], json!({"password": "bWluZQ=="}));
}

#[tokio::test]
async fn a_key_dropped_from_string_data_is_removed_and_keys_of_others_stay() {
    for first in ["import", "apply -f -", "apply --server-side --field-manager=kubridge -f -"] {
        let (sandbox, both) = (Sandbox::new().await, secret("stringData: {a: x, b: z}"));
        match first {
            "import" => drop(import(&sandbox, &both).await),
            command => drop(sandbox.feed(command, &both)),
        }
        sandbox.run(r#"patch secret s --field-manager=operator -p {"data":{"token":"dA=="}}"#);
        import(&sandbox, &secret("stringData: {a: x}")).await;
        assert_eq!(sandbox.get("secret s")["data"], json!({"a": "eA==", "token": "dA=="}), "{first}");
        import(&sandbox, &secret("type: Opaque")).await;
        assert_eq!(sandbox.get("secret s")["data"], json!({"token": "dA=="}), "{first}");
    }
}

#[tokio::test]
async fn string_data_takes_a_key_of_helm_only_with_consent() {
    for theirs in ["data: {a: eQ==}", "stringData: {a: other}"] {
        let sandbox = Sandbox::new().await;
        sandbox.feed("apply --server-side --field-manager=helm -f -", &secret(theirs));
        let step = plan(&sandbox, &secret("stringData: {a: x, b: z}")).await.remove(0);
        assert_eq!(takeovers(&step), ["data.a from helm"], "{theirs}");
    }
}

#[tokio::test]
async fn an_annotation_that_repeats_a_value_is_hidden_like_the_value() {
    const TEXT: &str = include_str!("manifests/secret-kapp-annotation.yaml");
    let sandbox = Sandbox::new().await;
    let created = plan(&sandbox, TEXT).await.remove(0).sides;
    import(&sandbox, TEXT).await;
    let object = sandbox.object("secrets", "kapp");
    let mut page = sandbox.get("secret kapp");
    redact::for_display("secrets", &mut page);
    assert_eq!(page["metadata"]["annotations"], json!({"kapp.k14s.io/original": "(hidden)"}));

    let changed = plan(&sandbox, &TEXT.replace("PIN-4821", "PIN-0000")).await.remove(0).sides.unwrap();
    assert!(changed.after.contains("original: (hidden, changed)"), "{changed:?}");
    let yaml = review::show_yaml(&sandbox.admin, &object, false).await.unwrap();
    assert!(!format!("{created:?} {changed:?} {yaml:?} {page}").contains("PIN-"));
    assert!(review::show_yaml(&sandbox.admin, &object, true).await.unwrap().text.contains("PIN-4821"));
}

#[tokio::test]
async fn plain_text_typed_under_data_draws_a_warning_in_a_review_and_in_an_import() {
    let (sandbox, mut change) = opened().await;
    change.draft["data"]["password"] = json!("Passw0rd");
    let reviewed = review(&sandbox.admin, &change).await.findings;
    for findings in [reviewed, plan(&sandbox, &secret("data: {password: Passw0rd}")).await.remove(0).findings] {
        let [finding] = &findings[..] else { panic!("{findings:?}") };
        assert_eq!((finding.severity, &*finding.field), (Severity::Warning, "data.password"));
        assert!(finding.message.en.contains("under stringData") && finding.place.is_some());
    }
    let from_form = Proposal { is_from_form: true, ..proposal(&change) };
    assert_eq!(review::preview(&sandbox.admin, from_form).await.unwrap().findings, []);
}

/// As a form opens it. kubectl's record repeats both values.
async fn concealed() -> (Sandbox, Change) {
    let sandbox = Sandbox::new().await;
    sandbox.feed("apply -f -", &secret("stringData: {password: first-word, token: other-word}"));
    let object = sandbox.object("secrets", "s");
    let draft = review::open_for_form(&sandbox.admin, &object).await.unwrap().object;
    (sandbox, Change { object, original: Some(draft.clone()), draft, pinned: Vec::new() })
}

fn assert_hidden(answer: &impl serde::Serialize) {
    let json = json!(answer).to_string();
    for value in ["first-word", "Zmlyc3Qtd29y", "other-word", "b3RoZXItd29y", "dGhlaXJz"] {
        assert!(!json.contains(value), "{value} is in {json}");
    }
}

#[tokio::test]
async fn a_form_replaces_and_renames_keys_while_no_value_leaves_the_server() {
    let (sandbox, mut change) = concealed().await;
    let record = sandbox.get("secret s")["metadata"]["annotations"].take();
    assert!(review(&sandbox.admin, &change).await.unchanged);
    change.draft["data"] = json!({"password": "bWluZQ==", "renamed": change.draft["data"]["token"]});
    sandbox.run(r#"patch secret s -p {"stringData":{"added":"theirs"}}"#);
    let reviewed = review(&sandbox.admin, &change).await;
    assert_hidden(&(&change, &reviewed));
    review::commit(&sandbox.admin, reviewed.change.unwrap()).await.unwrap();
    let stored = sandbox.get("secret s");
    assert_eq!(stored["data"], json!({"password": "bWluZQ==", "renamed": "b3RoZXItd29yZA==", "added": "dGhlaXJz"}));
    assert_eq!(stored["metadata"]["annotations"], record);
}

#[tokio::test]
async fn a_hidden_value_that_changed_meanwhile_is_kept_or_is_a_conflict() {
    let (sandbox, mut change) = concealed().await;
    change.draft["data"]["password"] = json!("bWluZQ==");
    sandbox.run(r#"patch secret s -p {"stringData":{"password":"theirs","token":"theirs"}}"#);
    let reviewed = review(&sandbox.admin, &change).await;
    assert_hidden(&reviewed);
    let conflict = reviewed.conflict.unwrap();
    assert_eq!(conflict.fields.iter().map(|one| &one.field).collect::<Vec<_>>(), ["data.password"]);
    let resolution = Some(Resolution { live: conflict.live, yielded: Vec::new() });
    let settled =
        review::preview(&sandbox.admin, Proposal { resolution, ..proposal(&reviewed.change.unwrap()) }).await.unwrap();
    assert_hidden(&settled);
    review::commit(&sandbox.admin, settled.change.unwrap()).await.unwrap();
    assert_eq!(sandbox.get("secret s")["data"], json!({"password": "bWluZQ==", "token": "dGhlaXJz"}));
}

#[tokio::test]
async fn a_placeholder_is_never_written() {
    let (sandbox, mut change) = concealed().await;
    let before = sandbox.get("secret s");
    change.draft["metadata"]["annotations"]["copy"] = change.draft["data"]["token"].clone();
    let refusal = review::commit(&sandbox.admin, change).await.unwrap_err();
    assert!(refusal.message.en.starts_with("“copy” holds a placeholder"), "{refusal:?}");
    assert_eq!(sandbox.get("secret s"), before);
}
