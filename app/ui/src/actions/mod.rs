//! The buttons of a kind's actions, and what their dialogs are made of.

mod batch;
mod buttons;
mod confirm;
mod delete;
mod more;
pub mod notices;
pub mod one_press;

pub use self::batch::{AT_ONCE, Batch, OnDone, clusters_of, same_for_each};
pub use self::buttons::{ActionButtons, BatchButton, DIALOGS, open, rights};
pub use self::confirm::Confirmation;
pub use self::delete::DeleteDialog;
pub use self::more::{MenuItem, more_menu};
