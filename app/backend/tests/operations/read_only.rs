//! A read-only console's operations send nothing.

use kubridge_backend::operations::Starter;
use kubridge_backend::{Principal, runners};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::nodes::drain::Drain;
use kubridge_model::features::rollouts::coverage::canary::{Canary, CanaryNode};
use kubridge_model::kinds::operations::OperationRequest;

use crate::drains::ended;
use crate::sandbox::Sandbox;

#[tokio::test(flavor = "multi_thread")]
async fn a_drain_and_an_update_stop_at_once() {
    let sandbox = Sandbox::new().await;
    sandbox.console.start().await.unwrap();
    let target = |object| Target { object, uid: "any".into() };
    let nodes = vec![target(ObjectRef { namespace: None, ..sandbox.object("nodes", "a") })];
    let (daemon_set, picks) = (target(sandbox.object("daemonsets.apps", "agent")), vec![CanaryNode::default()]);
    let requests = [
        ("drain", OperationRequest::Drain(Drain { nodes, losses: Vec::new(), timeout_seconds: 60 })),
        (
            "update",
            OperationRequest::UpdateNodes(Canary {
                daemon_set,
                revision: "hash".into(),
                at_once: 1,
                soak_seconds: 0,
                picks,
            }),
        ),
    ];
    for (id, request) in requests {
        let starter = Starter { console: sandbox.read_only_console(), principal: Principal::Console, id: id.into() };
        runners::start(starter, request).await.unwrap();
        assert!(ended(&sandbox, id).await.operation.note.unwrap().en.contains("read-only"), "{id}");
    }
}
