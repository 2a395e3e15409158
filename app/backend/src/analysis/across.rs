//! Following one analysis in each of the chosen clusters and namespaces.

use futures::StreamExt;
use futures::stream::BoxStream;
use kubridge_model::base::error::Error;
use kubridge_model::cache::analysis::{Outcome, Scope};
use kubridge_model::cache::unchecked::Source;
use kubridge_model::text;

use crate::live::latest;
use crate::{Connect, Connection};

/// Each can be some dozens of watches.
const MAX_SCOPES: usize = 64;

pub fn is_settled<Report>(answer: &Result<Outcome<Report>, Error>) -> bool {
    answer.as_ref().map_or(true, Outcome::is_settled)
}

/// No `namespaces` means all. With many, the reports hold all too.
pub fn across<Report: Send + Sync + 'static>(
    clusters: &[String],
    namespaces: &[String],
    connect: Connect<'_>,
    follow: impl Fn(Connection, Scope) -> BoxStream<'static, Result<Outcome<Report>, Error>>,
) -> Result<BoxStream<'static, Vec<Source<Report>>>, Error> {
    let scopes = Scope::covering(namespaces);
    if clusters.len() * scopes.len() > MAX_SCOPES {
        return Err(Error::invalid(text!(
            "This page spans at most {MAX_SCOPES} pairs of a cluster and a namespace. Pick fewer, or all namespaces.",
            "此页面最多涵盖 {MAX_SCOPES} 组集群与名称空间。请少选一些，或选择全部名称空间。"
        )));
    }
    let pairs = clusters.iter().flat_map(|cluster| scopes.iter().map(move |scope| (cluster, scope)));
    let started = pairs.map(|(cluster, scope)| match connect(cluster) {
        Ok(connection) => (cluster.clone(), follow(connection, scope.clone())),
        Err(error) => (cluster.clone(), futures::stream::iter([Err(error)]).boxed()),
    });
    let (clusters, answers): (Vec<_>, Vec<_>) = started.unzip();
    Ok(latest(answers, is_settled).map(move |answers| clusters.iter().cloned().zip(answers).collect()).boxed())
}
