//! The rows that the server caches, and how a rule reads them.

pub mod analysis;
pub mod interner;
pub mod row;
pub mod snapshot;
pub mod unchecked;
pub mod verdicts;
