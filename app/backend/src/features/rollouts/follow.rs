//! The streams behind the rollout panel and the node grid.

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::text::Label;
use kubridge_model::cache::analysis;
use kubridge_model::features::rollouts::coverage::forecast::Forecast;
use kubridge_model::features::rollouts::coverage::grid::{Coverage, CoverageQuery};
use kubridge_model::features::rollouts::missing_data;
use kubridge_model::features::rollouts::missing_data::{NO_EVENTS, NO_NODES};
use kubridge_model::features::rollouts::panel::Rollout;
use kubridge_model::features::rollouts::snapshot::MissingData;
use kubridge_model::features::rollouts::{WorkloadKind, WorkloadRef};
use kubridge_model::kube::resources::{EVENTS, NODES, PODS};
use kubridge_model::kube::views::PodSpec;
use kubridge_model::list::{Freshness, search_words};
use kubridge_model::topics::ObjectState;
use serde_json::Value;

use super::sources::{Nodes, RelatedObjects};
use crate::base::pool;
use crate::cluster::watch::Scope;
use crate::features::problems::{self, Diagnosed};
use crate::live::{Objects, RowSource, latest};
use crate::{Connection, live};

/// Every term is held against every node.
const MAX_FORECAST_BYTES: usize = 256 << 10;

#[derive(Clone)]
enum Source {
    Workload(Result<ObjectState, Error>),
    Revisions(Objects),
    Problems(Diagnosed),
    Rows(RowSource),
}

/// What the sources last said.
pub(super) struct SourceValues {
    pub state: ObjectState,
    pub related: RelatedObjects,
    nodes: Nodes,
}

pub(crate) fn follow(
    connection: Connection,
    subject: WorkloadRef,
) -> impl Stream<Item = Result<Rollout, Error>> + Send {
    follow_sources(connection, &subject, false).map(move |gathered| {
        let SourceValues { state, related, .. } = &gathered?;
        let gaps = gaps(state, related, (NO_EVENTS, &related.events.freshness));
        Ok(Rollout::of(&related.snapshot(&subject.object, &state.object), gaps))
    })
}

pub(crate) fn follow_coverage(
    connection: Connection,
    query: CoverageQuery,
) -> impl Stream<Item = Result<Coverage, Error>> + Send {
    follow_sources(connection, &query.daemon_set, true).map(move |gathered| {
        search_words(&query.search)?;
        let SourceValues { state, related, nodes } = &gathered?;
        let gaps = gaps(state, related, (NO_NODES, &nodes.0.freshness));
        let snapshot = related.snapshot(&query.daemon_set.object, &state.object);
        Ok(Coverage::of(&snapshot, nodes.all().as_deref(), &query, gaps))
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
    let nodes = Nodes::read(settled_rows(connection, NODES, None).await.as_ref());
    match &nodes.0.freshness {
        Freshness::Failed(error) | Freshness::Stale { error, .. } => Err(error.clone()),
        _ => {
            let pod_spec = pod_spec.clone();
            pool::run_blocking(move || {
                let all = nodes.all().unwrap_or_default();
                Forecast::of(PodSpec::of(&pod_spec), all.into_iter().take_while(|_| !pool::is_cancelled()))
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

/// The workload and its few revisions are watched whole, the latter once for all viewers. Pods, events and nodes come from the row cache, so a
/// stream that starts again, as it does for each page of the grid, lists none of them anew.
pub(super) fn follow_sources(
    connection: Connection,
    subject: &WorkloadRef,
    with_nodes: bool,
) -> BoxStream<'static, Result<SourceValues, Error>> {
    let allowed: &[WorkloadKind] = if with_nodes { &[WorkloadKind::DaemonSet] } else { &WorkloadKind::ALL };
    let workload = match WorkloadKind::require(&subject.object, allowed) {
        Ok(workload) => workload,
        Err(error) => return futures::stream::iter([Err(error)]).boxed(),
    };
    let namespace = &subject.object.namespace;
    let collection = connection.collection(workload.revisions(), namespace.as_deref());
    let revisions = Scope { collection, labels: subject.selector.clone(), ..Scope::default() };
    let mut sources = vec![
        live::follow_object(connection.clone(), subject.object.clone()).map(Source::Workload).boxed(),
        live::follow_shared_objects(connection.clone(), revisions).map(Source::Revisions).boxed(),
        problems::follow_scope(connection.clone(), analysis::Scope::around(namespace.as_deref()))
            .map(Source::Problems)
            .boxed(),
    ];
    for resource in [PODS, EVENTS].into_iter().chain(with_nodes.then_some(NODES)) {
        sources.push(
            live::follow_rows(connection.clone(), resource.to_owned(), namespace.clone()).map(Source::Rows).boxed(),
        );
    }
    let settled = |source: &Source| match source {
        Source::Rows(rows) => rows.settled(),
        Source::Problems(answer) => crate::analysis::is_settled(answer),
        _ => true,
    };
    let cluster = connection.cluster_id().to_owned();
    latest(sources, settled).filter_map(move |values| std::future::ready(gather(&cluster, workload, &values))).boxed()
}

fn gather(cluster: &str, workload: WorkloadKind, values: &[Option<Source>]) -> Option<Result<SourceValues, Error>> {
    let rows = |index: usize| if let Some(Some(Source::Rows(rows))) = values.get(index) { Some(rows) } else { None };
    let report = if let Some(Some(Source::Problems(Ok(outcome)))) = values.get(2) { Some(outcome) } else { None };
    match values {
        [Some(Source::Workload(Err(error))), ..] => Some(Err(error.clone())),
        [Some(Source::Workload(Ok(state))), Some(Source::Revisions(revisions)), ..] => Some(Ok(SourceValues {
            related: RelatedObjects::read(cluster, workload, &state.object, revisions, rows(3), rows(4), report),
            nodes: Nodes::read(rows(5)),
            state: state.clone(),
        })),
        _ => None,
    }
}

fn gaps(state: &ObjectState, related: &RelatedObjects, further: (Label, &Freshness)) -> Vec<MissingData> {
    missing_data::gaps(
        related.workload,
        [&state.freshness, &related.revisions.freshness, &related.pods.freshness],
        further,
    )
}
