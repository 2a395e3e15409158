//! The actions for which the user chooses nothing.

use kubridge_api::{actions, client};
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::Label;
use kubridge_model::kinds::ActionRequest;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Confirmation, Selection, same_for_each, target_list};
use crate::runtime::language::Localize;
use crate::widgets::{dialog, toast};

/// Without an explanation, one object is acted on unasked. Its page shows the change, so only a failure is told.
pub fn open(
    request: ActionRequest,
    explanation: Option<Label>,
    outcome: Label,
    targets: Vec<Target>,
    selection: Option<Selection>,
) {
    if let (None, None, [target]) = (explanation, selection, &targets[..]) {
        let sent = actions::run(client::new_id(), target.clone(), request);
        return spawn_local(async move { _ = sent.await.map_err(|error| toast::failure(error.0.message.localize())) });
    }
    dialog::open(move |close| {
        let confirmation = Confirmation {
            title: request.action().label(),
            wide: false,
            plan: Signal::stored(Some(same_for_each(&targets, &request))),
            ready: Signal::stored(true),
            body: (explanation.map(|words| view! { <p>{words.localize()}</p> }), target_list(&targets)).into_any(),
            outcome,
        };
        confirmation.show(selection, close)
    });
}
