//! The actions for which the user chooses nothing.

use kubridge_api::actions;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Label;
use kubridge_model::kinds::ActionRequest;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Batch, Confirmation, OnDone, same_for_each};
use crate::runtime::language::Localize;
use crate::widgets::{dialog, toast};

pub fn confirm(request: ActionRequest, explanation: Label, outcome: Label, targets: Vec<Target>, done: Option<OnDone>) {
    dialog::open(move |close| {
        let listed = Batch::new(targets.clone()).view(String::new());
        let confirmation = Confirmation {
            title: request.action().label(),
            wide: false,
            plan: Signal::stored(Some(same_for_each(&targets, &request))),
            ready: Signal::stored(true),
            body: view! { <p>{explanation.localize()}</p>{listed} }.into_any(),
            outcome,
        };
        confirmation.show(done, close)
    });
}

/// The page shows the change, so only a failure is told.
pub fn send_unasked(request: ActionRequest, targets: Vec<Target>) {
    spawn_local(async move {
        for target in targets {
            if let Err(error) = actions::run(target, request.clone()).await {
                toast::failure(error.0.message.localize());
            }
        }
    });
}
