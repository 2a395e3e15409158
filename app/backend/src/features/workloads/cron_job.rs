//! The next runs on a CronJob's page.

use std::time::Duration;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::detail::Section;
use kubridge_model::kube::json::Fields;
use kubridge_model::text;
use serde_json::Value;

use super::schedule;
use crate::{Connection, detail};

/// How long a run that has passed can stay among the next ones.
const TICK: Duration = Duration::from_secs(5);

pub(crate) fn follow_cron_job_sections(
    connection: Connection,
    cron_job: ObjectRef,
) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
    let ticks = futures::stream::repeat(TICK).then(tokio::time::sleep);
    detail::follow_sections_with(connection, cron_job, ticks, |cron_job, _| Some(next_runs(cron_job)))
}

fn next_runs(cron_job: &Value) -> Section {
    match schedule::explain_from_now(cron_job.string("spec.schedule"), cron_job.string("spec.timeZone")) {
        Ok(mut section) if cron_job.flag("spec.suspend") => {
            section.rows.truncate(2);
            let note = text!("It is suspended, so nothing runs until it is resumed.", "已暂停，恢复之前不会执行。");
            Section { note: Some(note), ..section }
        }
        Ok(section) => section,
        Err(why) => Section { note: Some(why.message), ..Section::facts(schedule::TITLE, Vec::new()) },
    }
}
