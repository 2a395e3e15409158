//! What one caller can make the console hold or do. docs/faults.md states the figures.

pub mod calls;
mod json;
pub mod seats;
pub mod stall;
