//! Access keys, and the commands that a pipeline runs.

pub mod access_keys;
pub mod commands;
