//! Problems and hints: their page, their count, the head of the home page, and the head of each object's page.

mod banner;
mod count;
mod item;
mod log;
mod page;
mod steps;
mod summary;
mod unchecked;

pub use self::banner::{banner, verdict};
pub use self::count::count;
pub use self::page::page;
pub use self::summary::summary;
