//! Helm's releases. Each Secret is read with the user's own rights, and nothing is kept of it but a [`summary`].

mod drift;
mod objects;
mod stored;
pub(crate) mod summary;
mod texts;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::paging::clamp_page;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::cache::unchecked::{self, Source, Unchecked};
use kubridge_model::features::helm::records::{ListRecords, Record};
use kubridge_model::features::helm::{PAGE_SIZE, Releases, ReleasesQuery};
use kubridge_model::list::search_words;
use kubridge_model::text;

pub use self::drift::drift;
pub use self::objects::follow_objects;
pub use self::texts::texts;
use crate::{Connect, Connection, analysis};

/// How many Secrets or objects one viewer reads at a time.
const CONCURRENCY: usize = 8;

/// The newest revision of each release.
pub fn follow(
    query: ReleasesQuery,
    connect: Connect<'_>,
) -> Result<impl Stream<Item = Result<Releases, Error>> + Send + use<>, Error> {
    let (words, namespaces) = (search_words(&query.search)?, query.namespaces.clone());
    pages(query, connect, move |all| {
        let is_wanted = |record: &&Record| {
            let parts = [record.name(), &record.row.namespace, record.status()];
            (namespaces.is_empty() || namespaces.iter().any(|one| **one == *record.row.namespace))
                && words.iter().all(|word| parts.iter().any(|part| part.contains(word)))
        };
        Record::newest(all).filter(is_wanted).collect()
    })
}

/// The newest revisions of one release.
pub fn follow_release(
    release: ObjectRef,
    connect: Connect<'_>,
) -> Result<impl Stream<Item = Result<Releases, Error>> + Send + use<>, Error> {
    let (ObjectRef { cluster, namespace, name, .. }, qualified) = (release.clone(), release.qualified_name());
    let query = ReleasesQuery {
        clusters: vec![cluster],
        namespaces: vec![namespace.unwrap_or_default()],
        ..Default::default()
    };
    let revisions = pages(query, connect, move |all| all.iter().filter(|record| record.name() == name).collect())?;
    Ok(revisions.map(move |found| match found? {
        found if found.total > 0 || !found.unchecked.is_empty() => Ok(found),
        _ => Err(Error::new(
            ErrorKind::NotFound,
            text!("There is no Helm release {qualified}.", "Helm 发布 {qualified} 不存在。"),
        )),
    }))
}

/// Only the Secrets of the page that is shown are read.
fn pages<Pick: Fn(&[Record]) -> Vec<&Record> + Send + 'static>(
    query: ReleasesQuery,
    connect: Connect<'_>,
    pick: Pick,
) -> Result<impl Stream<Item = Result<Releases, Error>> + Send + use<Pick>, Error> {
    let follow = |connection, scope| analysis::follow(connection, ListRecords(scope)).boxed();
    let answers = analysis::across(&query.clusters, &query.namespaces, connect, follow)?;
    let connections: Vec<_> = query.clusters.iter().filter_map(|cluster| connect(cluster).ok()).collect();
    Ok(answers.then(move |sources| {
        let of_cluster = |cluster: &str| connections.iter().find(|one| one.cluster_id() == cluster);
        let reports = unchecked::reports(&sources).filter_map(|(cluster, report)| Some((of_cluster(cluster)?, report)));
        let all: Vec<_> = reports
            .flat_map(|(connection, report)| pick(report).into_iter().map(move |one| (connection, one)))
            .collect();
        let (total, page) = (all.len(), clamp_page(query.page, all.len(), PAGE_SIZE));
        let shown = all
            .into_iter()
            .skip(page * PAGE_SIZE)
            .take(PAGE_SIZE)
            .map(|(connection, one)| (connection.clone(), one.clone()));
        complete(shown.collect(), Releases { page, total, ..Releases::default() }, sources)
    }))
}

async fn complete(
    shown: Vec<(Connection, Record)>,
    releases: Releases,
    sources: Vec<Source<Vec<Record>>>,
) -> Result<Releases, Error> {
    unchecked::require_any(&sources)?;
    let reads = futures::stream::iter(shown).map(async |(connection, record)| {
        (record.release(connection.cluster_id()), summary::of(&connection, &record).await)
    });
    let (mut items, mut unchecked) = (Vec::new(), Unchecked::of(&sources));
    for (release, (revision, failure)) in reads.buffered(CONCURRENCY).boxed().collect::<Vec<_>>().await {
        items.push((release, revision));
        unchecked.gaps.extend(failure.map(|error| error.message).filter(|message| !unchecked.gaps.contains(message)));
    }
    Ok(Releases { items, unchecked, ..releases })
}
