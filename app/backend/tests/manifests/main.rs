//! Manifests and the write path, judged by kubectl and a real API server.
#![cfg(test)]

mod differential;
mod import;
mod limits;
mod random_manifests;
mod reading;
mod reapply;
mod review;
#[path = "../common/sandbox.rs"]
mod sandbox;
mod secrets;
