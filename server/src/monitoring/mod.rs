//! What the console tells whoever runs it: logs, probes and metrics.

pub mod logs;
pub mod metrics;
pub mod probes;
pub mod requests;
