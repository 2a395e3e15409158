//! RBAC: the forms of roles and bindings, and who can do what.

pub mod actions;
#[cfg(feature = "server")]
pub mod analysis;
pub mod facts;
pub mod forms;
mod query;
#[cfg(feature = "server")]
mod request;

pub use self::query::{Access, AccessQuery, Question, VERBS};
