//! Asking `metrics.k8s.io` about the objects on a user's screen.
//!
//! Each is asked for by name. That API can neither be watched nor paged, so a list would bring a whole cluster's pods.

use std::collections::BTreeMap;
use std::future::ready;
use std::time::Duration;

use futures::StreamExt;
use futures::future::join_all;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::usage;
use kubridge_model::features::usage::Usage;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::views::Metrics;
use kubridge_model::list::MAX_PAGE_SIZE;
use kubridge_model::text;

use crate::{Connection, Console, Principal};

const CONCURRENT_READS: usize = 16;
/// The browser has few connections, and this question holds one.
const TIMEOUT: Duration = Duration::from_secs(8);

/// One reading for each object, in their order.
pub async fn read(console: &Console, principal: &Principal, objects: Vec<ObjectRef>) -> Result<Vec<Usage>, Error> {
    if objects.len() > MAX_PAGE_SIZE {
        return Err(Error::invalid(text!(
            "CPU and memory use is read for at most {MAX_PAGE_SIZE} objects at a time.",
            "一次最多读取 {MAX_PAGE_SIZE} 个对象的 CPU 与内存用量。"
        )));
    }
    let mut readings = vec![Usage::Failed; objects.len()];
    let mut clusters = BTreeMap::<_, Vec<_>>::new();
    for (at, object) in objects.into_iter().enumerate() {
        clusters.entry(object.cluster.clone()).or_default().push((at, object));
    }
    let mut asked = Vec::new();
    for (cluster, objects) in clusters {
        asked.extend(console.connect(principal, &cluster).ok().map(|connection| read_in_cluster(connection, objects)));
    }
    for (at, reading) in join_all(asked).await.into_iter().flatten() {
        readings[at] = reading;
    }
    Ok(readings)
}

/// It ends at the first failure, so that a metrics server in trouble is not asked about the rest.
async fn read_in_cluster(connection: Connection, objects: Vec<(usize, ObjectRef)>) -> Vec<(usize, Usage)> {
    let read = move |(at, object)| {
        let connection = connection.clone();
        async move { (at, reading(&connection, object).await) }
    };
    let readings = futures::stream::iter(objects).map(read).buffer_unordered(CONCURRENT_READS);
    let readings = readings.take_while(|(_, reading)| ready(*reading != Usage::Failed));
    readings.take_until(tokio::time::sleep(TIMEOUT)).collect().await
}

async fn reading(connection: &Connection, object: ObjectRef) -> Usage {
    let Some(resource) = usage::measured_by(&object.resource) else { return Usage::NotServed };
    let read = async {
        // A plain `get` would read the discovery anew at each miss, and leave a refusal in the cluster's audit log.
        connection.discovery().await?.find(connection.cluster_id(), resource)?;
        connection
            .require(&Permission::new(Verb::Get, connection.collection(resource, object.namespace.as_deref())))
            .await?;
        connection.get(&object.sibling(resource, &object.name)).await
    };
    match read.await.map_err(|error| error.kind) {
        Ok(metrics) => Usage::of(Metrics::of(&metrics)),
        Err(ErrorKind::NotFound) => Usage::Unmeasured,
        Err(ErrorKind::Forbidden) => Usage::Forbidden,
        Err(ErrorKind::NotServed) => Usage::NotServed,
        Err(_) => Usage::Failed,
    }
}
