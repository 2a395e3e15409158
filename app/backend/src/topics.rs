//! Which feature answers each topic.

use futures::stream::BoxStream;
use futures::{Stream, StreamExt};
use kubridge_model::base::cluster::ClusterListQuery;
use kubridge_model::base::error::Error;
use kubridge_model::base::live::LiveQuery;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::{Section, SectionsQuery};
use kubridge_model::features::home::OverviewQuery;
use kubridge_model::features::network::TrafficQuery;
use kubridge_model::features::problems::{ObjectProblemsQuery, ReadersQuery, used_by};
use kubridge_model::features::rollouts::panel::RolloutQuery;
use kubridge_model::kube::dra::{CLASSES, TEMPLATES};
use kubridge_model::kube::resources::{CRON_JOBS, NODES};
use kubridge_model::list::CsvRequest;
use kubridge_model::topics::{ObjectQuery, Topic};
use serde::Serialize;

use crate::features::{access, changes, devices, helm, home, network, nodes, problems, rollouts, workloads};
use crate::live::Answers;
use crate::{Connect, Connection, Console, Principal, detail, list, live, operations};

/// Starts afresh whenever the console's clusters change, so that no topic outlives its cluster or credential.
pub fn follow(console: &Console, principal: &Principal, topic: Topic) -> Answers {
    let (console, principal, mut changes) = (console.clone(), principal.clone(), console.registry.changes());
    async_stream::stream! {
        loop {
            let answers = start(&console, &principal, topic.clone()).chain(futures::stream::pending());
            for await answer in answers.take_until(changes.changed()) {
                yield answer;
            }
        }
    }
    .boxed()
}

fn start(console: &Console, principal: &Principal, topic: Topic) -> Answers {
    let connect = |cluster: &str| console.connect(principal, cluster);
    match topic {
        Topic::Clusters => {
            answer(ClusterListQuery, |_| Ok(futures::stream::iter([Ok(console.registry.cluster_list())])))
        }
        Topic::List(query) => answer(query, |query| list::pages(query, &connect, problems::follow_list_verdicts)),
        Topic::Object(query) => {
            answer(query, |ObjectQuery(object)| Ok(live::follow_object(connect(&object.cluster)?, object)))
        }
        Topic::Sections(query) => {
            answer(query, |SectionsQuery(object)| Ok(sections(connect(&object.cluster)?, object)))
        }
        Topic::Overview(query) => answer(query, |OverviewQuery(cluster, namespaces, nodes)| {
            home::follow(connect(&cluster)?, namespaces, nodes)
        }),
        Topic::Rollout(query) => {
            answer(query, |RolloutQuery(subject)| Ok(rollouts::follow(connect(&subject.object.cluster)?, subject)))
        }
        Topic::Coverage(query) => {
            answer(query, |query| Ok(rollouts::follow_coverage(connect(&query.daemon_set.object.cluster)?, query)))
        }
        Topic::Inventory(query) => {
            answer(query, |query| Ok(devices::follow_inventory(connect(&query.cluster)?, query)))
        }
        Topic::WorkloadClaims(query) => {
            answer(query, |query| Ok(devices::follow_workload_claims(connect(&query.0.object.cluster)?, query)))
        }
        Topic::Problems(query) => answer(query, |query| problems::follow(query, &connect)),
        Topic::ObjectProblems(query) => answer(query, |ObjectProblemsQuery(target)| {
            Ok(problems::follow_object(connect(&target.object.cluster)?, target))
        }),
        Topic::Changes(query) => answer(query, |query| changes::follow(console, principal, query)),
        Topic::Releases(query) => answer(query, |query| helm::follow(query, &connect)),
        Topic::Release(query) => answer(query, |query| helm::follow_release(query.0, &connect)),
        Topic::ReleaseObjects(query) => {
            answer(query, |query| Ok(helm::follow_objects(connect(&query.0.release.cluster)?, query.0)))
        }
        Topic::Forwards(query) => answer(query, |_| network::forwards::follow(console)),
        Topic::Readers(query) => {
            answer(query, |ReadersQuery(object)| Ok(problems::follow_readers(connect(&object.cluster)?, object)))
        }
        Topic::Access(query) => answer(query, |query| Ok(access::follow(connect(&query.cluster)?, query))),
        Topic::Operations(query) => answer(query, |query| Ok(operations::follow_list(console, principal, query))),
        Topic::Operation(query) => answer(query, |query| Ok(operations::follow(console, principal, query))),
        Topic::Traffic(query) => {
            answer(query, |TrafficQuery(object)| Ok(network::follow(connect(&object.cluster)?, object)))
        }
    }
}

/// The rows of a list's topic, once and on all pages.
pub async fn list_csv(request: CsvRequest, connect: Connect<'_>) -> Result<String, Error> {
    list::csv(request, connect, problems::follow_list_verdicts).await
}

/// Lists the kinds whose page needs more than the object itself.
fn sections(connection: Connection, object: ObjectRef) -> BoxStream<'static, Result<Vec<Section>, Error>> {
    match object.resource.as_str() {
        CLASSES => devices::follow_class_sections(connection, object).boxed(),
        TEMPLATES => devices::follow_template_sections(connection, object).boxed(),
        CRON_JOBS => workloads::follow_cron_job_sections(connection, object).boxed(),
        NODES => nodes::follow_sections(connection, object).boxed(),
        used if used_by::RESOURCES.contains(&used) => problems::follow_used_sections(connection, object).boxed(),
        _ => detail::follow_sections(connection, object).boxed(),
    }
}

/// Holds `follow` to the query's own type of answer.
fn answer<Q: LiveQuery, S>(query: Q, follow: impl FnOnce(Q) -> Result<S, Error>) -> Answers
where
    S: Stream<Item = Result<Q::Answer, Error>> + Send + 'static,
{
    match follow(query) {
        Ok(values) => distinct_json(values),
        Err(error) => futures::stream::iter([Err(error)]).boxed(),
    }
}

/// Leaves out each value that repeats the one before.
fn distinct_json<T: Serialize + PartialEq + Send>(
    values: impl Stream<Item = Result<T, Error>> + Send + 'static,
) -> Answers {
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
