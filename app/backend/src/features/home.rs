//! The home page, from the row cache.

use futures::{Stream, StreamExt};
use jiff::Timestamp;
use kubridge_model::base::error::Error;
use kubridge_model::features::home::Overview;
use kubridge_model::features::home::counts::{CountedRow, OverviewBuilder, WATCHED};
use kubridge_model::list::Freshness;
use kubridge_model::{kinds, text};

use crate::live::{RowSource, latest};
use crate::{Connection, live};

const MAX_NAMESPACES: usize = 10;

pub fn follow(
    connection: Connection,
    namespaces: Vec<String>,
    with_nodes: bool,
) -> Result<impl Stream<Item = Result<Overview, Error>> + Send, Error> {
    if namespaces.len() > MAX_NAMESPACES {
        return Err(Error::invalid(text!(
            "The overview spans at most {MAX_NAMESPACES} namespaces. Pick fewer, or all namespaces.",
            "概览最多包含 {MAX_NAMESPACES} 个名称空间。请少选一些，或选择全部名称空间。"
        )));
    }
    let mut scopes = Vec::new();
    for (resource, _) in WATCHED.into_iter().filter(|(resource, _)| with_nodes || *resource != "nodes") {
        match namespaces.is_empty() || resource == "nodes" {
            true => scopes.push((resource, None)),
            false => scopes.extend(namespaces.iter().map(|one| (resource, Some(one.clone())))),
        }
    }
    let follow = |(resource, one): &(&str, Option<String>)| {
        live::follow_rows(connection.clone(), (*resource).into(), one.clone())
    };
    let sources = latest(scopes.iter().map(|scope| follow(scope).boxed()).collect(), RowSource::settled);
    Ok(sources.map(move |sources| {
        Ok(overview(&scopes.iter().map(|(resource, _)| *resource).zip(sources).collect::<Vec<_>>()))
    }))
}

fn overview(sources: &[(&str, Option<RowSource>)]) -> Overview {
    let mut census = OverviewBuilder::new(Timestamp::now());
    for (resource, source) in sources {
        if let Some(RowSource(Ok(rows))) = source {
            rows.read(|store| {
                let rows = store.entries().map(|row| CountedRow {
                    namespace: &row.namespace,
                    name: &row.name,
                    created: &row.created,
                    deleting: row.deleting,
                    health: row.health,
                    node: row.node.as_deref(),
                    columns: &store.columns,
                    cells: &row.cells,
                });
                census.add_rows(resource, rows);
            });
        }
        census.add_freshness(resource, source.as_ref().map_or(Freshness::Syncing(0), RowSource::freshness));
    }
    census.overview(kinds::title)
}
