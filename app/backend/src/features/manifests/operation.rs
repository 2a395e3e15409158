//! An import as an operation. Its manifests stay in memory, and are not stored.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use futures::TryFutureExt;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::manifests::Write;
use kubridge_model::kinds::operations::IMPORT;
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::kube::failure::is_loss_of_access;
use kubridge_model::operations::{ItemState, storable};

use super::apply::import;
use crate::operations::{Halt, NewOperation, Run, Starter};

pub(crate) async fn start_import(starter: Starter, writes: Vec<Write>) -> Result<bool, Error> {
    let target = |write: &Write| Target {
        object: write.object.clone(),
        uid: write.seen.as_ref().map(|seen| seen.uid.clone()).unwrap_or_default(),
    };
    let new = NewOperation::of(IMPORT, writes.iter().map(|write| target(write).into()).collect());
    starter.start(new, |run| write_all(run, writes)).await
}

/// One after the other, since a document may need those before it.
async fn write_all(run: Arc<Run>, writes: Vec<Write>) -> Result<(), Halt> {
    let held = run.held(writes.iter().filter(|_| writes.len() > 1).map(right).collect()).await;
    for (position, write) in writes.into_iter().enumerate() {
        let connection = run.connect(&write.object.cluster).await?;
        let has_begun = AtomicBool::new(false);
        let begin = || async {
            let begun = run.connect(&write.object.cluster).and_then(|_| run.begin(position)).await;
            begun.map(|()| has_begun.store(true, Ordering::Relaxed)).map_err(|halt| run.halt(halt).error)
        };
        match import(&connection, write.clone(), begin).await {
            Ok(written) => {
                let warnings = storable::warnings(written.warnings.into_iter().map(|one| one.message), &write.manifest);
                // The cluster may have chosen its name.
                if written.object != write.object {
                    run.rename(position, &written.object).await?;
                }
                run.record(position, ItemState::Done, warnings).await?;
            }
            Err(error) => {
                let message = storable::refusal(&error, &write.manifest);
                let state = match has_begun.into_inner() {
                    true => ItemState::after(&error),
                    false => run.check().map(|()| ItemState::Failed)?,
                };
                run.record(position, state, message.clone()).await?;
                if held.contains(&right(&write)) && is_loss_of_access(&error) {
                    return Err(message.into());
                }
            }
        }
    }
    Ok(())
}

fn right(write: &Write) -> Permission {
    let verb = if write.seen.is_some() { Verb::Patch } else { Verb::Create };
    Permission::new(verb, ObjectRef { name: String::new(), ..write.object.clone() })
}
