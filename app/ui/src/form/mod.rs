//! The create and edit pages, and the few widgets that draw every form of `model::form`.

mod control;
mod create;
mod create_dialog;
mod edit;
mod editor;
mod field;
mod folds;
mod lists;
mod page;
mod preview;
mod start;

pub use create::CreatePage;
pub use create_dialog::CreateButton;
pub use edit::{EditPage, edit_object};
pub use start::duplicate_object;
