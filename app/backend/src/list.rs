//! The pages and the CSV of a list that spans clusters and namespaces.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use kubridge_model::cache::verdicts::Verdicts;
use kubridge_model::list::{CsvRequest, Freshness, ListQuery, ListSource, Page, csv};
use kubridge_model::text;

use crate::base::pool;
use crate::cache::{Matches, Search};
use crate::live::{RowSource, latest, with_latest};
use crate::{Connect, Connection, live};

/// Clusters times namespaces: each pair is a watch.
const MAX_SOURCES: usize = 64;

/// Of the rows of a resource, in one namespace or in all.
type FollowVerdicts = fn(Connection, String, Option<String>) -> BoxStream<'static, Arc<Verdicts>>;
/// A cluster, and one namespace or all.
type Scope = (String, Option<String>);
type Source = (RowSource, Option<Arc<Verdicts>>);

pub fn pages(
    query: ListQuery,
    connect: Connect<'_>,
    follow_verdicts: FollowVerdicts,
) -> Result<impl Stream<Item = Result<Page, Error>> + use<>, Error> {
    let search = Search::new(&query)?.with_cluster_names(cluster_names(&query, connect));
    let (scopes, sources) = follow_sources(query, connect, follow_verdicts)?;
    let mut known = Vec::new();
    Ok(sources.map(move |sources| {
        let (frame, shares) = gather(&search, &scopes, &sources, &mut known);
        Ok(Page { sources: frame.sources, namespaced: frame.namespaced, ..search.page(&shares) })
    }))
}

/// All rows that match. A file cannot say that it is stale or incomplete, so there is none unless every source is live.
pub async fn csv(
    CsvRequest { query, columns, language }: CsvRequest,
    connect: Connect<'_>,
    follow_verdicts: FollowVerdicts,
) -> Result<String, Error> {
    let search = Search::unpaged(&query)?.with_cluster_names(cluster_names(&query, connect));
    let (scopes, sources) = follow_sources(query, connect, follow_verdicts)?;
    let are_settled = |all: &Vec<Option<Source>>| all.iter().all(|source| source.as_ref().is_some_and(is_settled));
    let mut settled = sources.filter(|all| std::future::ready(are_settled(all))).boxed();
    let sources = settled.next().await.unwrap_or_default();
    pool::run_blocking(move || {
        let mut known = Vec::new();
        let (frame, shares) = gather(&search, &scopes, &sources, &mut known);
        if let Some(error) = frame.first_error() {
            return Err(error.clone());
        }
        let (page, rows) = search.page_and_rows(&shares);
        let rows = rows.take_while(|_| !pool::is_cancelled());
        csv::write(&Page { namespaced: frame.namespaced, ..page }, rows, &columns, language)
    })
    .await?
}

fn cluster_names(query: &ListQuery, connect: Connect<'_>) -> HashMap<String, String> {
    query.clusters.iter().filter_map(|id| Some((id.clone(), connect(id).ok()?.cluster_name()))).collect()
}

fn follow_sources(
    query: ListQuery,
    connect: Connect<'_>,
    follow_verdicts: FollowVerdicts,
) -> Result<(Vec<Scope>, impl Stream<Item = Vec<Option<Source>>> + use<>), Error> {
    let namespaces: Vec<_> =
        if query.namespaces.is_empty() { vec![None] } else { query.namespaces.into_iter().map(Some).collect() };
    if query.clusters.len() * namespaces.len() > MAX_SOURCES {
        return Err(Error::invalid(text!(
            "A list spans at most {MAX_SOURCES} pairs of a cluster and a namespace. Pick fewer, or all namespaces.",
            "一个列表最多包含 {MAX_SOURCES} 组集群与名称空间。请少选一些，或选择全部名称空间。"
        )));
    }
    let scopes = query.clusters.iter().flat_map(|cluster| namespaces.iter().map(|one| (cluster.clone(), one.clone())));
    let scopes: Vec<_> = scopes.collect();
    let sources = scopes.iter().map(|(cluster, namespace)| match connect(cluster) {
        Ok(connection) => {
            let verdicts = follow_verdicts(connection.clone(), query.resource.clone(), namespace.clone());
            with_latest(live::follow_rows(connection, query.resource.clone(), namespace.clone()), verdicts).boxed()
        }
        Err(error) => futures::stream::iter([(RowSource(Err(error)), None)]).boxed(),
    });
    let sources = latest(sources.collect(), is_settled);
    Ok((scopes, sources))
}

fn is_settled((rows, verdicts): &Source) -> bool {
    rows.settled() && (verdicts.is_some() || rows.0.is_err())
}

/// Those of some rows of a list that its live sources no longer have.
pub async fn gone(
    query: ListQuery,
    mut rows: Vec<Target>,
    connect: impl Fn(&str) -> Result<Connection, Error>,
) -> Result<Vec<Target>, Error> {
    let scope = |row: &Target| {
        (row.object.cluster.clone(), row.object.namespace.clone().filter(|_| !query.namespaces.is_empty()))
    };
    let mut live = HashMap::new();
    for (cluster, namespace) in rows.iter().map(scope).collect::<HashSet<_>>().into_iter().take(MAX_SOURCES) {
        let mut sources = live::follow_rows(connect(&cluster)?, query.resource.clone(), namespace.clone()).boxed();
        live.extend(sources.next().await.and_then(|source| source.0.ok()).map(|source| ((cluster, namespace), source)));
    }
    rows.retain(|row| {
        live.get(&scope(row))
            .is_some_and(|source| source.read(|store| store.freshness == Freshness::Live && !store.has(row)))
    });
    Ok(rows)
}

/// A page that has only its sources, and the share of each. `known` carries those from one call to the next.
fn gather<'a>(
    search: &Search,
    scopes: &[Scope],
    states: &[Option<Source>],
    known: &'a mut Vec<Option<Matches>>,
) -> (Page, Vec<&'a Matches>) {
    known.resize_with(scopes.len(), || None);
    let (mut sources, mut shares) = (Vec::<ListSource>::new(), Vec::new());
    let mut namespaced = false;
    for (((cluster, namespace), state), share) in scopes.iter().cloned().zip(states).zip(known) {
        let mut source = ListSource { cluster, namespace, freshness: Freshness::Syncing(0) };
        let earlier = share.take();
        match state {
            None => {}
            Some((RowSource(Err(error)), _)) => source.freshness = Freshness::Failed(error.clone()),
            Some((RowSource(Ok(rows)), verdicts)) => rows.read(|store| {
                source.namespace.clone_from(&store.collection.namespace);
                source.freshness = store.freshness.clone();
                namespaced |= store.entries().next().is_some_and(|entry| !entry.namespace.is_empty());
                *share = Some(search.refresh(store, &verdicts.clone().unwrap_or_default(), earlier));
            }),
        }
        // For a resource without namespaces, all the namespaces of a cluster are one source.
        if !sources.iter().any(|seen| (&seen.cluster, &seen.namespace) == (&source.cluster, &source.namespace)) {
            sources.push(source);
            shares.extend(&*share);
        }
    }
    (Page { sources, namespaced, ..Page::default() }, shares)
}
