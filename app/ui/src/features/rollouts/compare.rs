//! The pod templates of any two revisions, side by side.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::panel::RevisionSummary;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::widgets::editor::DiffEditor;
use crate::widgets::{Dialog, ErrorNotice, dialog};

/// `names` are those of the two revisions to begin with.
pub fn open(place: ObjectRef, entries: Vec<RevisionSummary>, names: [String; 2]) {
    dialog::open(move |close| content(place.clone(), &entries, RwSignal::new(names.clone()), close));
}

fn content(
    place: ObjectRef,
    entries: &[RevisionSummary],
    names: RwSignal<[String; 2]>,
    close: Callback<()>,
) -> AnyView {
    let (before, after, error) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(None::<Error>));
    Effect::new(move || {
        let (place, asked) = (place.clone(), names.get());
        spawn_local(async move {
            let answer = kubridge_api::rollouts::compare_revisions(place, asked.clone()).await;
            if names.try_get_untracked() == Some(asked) {
                error.set(answer.as_ref().err().map(|error| error.0.clone()));
                let [old, new] = answer.unwrap_or_default();
                before.set(old);
                after.set(new);
            }
        });
    });
    let chooser = |side: usize, label: String| {
        let option = |entry: &RevisionSummary| {
            let (number, chosen) = (entry.number, names.with_untracked(|names| names[side] == entry.name));
            view! { <option value=entry.name.clone() selected=chosen>{t!("Revision {number}", "版本 {number}")}</option> }
        };
        let choose = move |event| names.update(|names| names[side] = event_target_value(&event));
        view! { <label class="row">{label}<select on:change=choose>{entries.iter().map(option).collect_view()}</select></label> }
    };
    let choosers = vec![chooser(0, t!("From", "从")), chooser(1, t!("To", "到"))];
    view! {
        <Dialog title=t!("Compare revisions", "对比版本") on_close=close class="full">
            <div class="dialog-body">
                <div class="revision-choosers">{choosers}</div>
                {move || error.get().map(|error| view! { <ErrorNotice error=error /> })}
                <DiffEditor before=before after=after read_only=true label=t!("Pod templates", "容器组模板") />
            </div>
            <footer>{dialog::close_button(close)}</footer>
        </Dialog>
    }
    .into_any()
}
