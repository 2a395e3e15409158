//! RBAC: the forms of roles and bindings, and who can do what.

pub mod actions;
#[cfg(feature = "server")]
pub mod analysis;
pub mod facts;
pub mod forms;
mod query;

pub use self::query::{Access, AccessQuery, Question};
