//! Reading what the cluster keeps of one object's past. It needs only the right to list, and fetches no Secret's values.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::changes::past::Evidence;
use kubridge_model::features::rollouts::{WorkloadKind, WorkloadRef};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::{EVENTS, PODS, WORKLOADS};
use kubridge_model::kube::views::{ObjectList, RollingWorkload};
use serde_json::Value;

use crate::cluster::watch::{ACCEPT_METADATA, field_equals};
use crate::{Call, Connection};

/// `None` if the object is gone. Its revisions or its events may be missing, and then the reason comes with it.
pub async fn read(connection: &Connection, place: &ObjectRef) -> Result<(Option<Evidence>, Option<Error>), Error> {
    let has_pod_spec = place.resource == PODS || WORKLOADS.contains(&place.resource.as_str());
    let Some(object) = connection.find(place, (!has_pod_spec).then_some(ACCEPT_METADATA)).await? else {
        return Ok((None, None));
    };
    let kind = connection.served(&place.resource).await?.kind;
    let (mut evidence, mut failure) = (Evidence { place: place.clone(), kind, object, ..Evidence::default() }, None);
    if let Some(workload) = WorkloadKind::of(&place.resource) {
        let (object, of) =
            (RollingWorkload::of(&evidence.object), |resource| Call::new(Verb::List, &place.sibling(resource, "")));
        let revisions = of(workload.revisions()).parameter("labelSelector", WorkloadRef::of(place, object).selector);
        let about = field_equals("involvedObject.uid", object.metadata().uid());
        let events = of(EVENTS).parameter("fieldSelector", format!("{about},reason=ScalingReplicaSet"));
        let events = async {
            if workload == WorkloadKind::Deployment { items(connection, events).await } else { Ok(Vec::new()) }
        };
        let (revisions, events) = tokio::join!(items(connection, revisions), events);
        failure = revisions.as_ref().err().or(events.as_ref().err()).cloned();
        (evidence.revisions, evidence.events) = (revisions.unwrap_or_default(), events.unwrap_or_default());
    }
    Ok((Some(evidence), failure))
}

async fn items(connection: &Connection, call: Call) -> Result<Vec<Value>, Error> {
    Ok(ObjectList::of(&connection.send(call).await?.body).items().raw_items().to_vec())
}
