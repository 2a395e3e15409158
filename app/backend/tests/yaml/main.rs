//! Manifests and the write path, judged by kubectl and a real API server.
#![cfg(test)]

mod import;
mod limits;
mod reading;
mod review;
#[path = "../common/sandbox.rs"]
mod sandbox;
