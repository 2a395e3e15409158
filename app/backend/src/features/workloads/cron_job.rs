//! The next runs on a CronJob's page.

use std::time::Duration;

use futures::{Stream, StreamExt};
use jiff::Timestamp;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::features::workloads::schedule;
use kubridge_model::kube::views::CronJob;

use crate::{Connection, detail};

/// How long a run that has passed can stay among the next ones.
const TICK: Duration = Duration::from_secs(5);

pub(crate) fn follow_cron_job_sections(
    connection: Connection,
    cron_job: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let ticks = futures::stream::repeat(TICK).then(tokio::time::sleep);
    detail::follow_sections_with(connection, cron_job, ticks, |cron_job, _| {
        Some(schedule::next_runs(CronJob::of(cron_job), Timestamp::now()))
    })
}
