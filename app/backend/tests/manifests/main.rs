//! Manifests and the write path, judged by kubectl and a real API server.
#![cfg(test)]

mod differential;
mod import;
mod limits;
mod random_manifests;
mod reading;
mod reapply;
mod review;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
mod secrets;
