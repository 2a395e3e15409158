//! Kubridge's pages. They render in the browser only, and draw what `model` and the server have worked out.

#[macro_use]
pub mod language;

mod actions;
mod catalog;
pub mod console;
mod containers;
mod coverage;
mod deferred;
mod detail;
mod devices;
pub mod editor;
pub mod embed;
mod form;
mod gates;
pub mod glue;
mod home;
mod import;
mod list;
pub mod live;
mod pages;
pub mod permissions;
mod pods;
pub mod preferences;
pub mod review;
mod rollout;
pub mod router;
mod schedule;
mod served;
mod settings;
mod shell;
mod sign_in;
mod usage;
pub mod widgets;

pub use shell::App;
