//! What changed: the page of changes, and those that are shown with a problem or a revision.

mod before;
mod page;
mod parts;

pub use self::before::before;
pub use self::page::page;
pub use self::parts::{author, when};
