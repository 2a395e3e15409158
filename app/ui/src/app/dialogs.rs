//! Which dialog an action opens. It is part of the second download.

use kubridge_model::actions::Action;
use kubridge_model::actions::operation::Operation;
use kubridge_model::base::resource::Target;
use leptos::prelude::*;

use crate::actions::{DeleteDialog, OnDone};
use crate::features::workloads::{images, operations, release, restart, retag, scale};
use crate::features::{containers, manifests};
use crate::form;
use crate::widgets::dialog;

pub fn open(action: Action, targets: Vec<Target>, batch: Option<OnDone>) {
    let Some(first) = targets.first().cloned() else { return };
    let confirm = |operation| operations::open(action, operation, targets.clone(), batch);
    match action {
        Action::Containers => containers::open_picker(first.object),
        Action::Scale => scale::open(targets, batch),
        Action::RunNow => confirm(Operation::RunNow),
        Action::Suspend | Action::Resume => confirm(Operation::Suspend(action == Action::Suspend)),
        Action::Release => release::open(targets, batch),
        Action::Evict => confirm(Operation::Evict),
        Action::Cordon | Action::Uncordon => confirm(Operation::Cordon(action == Action::Cordon)),
        Action::SetImages if batch.is_some() => retag::open(targets, batch),
        Action::SetImages => images::open(first),
        Action::Restart => restart::open(targets, batch),
        Action::Yaml => manifests::open_editor(first.object),
        Action::Edit => form::edit_object(first.object),
        Action::Duplicate => form::duplicate_object(first.object),
        Action::Delete => dialog::open(move |close| {
            view! { <DeleteDialog targets=targets.clone() batch=batch close=close /> }.into_any()
        }),
    }
}
