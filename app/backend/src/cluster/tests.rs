//! Discovery and the gate, against a server of the test's own.

use std::sync::Arc;

use kubridge_model::base::cluster::ClusterInfo;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::container::ContainerRef;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpListener;

use super::credential::Credential;
use super::exec::Streams;
use super::kubeconfig::CredentialSource;
use super::*;
use crate::store::Store;
use crate::store::audit::AuditEntry;

/// The server answers the paths that `replies` has, and hangs up on any other.
async fn connect(replies: Value, read_only: bool) -> Connection {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let credential = Credential { server: format!("http://{}", listener.local_addr().unwrap()), ..Default::default() };
    tokio::spawn(async move {
        while let Ok((mut socket, _)) = listener.accept().await {
            let mut head = [0; 4096];
            let length = socket.read(&mut head).await.unwrap();
            let path = str::from_utf8(&head[..length]).unwrap().split(' ').nth(1).unwrap_or_default();
            if let Some(body) = replies.get(path) {
                let reply = format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}");
                socket.write_all(reply.as_bytes()).await.unwrap();
            }
        }
    });
    let cluster = Cluster::new(ClusterInfo::default(), CredentialSource::Imported(Some(Arc::new(credential))));
    Connection::new(Arc::new(cluster), Principal::Console, read_only, Store::temporary().await.unwrap())
}

fn without_aggregated_discovery() -> Value {
    let pods = |name| json!({"name": name, "kind": "Pod", "namespaced": true, "verbs": ["get"]});
    json!({
        "/api": {"versions": ["v1"]},
        "/api/v1": {"resources": [pods("pods"), pods("pods/log")]},
        "/apis": {"groups": [{"name": "down.test", "versions": [{"version": "v1"}]}]},
    })
}

fn pod() -> ObjectRef {
    ObjectRef { resource: "pods".into(), namespace: Some("a".into()), name: "b".into(), ..Default::default() }
}

async fn records(connection: &Connection) -> Vec<String> {
    let sql = "SELECT action || ' ' || outcome FROM audit ORDER BY at";
    sqlx::query_scalar(sql).fetch_all(connection.store.pool()).await.unwrap()
}

#[tokio::test]
async fn a_group_that_is_down_or_has_no_verbs_costs_no_other_resource() {
    let pods = json!({"resource": "pods", "responseKind": {"kind": "Pod"}, "scope": "Namespaced", "verbs": ["get"]});
    let stale = json!({"version": "v1", "freshness": "Stale", "resources": [{"resource": "odd", "verbs": null}]});
    let aggregated = json!({
        "/api": {"items": [{"metadata": {"creationTimestamp": null}, "versions": [{"version": "v1", "resources": [pods]}]}]},
        "/apis": {"items": [{"metadata": {"name": "down.test"}, "versions": [stale]}]},
    });
    for replies in [aggregated, without_aggregated_discovery()] {
        let connection = connect(replies, false).await;
        let pods = connection.served("pods").await.unwrap();
        assert_eq!((&*pods.version, &*pods.kind, pods.namespaced, pods.supports("get")), ("v1", "Pod", true, true));
        assert_eq!(connection.served("things.down.test").await.unwrap_err().kind, ErrorKind::Unreachable);
        assert_eq!(connection.served("pods/log").await.unwrap_err().kind, ErrorKind::NotServed);
    }
}

#[tokio::test]
async fn an_unanswered_write_is_in_doubt_and_an_unanswered_dry_run_is_not() {
    let connection = connect(without_aggregated_discovery(), false).await;
    for (dry_run, in_doubt) in [("All", false), ("", true)] {
        let error = connection.send(Call::new(Verb::Delete, &pod()).parameter("dryRun", dry_run)).await.unwrap_err();
        assert_eq!(error.message.en.contains("may or may not"), in_doubt, "{error}");
    }
    assert_eq!(records(&connection).await, ["delete unknown"]);
}

#[tokio::test]
async fn read_only_stops_every_exec_but_a_read_and_records_only_the_write() {
    let connection = connect(json!({}), true).await;
    let container = &ContainerRef { pod: pod(), container: "c".into() };
    for (intent, kind) in [
        (Intent::Read, ErrorKind::Unreachable),
        (Intent::DryRun, ErrorKind::ReadOnly),
        (Intent::Write(AuditEntry::in_container("open-terminal", container, "")), ErrorKind::ReadOnly),
    ] {
        let exec = |permit: Permit| async move { permit.exec(container, &["true"], Streams::Output).await.map(drop) };
        assert_eq!(connection.gate(intent, exec).await.unwrap_err().kind, kind);
    }
    assert_eq!(records(&connection).await, ["open-terminal read-only"]);
}
