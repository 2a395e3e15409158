//! Turning a topic into a stream of whole values.

mod objects;
mod rows;

use std::time::Duration;

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::features::devices;
use kubridge_model::topics::Topic;
use serde::Serialize;
use serde_json::value::RawValue;

pub use self::objects::Objects;
pub use self::rows::RowSource;
use crate::{Console, Principal};

/// The least time between two values of a topic. Changes that come faster are sent together.
const PACE: Duration = Duration::from_millis(100);
/// How long a first value waits for its sources, so that a reconnecting page does not flash "loading".
const SETTLE: Duration = Duration::from_millis(400);

pub type Answers = BoxStream<'static, Result<Box<RawValue>, Error>>;

impl Console {
    /// Starts afresh whenever the console's clusters change, so that no topic outlives its cluster or credential.
    pub fn follow(&self, principal: &Principal, topic: Topic) -> Answers {
        let (console, principal, mut changes) = (self.clone(), principal.clone(), self.registry.changes());
        async_stream::stream! {
            loop {
                let answers = console.answer(&principal, topic.clone()).chain(futures::stream::pending());
                for await answer in answers.take_until(changes.changed()) {
                    yield answer;
                }
            }
        }
        .boxed()
    }

    fn answer(&self, principal: &Principal, topic: Topic) -> Answers {
        let connect = |cluster: &str| self.connect(principal, cluster);
        let started = match topic {
            Topic::Clusters => Ok(answers(futures::stream::iter([Ok(self.registry.roster())]))),
            Topic::List(query) => crate::list::pages(query, &connect).map(answers),
            Topic::Inventory(query) => connect(&query.cluster).map(|to| answers(to.follow_inventory(query))),
            Topic::Diagnosis(claim) => connect(&claim.cluster).map(|to| answers(to.follow_diagnosis(claim))),
            Topic::Sheet(object) if [devices::CLASSES, devices::TEMPLATES].contains(&object.resource.as_str()) => {
                connect(&object.cluster).map(|to| answers(to.follow_device_sheet(object)))
            }
            Topic::Sheet(object) => connect(&object.cluster).map(|connection| answers(connection.follow_sheet(object))),
            Topic::Overview(cluster, namespaces, nodes) => {
                connect(&cluster).and_then(|connection| connection.follow_overview(namespaces, nodes)).map(answers)
            }
            Topic::Object(object) => {
                connect(&object.cluster).map(|connection| answers(connection.follow_object(object)))
            }
            Topic::Rollout(subject) => connect(&subject.object.cluster).map(|to| answers(to.follow_rollout(subject))),
            Topic::Coverage(query) => {
                connect(&query.daemon_set.object.cluster).map(|to| answers(to.follow_coverage(query)))
            }
        };
        started.unwrap_or_else(|error| futures::stream::iter([Err(error)]).boxed())
    }
}

/// Leaves out each value that repeats the one before.
fn answers<T: Serialize + PartialEq + Send>(values: impl Stream<Item = Result<T, Error>> + Send + 'static) -> Answers {
    async_stream::stream! {
        let mut last = None;
        for await value in values {
            if last.as_ref() != Some(&value) {
                let answer = value.as_ref().map_err(Error::clone);
                let answer = answer.and_then(|value| serde_json::value::to_raw_value(value).map_err(Error::internal));
                last = Some(value);
                yield answer;
            }
        }
    }
    .boxed()
}

/// The latest value of each source, whenever one changes. No source waits for another: one that has not spoken yet
/// is `None`. The first value waits a moment for `settled` to hold for all.
pub fn latest<T: Clone + Send + 'static>(
    sources: Vec<BoxStream<'static, T>>,
    settled: fn(&T) -> bool,
) -> impl Stream<Item = Vec<Option<T>>> + Send {
    let mut values: Vec<Option<T>> = vec![None; sources.len()];
    let numbered = sources.into_iter().enumerate().map(|(index, source)| source.map(move |value| (index, value)));
    let mut changes = futures::stream::select_all(numbered);
    async_stream::stream! {
        let mut due = std::pin::pin!(tokio::time::sleep(SETTLE));
        let (mut changed, mut begun) = (true, false);
        loop {
            let early = !begun && values.iter().all(|value| value.as_ref().is_some_and(settled));
            if changed && (early || due.is_elapsed()) {
                yield values.clone();
                (changed, begun) = (false, true);
                due.as_mut().reset(tokio::time::Instant::now() + PACE);
            }
            tokio::select! {
                Some((index, value)) = changes.next() => (values[index], changed) = (Some(value), true),
                () = &mut due, if changed => {}
                else => break,
            }
        }
    }
}
