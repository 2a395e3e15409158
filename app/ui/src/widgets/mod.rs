//! The parts that pages are built from.

mod age;
mod button;
mod cell;
mod copy;
mod details;
pub mod dialog;
pub mod editor;
mod freshness;
mod icon;
mod kubectl;
mod latest_task;
mod marks;
mod notice;
mod request;
mod section;
mod snippet;
mod status;
mod text_field;
pub mod toast;

pub use self::details::{detail_cell, section_body, sections};
pub use age::{Age, local_time};
pub use button::{GuardedButton, VerdictButton};
pub use cell::cell_view;
pub use copy::{copy_button, copyable};
pub use dialog::Dialog;
pub use freshness::{FreshnessBadge, StaleNotice};
pub use icon::{Icon, icon};
pub use kubectl::{as_kubectl, kubectl_fold};
pub use latest_task::LatestTask;
pub use marks::{cluster_marks, mark_badges};
pub use notice::{EmptyState, ErrorNotice, ErrorScreen, Loading, Notice, Tone};
pub use request::Request;
pub use section::{Card, chips, fact};
pub use snippet::snippet;
pub use status::status;
pub use text_field::text_field;
