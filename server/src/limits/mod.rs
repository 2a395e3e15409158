//! What one caller can make the console hold or do. docs/faults.md states the figures.

pub mod browsers;
pub mod calls;
mod counter;
pub mod quotas;
pub mod stall;
