//! The page of a list that spans clusters and namespaces.

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::list::{Freshness, ListQuery, ListSource, Page};
use kubridge_model::text;

use crate::cache::{Matches, Search};
use crate::live::{RowSource, latest};
use crate::{Connection, live};

/// Clusters times namespaces: each pair is a watch.
const MAX_SOURCES: usize = 64;

pub fn pages(
    query: ListQuery,
    connect: &dyn Fn(&str) -> Result<Connection, Error>,
) -> Result<impl Stream<Item = Result<Page, Error>> + use<>, Error> {
    let search = Search::new(&query)?;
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
        Ok(connection) => live::follow_rows(connection, query.resource.clone(), namespace.clone()).boxed(),
        Err(error) => futures::stream::iter([RowSource(Err(error))]).boxed(),
    });
    let (sources, mut known) = (latest(sources.collect(), RowSource::settled), Vec::new());
    known.resize_with(scopes.len(), || None);
    Ok(sources.map(move |sources| Ok(page(&search, &scopes, &sources, &mut known))))
}

/// `known` carries each scope's matches from one call to the next.
fn page(
    search: &Search,
    scopes: &[(String, Option<String>)],
    states: &[Option<RowSource>],
    known: &mut [Option<Matches>],
) -> Page {
    let (mut sources, mut shares) = (Vec::<ListSource>::new(), Vec::new());
    let mut namespaced = false;
    for (((cluster, namespace), state), share) in scopes.iter().cloned().zip(states).zip(known) {
        let mut source = ListSource { cluster, namespace, freshness: Freshness::Syncing(0) };
        let earlier = share.take();
        match state {
            None => {}
            Some(RowSource(Err(error))) => source.freshness = Freshness::Failed(error.clone()),
            Some(RowSource(Ok(rows))) => rows.read(|store| {
                source.namespace.clone_from(&store.collection.namespace);
                source.freshness = store.freshness.clone();
                namespaced |= store.entries().next().is_some_and(|entry| !entry.namespace.is_empty());
                *share = Some(search.refresh(store, earlier));
            }),
        }
        // For a resource without namespaces, all the namespaces of a cluster are one source.
        if !sources.iter().any(|seen| (&seen.cluster, &seen.namespace) == (&source.cluster, &source.namespace)) {
            sources.push(source);
            shares.extend(&*share);
        }
    }
    Page { sources, namespaced, ..search.page(&shares) }
}
