//! Drains, against kubectl and a real API server. The runner itself is tested in the browser.
#![cfg(test)]

mod against_kubectl;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/control_plane.rs"]
mod control_plane;
mod drains;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/manifests.rs"]
mod manifests;
mod preview;
mod read_only;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
#[path = "../common/until.rs"]
mod until;
