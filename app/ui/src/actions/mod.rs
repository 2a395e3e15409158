//! The buttons of a kind's actions, and what their dialogs are made of.

mod batch;
mod buttons;
mod confirm;
mod delete;
mod more;
pub mod notices;

pub use self::batch::{AT_ONCE, Batch, OnDone, clusters_of};
pub use self::buttons::{ActionButtons, BatchButton, DIALOGS, open};
pub use self::confirm::{Confirmation, Operate};
pub use self::delete::DeleteDialog;
pub use self::more::{MenuItem, more_menu};
