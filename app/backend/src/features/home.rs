//! The home page's counts, rollouts and warnings.

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::features::home::Overview;
use kubridge_model::features::home::counts::{Count, Share, overview};
use kubridge_model::{kinds, text};

use crate::features::problems;
use crate::live::{latest, with_latest};
use crate::{Connection, analysis};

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
    let mut scopes = Scope::covering(&namespaces);
    scopes.extend((with_nodes && !namespaces.is_empty()).then_some(Scope::ClusterObjects));
    let follow = |scope: &Scope| {
        let counts = analysis::follow(connection.clone(), Count(scope.clone()));
        with_latest(counts, problems::follow_verdicts(connection.clone(), scope.clone())).boxed()
    };
    let answers =
        latest(scopes.iter().map(follow).collect(), |(counts, _)| counts.as_ref().map_or(true, |one| one.is_settled()));
    Ok(answers.map(move |answers| {
        let shares = scopes.iter().zip(&answers).map(|(scope, answer)| Share {
            scope,
            counts: answer.as_ref().map(|(counts, _)| counts),
            verdicts: answer.as_ref().and_then(|(_, verdicts)| verdicts.as_deref()),
        });
        Ok(overview(&shares.collect::<Vec<_>>(), kinds::title))
    }))
}
