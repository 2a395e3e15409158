//! Writes one step of an import as `kubectl apply` would, provided that the cluster is still as the plan found it.

use std::time::Duration;

use futures::TryFutureExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::finding::Finding;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::manifests::apply::managed_fields;
use kubridge_model::features::manifests::write::{fingerprint, json_patch, require_consent, retry_window};
use kubridge_model::features::manifests::{ObjectVersion, Write, Written, apply};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::field_manager::CLIENT_SIDE;
use kubridge_model::kube::last_applied::without_record;
use kubridge_model::review::findings;
use kubridge_model::review::target::{named, version};
use kubridge_model::text;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::review::{REPLAYS, Run};
use crate::{Call, Connection, PatchType, Reply, review};

const POLL: Duration = Duration::from_millis(250);

/// `begin` comes before each try of the write itself, and can refuse it.
pub async fn import<Beginning: Future<Output = Result<(), Error>>>(
    connection: &Connection,
    write: Write,
    begin: impl Fn() -> Beginning,
) -> Result<Written, Error> {
    let start = Instant::now();
    let reply = loop {
        let sent = match &write.seen {
            Some(seen) => change(connection, &write, seen, &begin).await,
            None => begin().and_then(|()| create(connection, &write)).await,
        };
        match sent {
            Err(error) if start.elapsed() < retry_window(&write, &error) => sleep(POLL).await,
            other => break other.map_err(findings::without_dump)?,
        }
    };
    let (object, mut warnings) = (named(write.object, &reply.body), findings::of_warnings(&reply.warnings));
    if let Err(error) = hand_to_kubectl(connection, &object, reply.body).await {
        let (en, zh) = (error.message.en, error.message.zh);
        let message = text!(
            "It was saved, but not marked as applied, so a later import may not remove the fields that it gave. {en}",
            "对象已保存，但未能标记为已应用，之后的导入可能无法删除它带来的字段。{zh}"
        );
        warnings.push(Finding::warning("", message));
    }
    Ok(Written { object, warnings })
}

async fn create(connection: &Connection, write: &Write) -> Result<Reply, Error> {
    post(connection, write, Run::Real).await.map_err(|error| {
        let name = write.object.qualified_name();
        let message = text!(
            "{name} was created by someone else after the preview, and was left alone. Import again to compare.",
            "{name} 在预览之后已被他人创建，未被改动。请重新导入以进行对比。"
        );
        if error.kind == ErrorKind::AlreadyExists { Error { message, ..error } } else { error }
    })
}

async fn change<Beginning: Future<Output = Result<(), Error>>>(
    connection: &Connection,
    write: &Write,
    seen: &ObjectVersion,
    begin: &impl Fn() -> Beginning,
) -> Result<Reply, Error> {
    let mut replays = 0;
    loop {
        let live = read_if_as_seen(connection, write, seen).await?;
        let next = applied(connection, write, &live).await?;
        // Only a dry run tells whose fields a write takes, and the plan could not make one for every step.
        let sent = match patch(connection, write, &live, &next, Run::Dry).await {
            Ok(tried) => {
                require_consent(write, &live, &tried.body)?;
                begin().await?;
                patch(connection, write, &live, &next, Run::Real).await
            }
            refused => refused,
        };
        match sent {
            // The object moved between the read and the write, perhaps only in its status.
            Err(error) if error.kind == ErrorKind::Conflict && replays < REPLAYS => replays += 1,
            other => return other,
        }
    }
}

/// The object in the manifest's version, unless more than its status has changed since the plan.
async fn read_if_as_seen(connection: &Connection, write: &Write, seen: &ObjectVersion) -> Result<Value, Error> {
    let live = read_in(connection, &write.object, version(&write.manifest)).await?;
    let mut now = fingerprint(&live);
    // What nobody wrote to is the same, though a new definition may show it with other defaults.
    if now.resource_version == seen.resource_version && now.uid == seen.uid {
        return Ok(live);
    }
    if now.version != seen.version {
        now = fingerprint(&read_in(connection, &write.object, &seen.version).await?);
    }
    if now.uid == seen.uid && now.digest == seen.digest {
        return Ok(live);
    }
    let name = write.object.qualified_name();
    let message = text!(
        "{name} was changed by someone else after the preview, and was left alone. Import again to compare.",
        "{name} 在预览之后已被他人修改，未被改动。请重新导入以进行对比。"
    );
    Err(Error::new(ErrorKind::Conflict, message))
}

pub(super) async fn read_in(connection: &Connection, object: &ObjectRef, version: &str) -> Result<Value, Error> {
    Ok(connection.send(Call::new(Verb::Get, object).version(version)).await?.body)
}

/// What the manifest makes of `live`, before the API server fills in its defaults.
pub(super) async fn applied(
    connection: &Connection,
    Write { object, manifest, .. }: &Write,
    live: &Value,
) -> Result<Value, Error> {
    let mut served = connection.served(&object.resource).await?;
    version(live).clone_into(&mut served.version);
    let openapi = connection.openapi(&served).await?;
    Ok(apply::applied(manifest, live, openapi.schema(&served.kind)))
}

pub(super) async fn post(
    connection: &Connection,
    Write { object, manifest, .. }: &Write,
    run: Run,
) -> Result<Reply, Error> {
    let call = Call::new(Verb::Create, object).body(&apply::created(manifest)).changing(&Value::Null, manifest);
    review::send_strict(connection, call.manager(CLIENT_SIDE), manifest, run).await
}

/// Turns `live` into `next`, unless it has moved since it was read.
pub(super) async fn patch(
    connection: &Connection,
    write: &Write,
    live: &Value,
    next: &Value,
    run: Run,
) -> Result<Reply, Error> {
    let call = replacing(&write.object, live, next);
    let [before, after] = [live, next].map(|object| without_record(object.clone()));
    review::send_strict(connection, call.changing(&before, &after), &write.manifest, run).await
}

/// An object too large for a record can only be applied server-side, so it is left as that would leave it.
async fn hand_to_kubectl(connection: &Connection, object: &ObjectRef, mut saved: Value) -> Result<(), Error> {
    let mut replays = 0;
    while let Some(entries) = managed_fields::handed_to_kubectl(&saved) {
        let mut next = saved.clone();
        next["metadata"]["managedFields"] = entries;
        let call = replacing(object, &saved, &next).version(version(&saved));
        match connection.send(call.changing(&Value::Null, &json!({"metadata": {"managedFields": true}}))).await {
            Err(error) if error.kind == ErrorKind::Conflict && replays < REPLAYS => replays += 1,
            other => return other.map(drop),
        }
        saved = read_in(connection, object, version(&saved)).await?;
    }
    Ok(())
}

fn replacing(object: &ObjectRef, live: &Value, next: &Value) -> Call {
    Call::patch(object, PatchType::Json, &json_patch(live, next)).manager(CLIENT_SIDE)
}
