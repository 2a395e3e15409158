//! Sending a change, for real or as a dry run. Both take the same steps, so the dry run tells the truth.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::access::Permission;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::views::Object;
use kubridge_model::review::target::{self, version};
use kubridge_model::review::{
    Change, MergeConflict, Merged, editable, importable, merge, merge_patch, with_server_fields,
};
use serde_json::Value;

use crate::{Call, Connection, PatchType, Reply};

/// A busy status can move the object between our read and our write, but hardly this often in a row.
pub const REPLAYS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Run {
    Dry,
    Real,
}

pub struct Attempt {
    /// None for a new object.
    pub live: Option<Value>,
    /// The object that was sent, or would have been, less the server's fields.
    pub next: Value,
    pub outcome: WriteResult,
}

pub enum WriteResult {
    Unchanged,
    Clashes(Vec<MergeConflict>),
    Accepted(Reply),
    Refused(Error),
}

/// Sends a write of `manifest` in its own API version, so that an unknown field is an error.
pub(crate) async fn send_strict(
    connection: &Connection,
    call: Call,
    manifest: &Value,
    run: Run,
) -> Result<Reply, Error> {
    let call = call.version(version(manifest)).parameter("fieldValidation", "Strict");
    connection.send(if run == Run::Dry { call.parameter("dryRun", "All") } else { call }).await
}

pub(super) async fn attempt(connection: &Connection, change: &Change, run: Run) -> Result<Attempt, Error> {
    let Some(original) = &change.original else {
        let next = editable(&importable(change.draft.clone()));
        let sent = send_strict(connection, Call::new(Verb::Create, &change.object).body(&next), &next, run).await;
        return Ok(Attempt {
            live: None,
            next,
            outcome: sent.map_or_else(WriteResult::Refused, WriteResult::Accepted),
        });
    };
    let mut replays = 0;
    loop {
        let attempt = replay(connection, change, original, run).await?;
        match attempt.outcome {
            WriteResult::Refused(Error { kind: ErrorKind::Conflict, .. }) if replays < REPLAYS => replays += 1,
            _ => return Ok(attempt),
        }
    }
}

async fn replay(
    connection: &Connection,
    Change { object, draft, pinned, .. }: &Change,
    original: &Value,
    run: Run,
) -> Result<Attempt, Error> {
    // Asked before the read, so that nothing stands between the read and the write.
    let verb = edit_verb(connection, object).await;
    let live = connection.send(Call::new(Verb::Get, object).version(version(original))).await?.body;
    target::require_same(object, original, &live, pinned)?;

    let (Merged { object: next, clashes }, current) = (merge(original, draft, &live, &[]), editable(&live));
    let outcome = if !clashes.is_empty() {
        WriteResult::Clashes(clashes)
    } else if next == current {
        WriteResult::Unchanged
    } else {
        let call = if verb? == Verb::Update {
            Call::new(Verb::Update, object).body(&with_server_fields(next.clone(), &live))
        } else {
            let mut patch = merge_patch(&current, &next);
            patch["metadata"]["resourceVersion"] = Object::of(&live).metadata().resource_version().into();
            Call::patch(object, PatchType::Merge, &patch)
        };
        send_strict(connection, call.changing(&current, &next), original, run)
            .await
            .map_or_else(WriteResult::Refused, WriteResult::Accepted)
    };
    Ok(Attempt { live: Some(live), next, outcome })
}

/// Either right is enough for an edit, since the object's version guards both.
pub(super) async fn edit_verb(connection: &Connection, object: &ObjectRef) -> Result<Verb, Error> {
    match connection.require(&Permission::new(Verb::Update, object.clone())).await {
        Ok(()) => Ok(Verb::Update),
        Err(refusal) => connection
            .require(&Permission::new(Verb::Patch, object.clone()))
            .await
            .map(|()| Verb::Patch)
            .or(Err(refusal)),
    }
}
