//! What everything else builds on: text in two languages, the error, names of objects, and routes.

pub mod audit;
pub mod cluster;
pub mod duration;
pub mod edit;
pub mod encoding;
pub mod error;
pub mod finding;
pub mod icon;
pub mod live;
pub mod natural;
pub mod navigation;
#[cfg(feature = "server")]
pub mod nearest;
pub mod pages;
pub mod paging;
pub mod resource;
pub mod route;
pub mod shell_words;
pub mod text;
pub mod text_limit;
