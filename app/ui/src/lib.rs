//! Kubridge's pages. They render in the browser only, and draw what `model` and the server have worked out.

#[macro_use]
mod runtime;

mod actions;
mod app;
mod detail;
mod features;
mod form;
mod identity;
mod list;
mod operations;
mod review;
mod shell;
mod widgets;

pub use app::App;
