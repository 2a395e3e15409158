//! The last lines of a container's log, for those who may read logs.

use kubridge_api::problems::last_log_lines;
use kubridge_model::features::problems::LogSource;
use kubridge_model::kube::access::{Permission, Verb, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::runtime::permissions;

pub fn may_read(source: Memo<Option<LogSource>>) -> Memo<bool> {
    let pod = Memo::new(move |_| Some(source.read().as_ref()?.container.pod.clone()));
    let verdict = Memo::new_with_compare(
        move |_| pod.get().map(|pod| permissions::verdict(Permission::new(Verb::Get, pod).on_subresource("log"))),
        |_, _| true,
    );
    Memo::new(move |_| verdict.get().is_some_and(|verdict| verdict.get() == Some(Verdict::Allowed)))
}

/// The lines of an earlier run stay until those of the next have come. A failure to read them is no part of the problem.
pub fn log_excerpt(source: Memo<Option<LogSource>>) -> AnyView {
    let (lines, allowed) = (RwSignal::new(String::new()), may_read(source));
    Effect::new(move || {
        let Some(asked) = source.get().filter(|_| allowed.get()) else { return lines.set(String::new()) };
        spawn_local(async move {
            let found = last_log_lines(asked.clone()).await.unwrap_or_default();
            if !found.trim().is_empty() && source.try_get_untracked().flatten() == Some(asked) {
                lines.try_set(found.trim_end().to_owned());
            }
        });
    });
    let has_lines = Memo::new(move |_| !lines.read().is_empty());
    let excerpt = move || {
        has_lines.get().then(|| view! { <pre class="problem-log" tabindex="0" role="group" aria-label=t!("Last log lines", "最后几行日志")>{move || lines.get()}</pre> })
    };
    excerpt.into_any()
}
