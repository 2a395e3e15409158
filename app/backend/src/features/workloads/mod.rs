//! What single kinds offer beyond their YAML.

mod cron_job;
mod gates;
pub mod schedule;

pub(crate) use self::cron_job::follow_cron_job_sections;
pub use self::gates::{release_gates, scheduling_gates};
