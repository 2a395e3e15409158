//! One-step changes to an object.

pub(crate) mod operations;
pub(crate) mod writes;
