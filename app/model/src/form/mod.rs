//! Forms as data. A [`Form`] is a tree of [`Field`]s; a [`Draft`] is one object being edited through it.
//!
//! The draft is the object's raw JSON. An edit writes one path, so whatever the form does not know is kept.
//!
//! What a form has no field for comes from the cluster's schema, and a kind without a designed form has only that.
//!
//! A feature writes its forms with `schema`, `metadata`, `selector` and `checks`. Its own rules are functions of a
//! [`Context`].

pub(crate) mod checks;
pub mod completion;
mod content;
mod context;
mod display;
mod document;
mod draft;
mod duplicate;
mod edit;
mod entries;
mod fault;
mod format;
mod generated;
pub mod line_endings;
mod make_node;
mod marks;
pub(crate) mod metadata;
mod node;
mod open;
mod properties;
mod rows;
pub(crate) mod schema;
pub(crate) mod selector;
mod server_errors;
mod skeleton;
pub mod suggest;
mod summary;
mod sync;
mod tree;
mod validation;

pub use content::Opaque;
pub use context::Context;
pub use display::OTHER;
pub use draft::Draft;
pub use duplicate::duplicate;
pub use edit::Reach;
pub use fault::{FieldFault, Severity};
pub use format::{Format, namespace_name};
pub use generated::Embedded;
pub use marks::Marks;
pub use node::Node;
pub use properties::Offer;
pub use schema::{Condition, Field, Form, LabelSync, Lock, Preview, Widget, Width};
pub use skeleton::skeleton;
