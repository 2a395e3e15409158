//! Which dialog an action opens. It is part of the second download.

use kubridge_model::base::resource::Target;
use kubridge_model::kinds::{Action, ActionDialog};
use leptos::prelude::*;

use crate::actions::{DeleteDialog, OnDone, one_press};
use crate::features::workloads::{images, release, restart, retag, scale};
use crate::features::{containers, manifests};
use crate::form;
use crate::widgets::dialog;

pub fn open(action: Action, targets: Vec<Target>, batch: Option<OnDone>) {
    let Some(first) = targets.first().cloned() else { return };
    match action.dialog() {
        ActionDialog::OnePress { request, confirmation: Some(words), done } => {
            one_press::confirm(request, words, done, targets, batch)
        }
        ActionDialog::OnePress { request, confirmation: None, .. } => one_press::send_unasked(request, targets),
        ActionDialog::Containers => containers::open_picker(first.object),
        ActionDialog::Scale => scale::open(targets, batch),
        ActionDialog::RemoveGates => release::open(targets, batch),
        ActionDialog::SetImages if batch.is_some() => retag::open(targets, batch),
        ActionDialog::SetImages => images::open(first),
        ActionDialog::Restart => restart::open(targets, batch),
        ActionDialog::Yaml => manifests::open_editor(first.object),
        ActionDialog::Edit => form::edit_object(first.object),
        ActionDialog::Duplicate => form::duplicate_object(first.object),
        ActionDialog::Delete => dialog::open(move |close| {
            view! { <DeleteDialog targets=targets.clone() batch=batch close=close /> }.into_any()
        }),
    }
}
