//! Forms as data. A [`Form`] is a tree of [`Field`]s; a [`Draft`] is one object being edited through it.
//!
//! The draft is the object's raw JSON. An edit writes one path, so whatever the form does not know is kept.

pub(crate) mod document;
mod draft;
mod entries;
mod fault;
mod format;
pub mod line_endings;
pub(crate) mod metadata;
mod node;
mod remark;
mod rows;
pub(crate) mod schema;
pub(crate) mod selector;
pub mod suggest;
mod sync;

pub use draft::{Draft, OTHER};
pub use fault::{Fault, Severity};
pub use format::Format;
pub use node::Node;
pub use schema::{Condition, Field, Form, Lock, Preview, Widget, Width};
pub use sync::Link;
