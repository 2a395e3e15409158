//! Devices, judged by the real scheduler and kubelets. Each test publishes its own under a driver's name of its own.
#![cfg(test)]

#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/control_plane.rs"]
mod control_plane;
mod diagnoses;
mod drivers;
mod fixture;
mod inventory;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/manifests.rs"]
mod manifests;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
mod scheduler;
mod selectors;
#[path = "../common/until.rs"]
mod until;
mod versions;
