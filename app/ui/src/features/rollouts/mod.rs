//! A workload's rollout: how far it is, its history and rollback, its description, and a DaemonSet's
//! node coverage. The server works all of it out.

mod chart;
mod compare;
mod coverage;
mod description;
mod feed;
mod history;
mod missing_data;
mod progress;
mod rollback;
mod timeline;

pub use self::coverage::roll_back::follow_ups;
pub use self::coverage::{CoveragePanel, CoveragePreview, TAB as COVERAGE_TAB, exclusions};
pub use self::description::DescriptionPanel;
pub use self::history::HistoryPanel;
pub use self::progress::RolloutPanel;
