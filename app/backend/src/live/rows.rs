//! Following the row cache, for as long as the user's grant holds.

use std::time::Duration;

use futures::Stream;
use kubridge_model::base::error::Error;
use kubridge_model::list::Freshness;

use super::latest::PACE;
use crate::cache::Rows;
use crate::cluster::access::RECHECK;
use crate::{Connection, cache};

/// The cached rows, or why the user cannot have them.
#[derive(Clone)]
pub struct RowSource(pub Result<Rows, Error>);

impl RowSource {
    pub fn freshness(&self) -> Freshness {
        match &self.0 {
            Ok(rows) => rows.read(|store| store.freshness.clone()),
            Err(error) => Freshness::Failed(error.clone()),
        }
    }

    pub fn settled(&self) -> bool {
        !matches!(self.freshness(), Freshness::Syncing(_))
    }

    fn is_unconfirmed(&self) -> bool {
        self.0.as_ref().is_ok_and(|rows| !rows.is_confirmed())
    }
}

/// Yields again whenever the rows or the user's right to them change.
pub fn follow_rows(
    connection: Connection,
    resource: String,
    namespace: Option<String>,
) -> impl Stream<Item = RowSource> + Send {
    async_stream::stream! {
        let ask = || connection.grant(&resource, namespace.as_deref());
        let (mut grant, mut unconfirmed) = (ask().await, false);
        loop {
            let mut source = RowSource(grant.map(|grant| cache::rows(&connection, &grant)));
            let mut recheck = std::pin::pin!(async {
                tokio::time::sleep(RECHECK).await;
                ask().await
            });
            grant = loop {
                // When an outage ends, the watch can be back before the review is. The old rows stay for one more.
                if std::mem::take(&mut unconfirmed)
                    && source.is_unconfirmed()
                    && matches!(source.freshness(), Freshness::Failed(_))
                {
                    break recheck.await;
                }
                unconfirmed = source.is_unconfirmed();
                yield source.clone();
                let rest = if source.settled() { PACE / 2 } else { Duration::ZERO };
                let Ok(rows) = &mut source.0 else { break recheck.await };
                tokio::select! {
                    grant = &mut recheck => break grant,
                    // Without a rest, each change on a busy cluster would wake every viewer.
                    () = async { tokio::time::sleep(rest).await; rows.changed().await }, if !unconfirmed => {}
                }
            };
        }
    }
}
