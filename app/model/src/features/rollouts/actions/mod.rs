//! What can be done to a rollout.

pub mod pause;
pub mod roll_back;
