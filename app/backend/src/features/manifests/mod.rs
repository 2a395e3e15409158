//! Importing a text of manifests of any kinds. Each document is tried as a dry run first, and gets its own result.

mod apply;
mod dry_run;
mod export;
mod operation;
mod text;

use std::time::Duration;

use futures::{StreamExt, TryStreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::features::manifests::{ImportRequest, Plan};
use kubridge_model::features::manifests::{address, convert, plan};
use kubridge_model::kube::views::Object;
use kubridge_model::yaml;

pub use self::apply::import;
use self::dry_run::try_step;
pub use self::export::{compare, export};
pub(crate) use self::operation::start_import;
pub use self::text::{check_yaml, read_yaml, write_yaml};
use crate::Connection;
use crate::base::pool;

const CONCURRENT_DRY_RUNS: usize = 8;

/// Writes nothing. A text that cannot be read is answered without asking the cluster.
pub async fn plan(
    connection: &Connection,
    ImportRequest { namespace, text, reveal, .. }: ImportRequest,
) -> Result<Plan, Error> {
    let (read, text) = pool::run_blocking(move || (yaml::read_objects(&text, pool::is_cancelled), text)).await?;
    let (documents, warnings) = match read {
        Ok(read) => read,
        Err(error) => return Ok(Plan { findings: vec![error], ..Plan::default() }),
    };
    let mut discovery = connection.discovery().await?;
    let is_served = |object: Object| discovery.by_kind(object.api_version(), object.kind()).is_some();
    if !documents.iter().all(|document| is_served(Object::of(&document.value))) {
        // Its definition may have been applied a moment ago.
        discovery = connection.discovery_within(Duration::ZERO).await?;
    }

    let trials = address::steps(&documents, discovery.all(), connection.cluster_id(), &namespace);
    let trials = futures::stream::iter(trials).map(|step| try_step(connection, step, reveal));
    let tried: Vec<_> = trials.buffered(CONCURRENT_DRY_RUNS).try_collect().await?;

    let steps = plan::finish(tried, &documents);
    let conversion = match documents.iter().any(|one| convert::converted(&one.value, discovery.all()).is_some()) {
        true => pool::run_blocking(move || convert::offer(&text, discovery.all(), pool::is_cancelled)).await?,
        false => None,
    };
    Ok(Plan { findings: warnings, steps, conversion })
}
