//! The create and edit pages, and the few widgets that draw every form of `model::form`.

mod content;
mod control;
mod create;
mod create_dialog;
mod destination;
mod edit;
mod editor;
mod field;
mod folds;
mod layout;
mod lists;
mod page;
mod picker;
mod start;

pub use self::create::{CreatePage, CreateParts, Prefilled};
pub use self::create_dialog::{CREATE_DIALOG, CreateButton, CreatePreset, ask_to_create, open_create_dialog};
pub use self::destination::{Destination, create_query};
pub use self::edit::{EditPage, edit_field};
pub use self::editor::Editor;
pub use self::page::SAVED;
pub use self::start::{blank_draft, create_in, duplicate_object};
