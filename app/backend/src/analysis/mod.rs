//! Running an [`Analysis`] once for all the viewers of a cluster who have the same rights.
//!
//! A worker reads only what a viewer has handed it a grant for. A viewer takes a report only while they hold a grant
//! for everything that it was made from. One who is refused something moves to the worker of those who lack the same.

mod across;
mod parts;
mod reader;
mod rights;
mod sources;
mod worker;

use futures::{FutureExt, Stream};
use kubridge_model::base::error::Error;
use kubridge_model::cache::analysis::{Analysis, Gap, Outcome};

pub use self::across::{across, is_settled};
use self::rights::Rights;
use self::worker::Worker;
use crate::Connection;

pub type Answer<A> = Result<Outcome<<A as Analysis>::Report>, Error>;

/// Whether [`follow`] would find it at work.
pub fn is_running<A: Analysis>(connection: &Connection, analysis: &A) -> bool {
    Worker::is_running(connection, analysis)
}

pub fn follow<A: Analysis>(connection: Connection, analysis: A) -> impl Stream<Item = Answer<A>> + Send {
    async_stream::stream! {
        let (mut rights, mut shown) = (Rights::default(), None::<Outcome<A::Report>>);
        loop {
            let refused = rights.refused();
            let (worker, mut published) = Worker::join(&connection, &analysis, &refused);
            let mut review = rights.review(&connection).boxed();
            loop {
                let now = published.borrow_and_update().clone();
                if rights.want(&now.wanted) {
                    review = rights.review(&connection).boxed();
                }
                if rights.is_known() {
                    worker.offer(now.missing.iter().filter_map(|collection| rights.grant(collection)));
                    match (rights.expired(), now.answer) {
                        (Some(lease), _) => {
                            let gap = Gap { resource: String::new(), freshness: lease.staleness(connection.cluster_id()) };
                            let stale = shown.clone().map(|last| Outcome { gaps: [gap].into_iter().chain(last.gaps.iter().cloned()).collect(), ..last });
                            yield stale.ok_or_else(|| lease.error(connection.cluster_id()));
                        }
                        (None, Some(answer)) => {
                            shown = answer.as_ref().ok().cloned();
                            yield answer;
                        }
                        (None, None) => {}
                    }
                }
                tokio::select! {
                    changed = published.changed() => if changed.is_err() { return },
                    decisions = &mut review => {
                        rights.note(decisions);
                        if rights.refused() != refused {
                            break;
                        }
                        review = rights.review(&connection).boxed();
                    }
                    () = rights.expiry() => {}
                }
            }
        }
    }
}
