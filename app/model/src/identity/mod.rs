//! Users and their accounts.

pub mod accounts;
pub mod user;
