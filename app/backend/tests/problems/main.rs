//! Each rule, on a real cluster: a fault is staged, its cause is read, and it clears with the fix.
#![cfg(test)]

mod agreement;
mod case;
mod cluster;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/control_plane.rs"]
mod control_plane;
#[path = "../common/manifests.rs"]
mod manifests;
mod rights;
mod running;
#[allow(dead_code, reason = "each suite uses a part of it")]
#[path = "../common/sandbox.rs"]
mod sandbox;
mod scheduling;
mod traffic;
#[path = "../common/until.rs"]
mod until;
