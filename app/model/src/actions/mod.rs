//! What the description of an action consists of, and the actions that belong to no feature.
//!
//! An action is one type, whose fields are what the user chooses for it. It implements [`ActionSpec`]; [`WriteAction`] if it
//! sends one request; and [`OnePress`] if it has no dialog of its own. A line in the table of actions, in `kinds`,
//! makes it known.

pub mod delete;
mod description;
pub mod edit;
pub mod kubectl;
pub mod refusal;
mod rights;
mod write;

pub use self::description::{ActionSpec, OnePress, ReadFirst, WriteAction};
pub use self::rights::Rights;
pub use self::write::{Method, Write};
