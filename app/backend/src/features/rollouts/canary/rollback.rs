//! Rolling back the nodes that an update has touched: first the template, and then their pods.

use std::collections::HashMap;
use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::base::text::Text;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::coverage::canary::run::changed;
use kubridge_model::features::rollouts::coverage::canary::{Canary, CanaryNode, NodeRollback, RevisionName};
use kubridge_model::features::rollouts::history::history;
use kubridge_model::features::rollouts::status::observed;
use kubridge_model::kinds::operations::ROLL_BACK_NODES;
use kubridge_model::kube::views::RollingWorkload;
use kubridge_model::operations::{ItemState, MAX_ITEMS, storable};
use kubridge_model::text;
use serde_json::json;

use super::observation::Observation;
use super::update::{STEP, about, node, update};
use crate::features::rollouts::history::{plan_rollback, with_revisions};
use crate::operations::{self, Halt, NewOperation, Run, Starter};
use crate::{Console, Principal, review};

/// In steps, how long the controller may take to notice the restored template.
const PATIENCE: usize = 60;

/// For the update with this id. The nodes go back to the revision that the first pick had, the broken ones first.
pub async fn plan_node_rollback(console: &Console, principal: &Principal, id: &str) -> Result<NodeRollback, Error> {
    let operation = console.operations.find(&operations::viewer(principal), id).await?;
    let canary: Canary =
        serde_json::from_value(console.operations.options(&operation).await?).map_err(Error::internal)?;
    let mut items = console.operations.items(&operation, 0, MAX_ITEMS).await?;
    items.retain(|(item, _)| item.state != ItemState::NotSent);
    let first = items
        .iter()
        .min_by_key(|(item, _)| item.position)
        .and_then(|(_, pick)| serde_json::from_value(pick.clone()).ok());
    let first: CanaryNode = first.unwrap_or_default();
    let picks: Vec<CanaryNode> = items.into_iter().filter_map(|(_, pick)| serde_json::from_value(pick).ok()).collect();
    let place = &canary.daemon_set.object;
    let connection = console.connect(principal, &place.cluster)?;
    let (workload, object, candidates) = with_revisions(&connection, place, &[WorkloadKind::DaemonSet]).await?;
    let revisions = history(workload, RollingWorkload::of(&object), &candidates);
    let named = |hash: &str| {
        let found = revisions.iter().find(|one| one.hash() == hash).ok_or_else(|| {
            Error::invalid(text!(
                "The revision that these nodes had is no longer in the DaemonSet's history.",
                "这些节点原先的版本已不在该守护进程集的历史记录中。"
            ))
        })?;
        Ok::<_, Error>(RevisionName { name: found.name().into(), number: found.number, hash: hash.into() })
    };
    let (from, to) = (named(&canary.revision)?, named(&first.hash)?);
    let nodes = picks.into_iter().map(|pick| pick.node).collect();
    Ok(NodeRollback { update: id.to_owned(), daemon_set: canary.daemon_set, from, to, at_once: canary.at_once, nodes })
}

pub(crate) async fn start_rollback(starter: Starter, rollback: NodeRollback) -> Result<bool, Error> {
    rollback.as_update(vec![CanaryNode::default(); rollback.nodes.len()]).check()?;
    let nodes = rollback.nodes.iter().map(|name| node(&rollback.daemon_set, name));
    let items = [rollback.daemon_set.clone()].into_iter().chain(nodes).map(Into::into).collect();
    let new = NewOperation {
        options: json!(NodeRollback { nodes: Vec::new(), ..rollback.clone() }),
        ..about(ROLL_BACK_NODES, &rollback.daemon_set, items)
    };
    starter.start(new, |run| roll_back(run, rollback)).await
}

async fn roll_back(run: Arc<Run>, rollback: NodeRollback) -> Result<(), Halt> {
    restore_template(&run, &rollback).await?;
    let seen = await_controller(&run, &rollback).await?;
    let snapshot = seen.snapshot();
    let pods: HashMap<_, _> = snapshot.pods().iter().filter(|pod| !pod.deleting).map(|pod| (&pod.node, *pod)).collect();
    let (mut positions, mut picks) = (Vec::new(), Vec::new());
    // A node that can get no pod must not keep the others on the bad revision.
    for (position, name) in (1..).zip(&rollback.nodes) {
        match (pods.get(name), seen.excluded(name).or_else(|| seen.unready(name))) {
            (Some(pod), _) if pod.hash == rollback.to.hash => {
                run.record(position, ItemState::Done, text!("It had that revision already.", "它已经是该版本。"))
                    .await?;
            }
            (_, Some(Text { en, zh })) => {
                run.record(
                    position,
                    ItemState::Failed,
                    text!("It would get no new pod. {en}.", "它不会得到新的容器组。{zh}。"),
                )
                .await?;
            }
            (pod, None) => {
                positions.push(position);
                picks.push(pod.map_or_else(
                    || CanaryNode { node: name.clone(), ..CanaryNode::default() },
                    |pod| CanaryNode::of(pod),
                ));
            }
        }
    }
    update(&run, positions, rollback.as_update(picks)).await
}

async fn restore_template(run: &Run, NodeRollback { daemon_set, from, to, .. }: &NodeRollback) -> Result<(), Halt> {
    let (place, number) = (&daemon_set.object, to.number);
    let seen = run.read(&place.cluster, |connection| Observation::of(connection, place)).await?;
    let [differs_from_old, differs_from_new] =
        [to, from].map(|revision| changed(&seen.snapshot(), &daemon_set.uid, &revision.hash));
    if differs_from_old.is_some() {
        differs_from_new.map_or(Ok(()), Err)?;
        let connection = run.connect(&place.cluster).await?;
        let change = run.unless_halted(plan_rollback(&connection, daemon_set, &to.name)).await??;
        run.begin(0).await?;
        let draft = change.draft.clone();
        if let Err(error) = review::commit(&connection, change).await {
            let why = storable::refusal(&error, &draft);
            run.record(0, ItemState::after(&error), why.clone()).await?;
            return Err(why.into());
        }
    }
    run.record(
        0,
        ItemState::Done,
        text!("Its template is that of revision {number} again.", "其模板已恢复为版本 {number}。"),
    )
    .await
}

/// Until then, a deleted pod would come back with the template that failed.
async fn await_controller(run: &Run, rollback: &NodeRollback) -> Result<Observation, Halt> {
    let place = &rollback.daemon_set.object;
    for _ in 0..PATIENCE {
        run.pause(STEP).await?;
        let seen = run.read(&place.cluster, |connection| Observation::of(connection, place)).await?;
        if observed(seen.snapshot().object) {
            return Ok(seen);
        }
    }
    Err(text!("The controller has not taken up the restored template.", "控制器尚未处理恢复后的模板。").into())
}
