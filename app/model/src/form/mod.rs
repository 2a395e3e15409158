//! Forms as data. A [`Form`] is a tree of [`Field`]s; a [`Draft`] is one object being edited through it.
//!
//! The draft is the object's raw JSON. An edit writes one path, so whatever the form does not know is kept.
//!
//! A feature writes its forms with `schema`, `metadata`, `selector` and `checks`. Its own rules are functions of a
//! [`Context`].

pub(crate) mod checks;
mod context;
mod display;
mod document;
mod draft;
mod duplicate;
mod edit;
mod entries;
mod fault;
mod format;
pub mod line_endings;
pub(crate) mod metadata;
mod node;
mod open;
mod rows;
pub(crate) mod schema;
pub(crate) mod selector;
mod server_errors;
pub mod suggest;
mod sync;
mod tree;
mod validation;

pub use context::Context;
pub use display::OTHER;
pub use draft::Draft;
pub use duplicate::duplicate;
pub use fault::{FieldFault, Severity};
pub use format::Format;
pub use node::Node;
pub use schema::{Condition, Field, Form, LabelSync, Lock, Preview, Widget, Width};
