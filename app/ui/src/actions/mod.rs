//! The buttons of a kind's actions, and what their dialogs are made of.

mod batch;
mod buttons;
mod confirm;
mod delete;
mod more;
pub mod notices;
pub mod one_press;
pub mod presence;

pub use self::batch::{AT_ONCE, Selection, clusters_of, launch, same_for_each, target_list};
pub use self::buttons::{ActionButtons, BatchButton, DIALOGS, open, rights};
pub use self::confirm::Confirmation;
pub use self::delete::DeleteDialog;
pub use self::more::{MenuItem, more_menu};
