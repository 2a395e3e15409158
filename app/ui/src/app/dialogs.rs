//! Which dialog an action opens, and which ones an operation leads to. It is part of the second download.

use kubridge_model::base::resource::{ObjectRef, Target};
use kubridge_model::features::configuration::forms::CLAIM_SIZE;
use kubridge_model::kinds::operations::{DRAIN, ROLL_BACK_NODES, UPDATE_NODES};
use kubridge_model::kinds::{Action, ActionDialog};
use kubridge_model::operations::OperationDetail;
use leptos::prelude::*;

use crate::actions::{DeleteDialog, Selection, one_press};
use crate::features::nodes::drain;
use crate::features::nodes::labels_and_taints::{self, Part};
use crate::features::workloads::{evict, images, release, restart, retag, scale};
use crate::features::{access, containers, manifests, network, rollouts};
use crate::form;
use crate::widgets::dialog;

pub fn open(action: Action, targets: Vec<Target>, batch: Option<Selection>) {
    let Some(first) = targets.first().cloned() else { return };
    match action.dialog() {
        ActionDialog::OnePress { request, confirmation, done } => {
            one_press::open(request, confirmation, done, targets, batch)
        }
        ActionDialog::Drain => drain::open(targets, batch),
        ActionDialog::SetLabels => labels_and_taints::open(first, Part::Labels),
        ActionDialog::SetTaints => labels_and_taints::open(first, Part::Taints),
        ActionDialog::Evict => evict::open(targets, batch),
        ActionDialog::Containers => containers::open_picker(first.object),
        ActionDialog::Scale => scale::open(targets, batch),
        ActionDialog::RemoveGates => release::open(targets, batch),
        ActionDialog::SetImages if batch.is_some() => retag::open(targets, batch),
        ActionDialog::SetImages => images::open(first),
        ActionDialog::Restart => restart::open(targets, batch),
        ActionDialog::Yaml => manifests::open_editor(first.object),
        ActionDialog::Export => dialog::open(move |close| manifests::export_dialog(objects(&targets), close)),
        ActionDialog::Compare => {
            if let Ok(pair) = <[ObjectRef; 2]>::try_from(objects(&targets)) {
                dialog::open(move |close| manifests::compare_dialog(pair.clone(), close));
            }
        }
        ActionDialog::Edit => form::edit_field(first.object, ""),
        ActionDialog::Expand => form::edit_field(first.object, CLAIM_SIZE),
        ActionDialog::Expose => network::expose::open(first.object),
        ActionDialog::GrantAccess => access::grant(first.object),
        ActionDialog::Duplicate => form::duplicate_object(first.object),
        ActionDialog::Delete => dialog::open(move |close| {
            view! { <DeleteDialog targets=targets.clone() batch=batch close=close /> }.into_any()
        }),
    }
}

fn objects(targets: &[Target]) -> Vec<ObjectRef> {
    targets.iter().map(|target| target.object.clone()).collect()
}

pub fn follow_ups(detail: &OperationDetail) -> AnyView {
    match detail.operation.kind.as_str() {
        DRAIN => drain::follow_ups(detail),
        UPDATE_NODES | ROLL_BACK_NODES => rollouts::follow_ups(detail),
        _ => ().into_any(),
    }
}
