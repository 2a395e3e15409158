//! A schedule in words, while it is typed.

use kubridge_api::workloads;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::kube::views::CronJob;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::form::Editor;
use crate::runtime::language::Localize;
use crate::widgets::{Notice, SectionLayout, Tone, section_body};

#[component]
pub fn SchedulePreview(editor: Editor) -> impl IntoView {
    let asked = editor.watch_all(|draft| {
        let spec = CronJob::of(draft.object()).spec();
        (spec.schedule().to_owned(), spec.time_zone().to_owned())
    });
    let answer = RwSignal::new(None);
    Effect::new(move || {
        let question = asked.get();
        spawn_local(async move {
            let (schedule, time_zone) = question.clone();
            let given = !schedule.trim().is_empty();
            let reply = if given { Some(workloads::explain_schedule(schedule, time_zone).await) } else { None };
            if asked.try_get_untracked() == Some(question) {
                answer.set(reply.map(|reply| reply.map_err(|error| error.0.message.localize())));
            }
        });
    });
    move || {
        Some(match answer.get()? {
            Ok(section) => {
                let body = section_body(&section, &ObjectRef::default(), SectionLayout::Card);
                view! { <div class="sections form-preview" role="status">{body}</div> }.into_any()
            }
            Err(why) => view! { <Notice tone=Tone::Warning>{why}</Notice> }.into_any(),
        })
    }
}
