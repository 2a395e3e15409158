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
}
