//! What single kinds offer beyond their YAML.

mod cron_job;
mod gates;
pub mod schedule;
mod summary;

pub(crate) use self::cron_job::follow_cron_job_sections;
pub use self::gates::scheduling_gates;
pub use self::summary::summary;
