//! What the dialogs that edit a setting share.

use futures::future::LocalBoxFuture;
use kubridge_model::base::error::Error;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::language::Localize;
use crate::widgets::toast;

/// Runs `opening`, which reads the current value and opens a dialog on it. The page's own copy may be hours old.
pub fn open_on_current(opening: LocalBoxFuture<'static, Result<(), Error>>) {
    spawn_local(async move {
        if let Err(error) = opening.await {
            toast::failure(error.message.localize());
        }
    });
}

pub fn close_unchanged(close: Callback<()>) {
    toast::success(t!("No changes", "没有改动"));
    close.try_run(());
}
