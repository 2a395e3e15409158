use std::time::Duration;

use futures::StreamExt;
use kubridge_backend::features::admin::clusters;
use kubridge_backend::live::Answers;
use kubridge_backend::{Call, topics};
use kubridge_model::base::cluster::ClusterMarks;
use kubridge_model::base::edit::Edit;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verb;
use kubridge_model::topics::{ObjectQuery, Topic};
use serde_json::json;

use crate::{OWNER, offer, setup, with_user};

/// Waits for a value, or an error's message, that holds `words`.
async fn hear(answers: &mut Answers, words: &str) {
    let said = answers.map(|answer| answer.map_or_else(|error| error.message.en, |value| value.get().to_owned()));
    let heard = said.any(|said| std::future::ready(said.contains(words)));
    assert_eq!(tokio::time::timeout(Duration::from_secs(30), heard).await, Ok(true), "{words}");
}

#[tokio::test]
async fn an_open_stream_on_another_replica_follows_an_import_a_new_credential_and_a_removal() {
    let (sandbox, first) = setup().await;
    let second = crate::console(first.store()).await;
    sandbox.run("create configmap seen --from-literal=greeting=hello");
    let object = ObjectRef { cluster: "a".into(), ..sandbox.object("configmaps", "seen") };
    let mut answers = topics::follow(&second, OWNER, ObjectQuery(object.clone()).into());
    hear(&mut answers, "no cluster named").await;

    let expired = with_user(&sandbox, json!({"token": "expired"}));
    clusters::import(&first, OWNER, "a", &ClusterMarks::default(), expired).await.unwrap();
    hear(&mut answers, "does not accept the credential").await;
    clusters::replace_credential(&first, OWNER, "a", offer(&sandbox, |_| ())).await.unwrap();
    hear(&mut answers, "hello").await;

    let held = second.connect(OWNER, "a").unwrap();
    clusters::remove(&first, OWNER, "a").await.unwrap();
    hear(&mut answers, "no cluster named").await;
    assert!(held.get(&object).await.unwrap_err().message.en.contains("was removed"));
}

#[tokio::test]
async fn a_context_marked_read_only_refuses_writes_on_every_replica_and_after_a_restart() {
    let (sandbox, first) = setup().await;
    let second = crate::console(first.store()).await;
    sandbox.run("create configmap kept");
    let delete = || Call::new(Verb::Delete, &sandbox.object("configmaps", "kept"));
    let mut cluster_list = topics::follow(&second, OWNER, Topic::Clusters);
    let marks = ClusterMarks { label: "Frozen".into(), read_only: true, production: false };
    clusters::mark(&first, OWNER, "test", &Edit { before: ClusterMarks::default(), after: marks.clone() })
        .await
        .unwrap();
    let restarted = crate::console(first.store()).await;
    hear(&mut cluster_list, "Frozen").await;
    for console in [&first, &second, &restarted] {
        let refusal = console.connect(OWNER, "test").unwrap().send(delete()).await.unwrap_err();
        assert_eq!(refusal.kind, ErrorKind::ReadOnly);
    }
    assert_eq!(sandbox.get("configmap kept")["metadata"]["name"], "kept");

    clusters::mark(&first, OWNER, "test", &Edit { before: marks, after: ClusterMarks::default() }).await.unwrap();
    first.connect(OWNER, "test").unwrap().send(delete()).await.unwrap();
}
