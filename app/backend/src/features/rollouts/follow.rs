//! The streams behind the rollout panel and the node grid.

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::text::Label;
use kubridge_model::features::rollouts::coverage::forecast::Forecast;
use kubridge_model::features::rollouts::coverage::grid::{Coverage, CoverageQuery};
use kubridge_model::features::rollouts::panel::Rollout;
use kubridge_model::features::rollouts::scene::Gap;
use kubridge_model::features::rollouts::{Workload, WorkloadRef};
use kubridge_model::list::{Freshness, search_words};
use kubridge_model::topics::ObjectState;
use serde_json::Value;

use super::sources::{Nodes, RelatedObjects};
use crate::base::pool;
use crate::cluster::watch::Scope;
use crate::live::{Objects, RowSource, latest};
use crate::{Connection, live};

/// Every term is held against every node.
const MAX_FORECAST_BYTES: usize = 256 << 10;

const NO_REVISIONS: Label = Label(
    "Without the revisions there is no history or rollback, and old pods cannot be told from new ones.",
    "无法读取版本，因此没有历史记录，不能回滚，也无法区分新旧容器组。",
);
const NO_REPLICA_SETS: Label = Label(
    "Without the ReplicaSets there is no history or rollback, and the pods and their failures are not known.",
    "无法读取副本集，因此没有历史记录，不能回滚，也不知道有哪些容器组及其失败原因。",
);
const NO_PODS: Label = Label(
    "Without the pods, their states and the causes of their failures are not known.",
    "无法读取容器组，因此不知道它们的状态和失败原因。",
);
const NO_EVENTS: Label = Label(
    "Without the events the timeline lacks its steps, and failing probes, mounts and refused pods may go unexplained.",
    "无法读取事件，因此时间线缺少步骤，探针失败、挂载失败和创建被拒绝的原因也可能无法显示。",
);
const NO_NODES: Label = Label(
    "Without the nodes, only those that have a pod are shown, and none is known to be excluded.",
    "无法读取节点，因此仅显示已有容器组的节点，也无法判断哪些节点被排除。",
);

#[derive(Clone)]
enum Source {
    Workload(Result<ObjectState, Error>),
    Revisions(Objects),
    Rows(RowSource),
}

/// What the sources last said.
pub(super) struct RolloutSnapshot {
    pub state: ObjectState,
    pub related: RelatedObjects,
    nodes: Nodes,
}

pub(crate) fn follow(
    connection: Connection,
    subject: WorkloadRef,
) -> impl Stream<Item = Result<Rollout, Error>> + Send {
    snapshots(connection, &subject, false).map(move |snapshot| {
        let RolloutSnapshot { state, related, .. } = &snapshot?;
        let gaps = gaps(state, related, (NO_EVENTS, &related.events.freshness));
        Ok(Rollout::of(&related.scene(&subject.object, &state.object), gaps))
    })
}

pub(crate) fn follow_coverage(
    connection: Connection,
    query: CoverageQuery,
) -> impl Stream<Item = Result<Coverage, Error>> + Send {
    snapshots(connection, &query.daemon_set, true).map(move |snapshot| {
        search_words(&query.search)?;
        let RolloutSnapshot { state, related, nodes } = &snapshot?;
        let gaps = gaps(state, related, (NO_NODES, &nodes.0.freshness));
        let scene = related.scene(&query.daemon_set.object, &state.object);
        Ok(Coverage::of(&scene, nodes.all().as_deref(), &query, gaps))
    })
}

/// Where a DaemonSet with this pod spec would run, as the nodes are now.
pub async fn forecast(connection: &Connection, pod_spec: &Value) -> Result<Forecast, Error> {
    if pod_spec.to_string().len() > MAX_FORECAST_BYTES {
        let most = MAX_FORECAST_BYTES >> 10;
        return Err(Error::invalid(kubridge_model::text!(
            "Its node selector, affinity and tolerations are larger than the {most} KiB that are previewed.",
            "其节点选择器、亲和性与容忍超过了可预览的 {most} KiB 上限。"
        )));
    }
    let nodes = Nodes::read(settled_rows(connection, "nodes", None).await.as_ref());
    match &nodes.0.freshness {
        Freshness::Failed(error) | Freshness::Stale { error, .. } => Err(error.clone()),
        _ => {
            let pod_spec = pod_spec.clone();
            pool::run_blocking(move || {
                let all = nodes.all().unwrap_or_default();
                Forecast::of(&pod_spec, all.into_iter().take_while(|_| !pool::is_cancelled()))
            })
            .await
        }
    }
}

/// Cached rows, once their first list has ended or failed.
pub(super) async fn settled_rows(
    connection: &Connection,
    resource: &str,
    namespace: Option<&str>,
) -> Option<RowSource> {
    let sources = live::follow_rows(connection.clone(), resource.to_owned(), namespace.map(str::to_owned));
    sources.filter(|source| std::future::ready(source.settled())).boxed().next().await
}

/// The workload and its few revisions are watched whole. Pods, events and nodes come from the row cache, so a
/// stream that starts again, as it does for each page of the grid, lists none of them anew.
pub(super) fn snapshots(
    connection: Connection,
    subject: &WorkloadRef,
    with_nodes: bool,
) -> BoxStream<'static, Result<RolloutSnapshot, Error>> {
    let allowed: &[Workload] = if with_nodes { &[Workload::DaemonSet] } else { &Workload::ALL };
    let workload = match super::workload(&subject.object, allowed) {
        Ok(workload) => workload,
        Err(error) => return futures::stream::iter([Err(error)]).boxed(),
    };
    let namespace = &subject.object.namespace;
    let collection = connection.collection(workload.revisions(), namespace.as_deref());
    let revisions = Scope { collection, labels: subject.selector.clone(), ..Scope::default() };
    let mut sources = vec![
        live::follow_object(connection.clone(), subject.object.clone()).map(Source::Workload).boxed(),
        live::follow_objects(connection.clone(), revisions).map(Source::Revisions).boxed(),
    ];
    for resource in ["pods", "events"].into_iter().chain(with_nodes.then_some("nodes")) {
        sources.push(
            live::follow_rows(connection.clone(), resource.to_owned(), namespace.clone()).map(Source::Rows).boxed(),
        );
    }
    let settled = |source: &Source| if let Source::Rows(rows) = source { rows.settled() } else { true };
    latest(sources, settled).filter_map(move |values| std::future::ready(snapshot(workload, &values))).boxed()
}

fn snapshot(workload: Workload, values: &[Option<Source>]) -> Option<Result<RolloutSnapshot, Error>> {
    let rows = |index: usize| if let Some(Some(Source::Rows(rows))) = values.get(index) { Some(rows) } else { None };
    match values {
        [Some(Source::Workload(Err(error))), ..] => Some(Err(error.clone())),
        [Some(Source::Workload(Ok(state))), Some(Source::Revisions(revisions)), ..] => Some(Ok(RolloutSnapshot {
            related: RelatedObjects::read(workload, &state.object, revisions, rows(2), rows(3)),
            nodes: Nodes::read(rows(4)),
            state: state.clone(),
        })),
        _ => None,
    }
}

fn gaps(state: &ObjectState, related: &RelatedObjects, further: (Label, &Freshness)) -> Vec<Gap> {
    // The workload itself is at worst stale, and what is stale has no consequence to tell.
    let own = (Label("", ""), &state.freshness);
    let no_revisions = if related.workload == Workload::Deployment { NO_REPLICA_SETS } else { NO_REVISIONS };
    let parts = [own, (no_revisions, &related.revisions.freshness), (NO_PODS, &related.pods.freshness), further];
    let gaps = parts.into_iter().filter(|(_, freshness)| **freshness != Freshness::Live);
    gaps.map(|(consequence, freshness)| Gap { consequence: consequence.into(), freshness: freshness.clone() }).collect()
}
