//! Pods and the kinds that run them: their forms, and what each can be made to do.

pub mod actions;
pub mod forms;
#[cfg(feature = "server")]
pub mod schedule;
pub mod summary;
