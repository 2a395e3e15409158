//! Importing a text of manifests of any kinds. Each document is tried as a dry run first, and gets its own result.

mod address;
mod apply;
mod convert;
mod dry_run;

use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::manifests::{Effect, Plan, Request, Step};
use kubridge_model::kube::json::Fields;
use kubridge_model::review::Finding;
use serde_json::Value;

pub use self::apply::import;
use self::dry_run::try_step;
use crate::base::pool;
use crate::review::findings;
use crate::{Connection, yaml};

const CONCURRENT_DRY_RUNS: usize = 8;

/// Writes nothing. A text that cannot be read is answered without asking the cluster.
pub async fn plan(connection: &Connection, Request { namespace, text, reveal, .. }: Request) -> Result<Plan, Error> {
    let (read, text) = pool::run_blocking(move || (yaml::read_objects(&text), text)).await?;
    let (documents, warnings) = match read {
        Ok(read) => read,
        Err(error) => return Ok(Plan { findings: vec![error], ..Plan::default() }),
    };
    let mut discovery = connection.discovery().await?;
    let is_served = |value: &Value| discovery.by_kind(value.string("apiVersion"), value.string("kind")).is_some();
    if !documents.iter().all(|document| is_served(&document.value)) {
        // Its definition may have been applied a moment ago.
        discovery = connection.discovery_within(Duration::ZERO).await?;
    }

    let trials = address::steps(&documents, &discovery, connection.cluster_id(), &namespace);
    let trials = futures::stream::iter(trials).map(|step| try_step(connection, step, reveal));
    let tried: Vec<_> = trials.buffered(CONCURRENT_DRY_RUNS).try_collect().await?;

    let mut steps: Vec<Step> = Vec::new();
    for ((mut step, refusal), document) in tried.into_iter().zip(&documents) {
        step.write.redefined = steps.iter().any(|earlier| redefines(earlier, &step));
        let exists = step.write.seen.is_some();
        match refusal {
            Some(refusal) if step.write.redefined || steps.iter().any(|earlier| lacks(&refusal, earlier)) => {
                step.effect = if exists { Effect::ChangeLater } else { Effect::CreateLater };
            }
            Some(refusal) => {
                step.effect = Effect::Refused;
                step.sides.take_if(|_| exists);
                step.removed.clear();
                let whole = |error: Error| vec![Finding::error("", error.message)];
                step.findings.extend(findings::of_refusal(refusal, &step.write.manifest).unwrap_or_else(whole));
            }
            None => {}
        }
        document.locate(&mut step.findings);
        step.findings.iter_mut().for_each(|finding| _ = finding.place.get_or_insert(document.place()));
        steps.push(step);
    }
    let conversion = match documents.iter().any(|one| convert::converted(&one.value, &discovery).is_some()) {
        true => pool::run_blocking(move || convert::offer(&text, &discovery)).await?,
        false => None,
    };
    Ok(Plan { findings: warnings, steps, conversion })
}

/// Whether `earlier` writes the definition of `step`'s kind.
fn redefines(earlier: &Step, step: &Step) -> bool {
    earlier.kind == address::DEFINITION
        && earlier.effect.writes()
        && earlier.effect != Effect::Record
        && earlier.write.object.name == step.write.object.resource
}

/// Whether a dry run failed only for want of what `earlier` will create: a Namespace, a ServiceAccount, a
/// PriorityClass.
fn lacks(refusal: &Error, earlier: &Step) -> bool {
    let name = &earlier.write.object.name;
    let said = refusal.detail.as_deref().unwrap_or_default();
    // What comes before is the refused object's own kind and name.
    let reason = said.split_once(" is forbidden: ").map_or(said, |(_, reason)| reason);
    matches!(earlier.effect, Effect::Create | Effect::CreateLater)
        && matches!(refusal.kind, ErrorKind::NotFound | ErrorKind::Forbidden)
        && reason.ends_with(" found")
        && reason.to_lowercase().contains(&earlier.kind.to_lowercase())
        && reason.split([' ', '"']).any(|word| word == name)
}
