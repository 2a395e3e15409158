//! Which nodes run a DaemonSet's pod, why the others do not, and updating them a few at a time.

pub mod canary;
pub mod forecast;
pub mod grid;
