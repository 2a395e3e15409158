//! The routes of features that need more than a server function.

pub mod containers;
pub mod pipelines;
