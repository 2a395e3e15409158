//! Which feature answers each topic.

use futures::StreamExt;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::{CLASSES, TEMPLATES};
use kubridge_model::topics::Topic;

use crate::features::{devices, home, nodes, rollouts, workloads};
use crate::live::{Answers, answers};
use crate::{Connection, Console, Principal, detail, list, live};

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
    let start = || {
        Ok(match topic {
            Topic::Clusters => answers(futures::stream::iter([Ok(console.registry.roster())])),
            Topic::List(query) => answers(list::pages(query, &connect)?),
            Topic::Object(object) => answers(live::follow_object(connect(&object.cluster)?, object)),
            Topic::Sheet(object) => sections(connect(&object.cluster)?, object),
            Topic::Overview(cluster, namespaces, nodes) => {
                answers(home::follow(connect(&cluster)?, namespaces, nodes)?)
            }
            Topic::Rollout(subject) => answers(rollouts::follow(connect(&subject.object.cluster)?, subject)),
            Topic::Coverage(query) => {
                answers(rollouts::follow_coverage(connect(&query.daemon_set.object.cluster)?, query))
            }
            Topic::Inventory(query) => answers(devices::follow_inventory(connect(&query.cluster)?, query)),
            Topic::Diagnosis(claim) => answers(devices::follow_diagnosis(connect(&claim.cluster)?, claim)),
        })
    };
    start().unwrap_or_else(|error| futures::stream::iter([Err(error)]).boxed())
}

/// Lists the kinds whose page needs more than the object itself.
fn sections(connection: Connection, object: ObjectRef) -> Answers {
    match object.resource.as_str() {
        CLASSES | TEMPLATES => answers(devices::follow_sections(connection, object)),
        "cronjobs.batch" => answers(workloads::follow_cron_job_sections(connection, object)),
        "nodes" => answers(nodes::follow_sections(connection, object)),
        _ => answers(detail::follow_sections(connection, object)),
    }
}
