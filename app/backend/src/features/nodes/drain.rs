//! A drain as an operation: all its nodes are cordoned, and then emptied one after another.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use kubridge_model::actions::WriteAction;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::{Text, some_of};
use kubridge_model::features::nodes::actions::cordon::Cordon;
use kubridge_model::features::nodes::drain::{Drain, forecast, rules};
use kubridge_model::features::workloads::actions::evict::{Evict, budget_words};
use kubridge_model::kinds::operations::DRAIN;
use kubridge_model::kube::failure::is_loss_of_access;
use kubridge_model::kube::views::{Node, Object, Pod};
use kubridge_model::operations::ItemState;
use kubridge_model::text;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::pods::{daemon_sets, items, list_call};
use crate::actions;
use crate::cluster::watch::ACCEPT_METADATA;
use crate::operations::{Halt, NewOperation, Run, Starter};

const POLL: Duration = Duration::from_secs(1);
/// As in kubectl.
const RETRY: Duration = Duration::from_secs(5);
const AT_ONCE: usize = 8;

pub(crate) async fn start_drain(starter: Starter, drain: Drain) -> Result<bool, Error> {
    drain.check()?;
    let items = drain.nodes.iter().cloned().map(Into::into).collect();
    starter
        .start(NewOperation { options: json!(drain), ..NewOperation::of(DRAIN, items) }, |run| drain_all(run, drain))
        .await
}

/// Cordoning them all first keeps a pod from moving to a node that is next.
async fn drain_all(run: Arc<Run>, drain: Drain) -> Result<(), Halt> {
    for (position, node) in drain.nodes.iter().enumerate() {
        let connection = run.connect(&node.object.cluster).await?;
        run.begin(position).await?;
        if let Err(error) = actions::run(&connection, node, &Cordon.into()).await {
            run.record(position, ItemState::after(&error), error.message.clone()).await?;
            return Err(error.into());
        }
        run.record(
            position,
            ItemState::NotSent,
            text!("It was cordoned. None of its pods was evicted.", "已暂停调度，未驱逐任何容器组。"),
        )
        .await?;
    }
    for (position, node) in drain.nodes.iter().enumerate() {
        run.record(
            position,
            ItemState::Held,
            text!("It was cordoned, and has not been seen drained.", "已暂停调度，尚未确认排空。"),
        )
        .await?;
        drain_one(&run, &drain, node).await?;
        require_cordon(&run, node).await?;
        run.record(position, ItemState::Done, text!("It was drained, and left cordoned.", "已排空，未恢复调度。"))
            .await?;
    }
    Ok(())
}

async fn require_cordon(run: &Run, node: &Target) -> Result<(), Halt> {
    let read = |connection| async move { actions::get_target(&connection, node).await };
    let name = &node.object.name;
    match Node::of(&run.read(&node.object.cluster, read).await?).spec().unschedulable() {
        true => Ok(()),
        false => Err(text!("Node {name} was uncordoned meanwhile.", "节点 {name} 在此期间被恢复了调度。").into()),
    }
}

struct Eviction {
    position: usize,
    pod: Target,
    state: ItemState,
    /// When it is next tried, if it has not been seen terminating by then.
    due: Instant,
}

async fn drain_one(run: &Run, drain: &Drain, node: &Target) -> Result<(), Halt> {
    let (cluster, name, began) = (&node.object.cluster, &node.object.name, Instant::now());
    let pods = to_evict(run, drain, node).await?;
    let first = run.add(&pods.iter().cloned().map(Into::into).collect::<Vec<_>>()).await?;
    let eviction = |(position, pod)| Eviction { position, pod, state: ItemState::NotSent, due: began };
    let mut all: Vec<_> = (first..).zip(pods).map(eviction).collect();
    loop {
        require_cordon(run, node).await?;
        let is_due = |one: &&mut Eviction| {
            matches!(one.state, ItemState::NotSent | ItemState::Held | ItemState::Unknown) && one.due <= Instant::now()
        };
        run.each(all.iter_mut().filter(is_due).map(|one| evict(run, one)).collect(), AT_ONCE).await?;

        let list =
            |connection| async move { items(&connection, list_call(&connection, name).accept(ACCEPT_METADATA)).await };
        let present: Vec<Value> = run.read(cluster, list).await?;
        let metadata = present.iter().map(|pod| Object::of(pod).metadata());
        let terminating: HashMap<_, _> = metadata.map(|pod| (pod.uid(), pod.is_deleting())).collect();
        for one in all.iter_mut().filter(|one| one.state != ItemState::Done) {
            let (state, note) = match terminating.get(one.pod.uid.as_str()) {
                None => (ItemState::Done, text!("It has left {name}.", "已离开 {name}。")),
                Some(true) if one.state != ItemState::Awaited => (ItemState::Awaited, awaited()),
                Some(_) => continue,
            };
            one.state = state;
            run.record(one.position, state, note).await?;
        }

        let names = |states: &[ItemState]| {
            some_of(
                &all.iter()
                    .filter(|one| states.contains(&one.state))
                    .map(|one| one.pod.object.qualified_name())
                    .collect::<Vec<_>>(),
            )
        };
        let (awaited, seconds) =
            (names(&[ItemState::Unknown, ItemState::Held, ItemState::Awaited]), drain.timeout_seconds);
        let left = names(&[ItemState::Failed, ItemState::Unknown, ItemState::Held, ItemState::Awaited]);
        if left.is_empty() {
            return Ok(());
        } else if awaited.is_empty() {
            return Err(text!(
                "Node {name} is not drained: {left} could not be evicted.",
                "节点 {name} 未排空：无法驱逐 {left}。"
            )
            .into());
        } else if began.elapsed().as_secs() as i64 >= seconds {
            return Err(text!(
                "Node {name} still has {left} after {seconds} s.",
                "{seconds} 秒后节点 {name} 上仍有 {left}。"
            )
            .into());
        }
        run.tell(Some(text!("Node {name} waits for {awaited}.", "节点 {name} 正在等待 {awaited}。"))).await;
        run.pause(POLL).await?;
    }
}

/// One loss without consent halts the drain before it evicts any of the node's pods.
async fn to_evict(run: &Run, drain: &Drain, node: &Target) -> Result<Vec<Target>, Halt> {
    let (cluster, name) = (&node.object.cluster, &node.object.name);
    let read = |connection| async move {
        let pods = items(&connection, list_call(&connection, name)).await?;
        Ok((daemon_sets(&connection, &pods).await?, pods))
    };
    let (sets, pods) = run.read(cluster, read).await?;
    let evicted =
        pods.iter().map(Pod::of).filter_map(|pod| Some((forecast::target(cluster, pod), rules::losses(pod, &sets)?)));
    let (evicted, agreed): (Vec<_>, HashSet<_>) = (evicted.collect(), drain.losses.iter().collect());
    let unagreed = evicted.iter().filter(|(pod, losses)| !losses.is_empty() && !agreed.contains(&pod.uid));
    let unagreed = some_of(&unagreed.map(|(pod, _)| pod.object.qualified_name()).collect::<Vec<_>>());
    if !unagreed.is_empty() {
        return Err(Halt::from(text!(
            "No pod of {name} was evicted, because {unagreed} would be lost or lose local data without your consent. Drain it again to see them.",
            "未驱逐 {name} 上的任何容器组，因为 {unagreed} 会永久消失或丢失本地数据，而您尚未同意。请重新排空以查看它们。"
        )));
    }
    Ok(evicted.into_iter().map(|(pod, _)| pod).collect())
}

async fn evict(run: &Run, one: &mut Eviction) -> Result<(), Halt> {
    one.due = Instant::now() + RETRY;
    let connection = run.connect(&one.pod.object.cluster).await?;
    let call = actions::call(&Evict.write(&one.pod, &Value::Null, Timestamp::now())?).audited_as(Evict::AUDIT_CODE);
    // A dry run tells when the wait is over, and leaves no audit record every few seconds.
    let rehearsal = match one.state {
        ItemState::Held | ItemState::Unknown => {
            run.unless_halted(connection.send(call.clone().parameter("dryRun", "All"))).await?.err()
        }
        _ => None,
    };
    let refusal = match rehearsal {
        Some(error) if error.kind == ErrorKind::Unreachable && !is_passing(&error) => return Ok(()),
        Some(refusal) if is_passing(&refusal) => Some(refusal),
        _ => {
            run.begin(one.position).await?;
            connection.send(call).await.err()
        }
    };
    let (state, note): (_, Text) = match &refusal {
        None | Some(Error { status: Some(404), .. }) => (ItemState::Awaited, awaited()),
        Some(error) if is_passing(error) => {
            (ItemState::Held, budget_words(error).map_or(error.message.clone(), held_by_budget))
        }
        Some(error) => (ItemState::after(error), error.message.clone()),
    };
    one.state = state;
    run.record(one.position, state, note).await?;
    refusal.filter(is_loss_of_access).map_or(Ok(()), |error| Err(error.into()))
}

fn awaited() -> Text {
    text!("It was told to end, and has not been seen gone.", "已要求它终止，尚未看到它消失。")
}

fn held_by_budget(said: String) -> Text {
    text!("A budget refuses its eviction. {said}", "中断预算拒绝了驱逐。{said}")
}

/// A budget, a rate limit, a conflict, or a namespace that is deleting the pod anyway.
fn is_passing(error: &Error) -> bool {
    matches!(error.status, Some(409 | 429))
        || error.detail.as_ref().is_some_and(|said| said.contains("because it is being terminated"))
}
