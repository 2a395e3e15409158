//! A node-by-node update as an operation. Its items are the nodes.

use std::time::Duration;

use futures::StreamExt;
use kubridge_model::actions::delete::{Delete, Propagation};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::cache::analysis::Scope;
use kubridge_model::features::rollouts::coverage::canary::run::{CanaryRun, NodeProgress};
use kubridge_model::features::rollouts::coverage::canary::{Canary, CanaryNode};
use kubridge_model::kinds::operations::UPDATE_NODES;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::resources::{NODES, PODS};
use kubridge_model::operations::ItemState;
use kubridge_model::text;
use serde_json::json;

use super::observation::Observation;
use crate::features::problems;
use crate::operations::{Halt, NewItem, NewOperation, Run, Starter};
use crate::{Connection, actions};

pub(super) const STEP: Duration = Duration::from_secs(1);

pub(crate) async fn start_update(starter: Starter, canary: Canary) -> Result<bool, Error> {
    canary.check()?;
    let item = |pick: &CanaryNode| NewItem { target: node(&canary.daemon_set, &pick.node), request: json!(pick) };
    let new = about(UPDATE_NODES, &canary.daemon_set, canary.picks.iter().map(item).collect());
    let new = NewOperation { options: json!(Canary { picks: Vec::new(), ..canary.clone() }), ..new };
    starter.start(new, async move |run| update(&run, (0..canary.picks.len()).collect(), canary).await).await
}

pub(super) fn about(kind: &'static str, daemon_set: &Target, items: Vec<NewItem>) -> NewOperation {
    let (object, subject) = (daemon_set.object.clone(), daemon_set.uid.clone());
    NewOperation { object, subject, more_objects: 0, ..NewOperation::of(kind, items) }
}

pub(super) fn node(daemon_set: &Target, name: &str) -> Target {
    Target { object: ObjectRef { namespace: None, ..daemon_set.object.sibling(NODES, name) }, uid: String::new() }
}

/// `positions` are those of the picks' items.
pub(super) async fn update(run: &Run, positions: Vec<usize>, canary: Canary) -> Result<(), Halt> {
    let place = &canary.daemon_set.object.clone();
    // Problems are only worked out while someone follows them, and the browser may be closed.
    let diagnosed =
        problems::follow_scope(run.connect(&place.cluster).await?, Scope::around(place.namespace.as_deref()));
    tokio::select! {
        result = steps(run, place, &positions, CanaryRun::new(canary)) => result,
        _ = diagnosed.chain(futures::stream::pending()).count() => Ok(()),
    }
}

async fn steps(run: &Run, place: &ObjectRef, positions: &[usize], mut course: CanaryRun) -> Result<(), Halt> {
    let observe = |connection: Connection| async move {
        connection.require(&Permission::new(Verb::Delete, place.sibling(PODS, ""))).await?;
        Ok((Observation::of(connection.clone(), place).await?, connection))
    };
    loop {
        let ((seen, connection), before) = (run.read(&place.cluster, observe).await?, course.nodes.clone());
        let snapshot = seen.snapshot();
        // Pods and events bear the cluster's time.
        let now = || connection.now().as_second();
        let batch = course.advance(&snapshot, &|node| seen.excluded(node), now());
        for index in (0..before.len()).filter(|index| before[*index] != course.nodes[*index]) {
            record(run, positions[index], &course.nodes[index]).await?;
        }
        for index in batch {
            let (pick, has_old_pod) = (&course.canary.picks[index], course.has_old_pod(&snapshot, index));
            if has_old_pod {
                delete(run, positions[index], Target { object: place.sibling(PODS, &pick.pod), uid: pick.uid.clone() })
                    .await?;
            }
            course.nodes[index] = NodeProgress::Waiting(now());
            record(run, positions[index], &course.nodes[index]).await?;
        }
        if let Some(outcome) = course.outcome(now()) {
            return Ok(outcome?);
        }
        run.tell(course.activity()).await;
        run.pause(STEP).await?;
    }
}

async fn delete(run: &Run, position: usize, pod: Target) -> Result<(), Halt> {
    let connection = run.connect(&pod.object.cluster).await?;
    run.begin(position).await?;
    match actions::run(&connection, &pod, &Delete(Propagation::Background).into()).await {
        // Otherwise the picked pod is gone, and its successor is not ours to delete.
        Err(error) if !matches!(error.kind, ErrorKind::NotFound | ErrorKind::Conflict) => {
            run.record(position, ItemState::after(&error), error.message.clone()).await?;
            Err(error.into())
        }
        _ => Ok(()),
    }
}

async fn record(run: &Run, position: usize, progress: &NodeProgress) -> Result<(), Halt> {
    let (state, note) = match progress {
        NodeProgress::NotBegun => (ItemState::NotSent, None),
        NodeProgress::Waiting(_) => (
            ItemState::Awaited,
            Some(text!("When last seen, it had no available new pod.", "最近一次查看时，它还没有可用的新容器组。")),
        ),
        NodeProgress::Updated(_) => (ItemState::Done, None),
        NodeProgress::Broken(why) => (ItemState::Failed, Some(why.clone())),
    };
    run.record(position, state, note).await
}
