//! Following the row cache, for as long as the user's grant holds.

use std::time::Duration;

use futures::Stream;
use kubridge_model::list::Freshness;
use kubridge_model::problem::Problem;

use super::PACE;
use crate::Connection;
use crate::access::RECHECK;
use crate::cache::Rows;

/// The cached rows, or why the user cannot have them.
#[derive(Clone)]
pub struct RowSource(pub Result<Rows, Problem>);

impl RowSource {
    pub fn freshness(&self) -> Freshness {
        match &self.0 {
            Ok(rows) => rows.read(|store| store.freshness.clone()),
            Err(problem) => Freshness::Failed(problem.clone()),
        }
    }

    pub fn settled(&self) -> bool {
        !matches!(self.freshness(), Freshness::Syncing(_))
    }
}

impl Connection {
    /// Yields again whenever the rows or the user's right to them change.
    pub fn follow_rows(self, resource: String, namespace: Option<String>) -> impl Stream<Item = RowSource> + Send {
        async_stream::stream! {
            let ask = || self.grant(&resource, namespace.as_deref());
            let mut grant = ask().await;
            loop {
                let mut source = RowSource(grant.map(|grant| self.cached(&grant)));
                let mut recheck = std::pin::pin!(async {
                    tokio::time::sleep(RECHECK).await;
                    ask().await
                });
                grant = loop {
                    yield source.clone();
                    let rest = if source.settled() { PACE / 2 } else { Duration::ZERO };
                    let Ok(rows) = &mut source.0 else { break recheck.await };
                    tokio::select! {
                        grant = &mut recheck => break grant,
                        // Without a rest, each change on a busy cluster would wake every viewer.
                        () = async { tokio::time::sleep(rest).await; rows.changed().await } => {}
                    }
                };
            }
        }
    }
}
