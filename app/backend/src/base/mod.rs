//! Plumbing that knows nothing of Kubernetes.

pub(crate) mod clock;
pub(crate) mod memo;
pub mod pool;
