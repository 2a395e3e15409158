//! Explaining a schedule while it is typed.

use jiff::Timestamp;
use kubridge_model::base::error::Error;
use kubridge_model::detail::Section;
use kubridge_model::features::workloads::schedule;

pub fn explain_from_now(schedule: &str, time_zone: &str) -> Result<Section, Error> {
    schedule::explain(schedule, time_zone, Timestamp::now()).map_err(Error::invalid)
}
