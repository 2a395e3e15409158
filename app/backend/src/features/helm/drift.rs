//! Comparing each object of a manifest with the cluster's, which is read with the user's own rights.

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::helm::objects::Member;
use kubridge_model::features::helm::{self, Drift, DriftedObject, RevisionRef};
use kubridge_model::kube::access::Verb;
use kubridge_model::review::target;
use kubridge_model::text;
use serde_json::Value;

use super::CONCURRENCY;
use super::objects::members;
use crate::base::pool::run_blocking;
use crate::{Call, Connection};

pub async fn drift(connection: &Connection, revision: &RevisionRef) -> Result<Drift, Error> {
    let (members, mut gaps) = members(connection, revision).await?;
    let reads = members.into_iter().map(|(member, wanted)| async move {
        let compared = compare(connection, &member, wanted).await;
        compared.map_err(|error| {
            let (kind, name) = (&member.kind, &member.place.name);
            text!("{kind} {name} was not compared.", "未能比较 {kind} {name}。").then(error.message)
        })
    });
    let mut objects = Vec::new();
    for compared in futures::stream::iter(reads.collect::<Vec<_>>()).buffered(CONCURRENCY).collect::<Vec<_>>().await {
        match compared {
            Ok(drifted) => objects.extend(drifted),
            Err(gap) => gaps.push(gap),
        }
    }
    Ok(Drift { objects, gaps })
}

async fn compare(connection: &Connection, member: &Member, wanted: Value) -> Result<Option<DriftedObject>, Error> {
    let missing = Ok(Some(DriftedObject { link: member.link(), fields: Vec::new() }));
    if member.place.resource.is_empty() {
        return missing;
    }
    // Another version of the API can have other fields.
    let version = target::version(&wanted);
    let live = match connection.send(Call::new(Verb::Get, &member.place).version(version)).await {
        Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::NotServed) => {
            return match connection.get(&member.place).await {
                Ok(_) => Err(Error::invalid(text!(
                    "The cluster no longer serves it in {version}.",
                    "集群已不再提供它的 {version} 版本。"
                ))),
                Err(error) if error.kind == ErrorKind::NotFound => missing,
                Err(error) => Err(error),
            };
        }
        other => other?.body,
    };
    let resource = member.place.resource.clone();
    let fields = run_blocking(move || helm::drift::of(&resource, &wanted, &live)).await?;
    Ok((!fields.is_empty()).then(|| DriftedObject { link: member.link(), fields }))
}
