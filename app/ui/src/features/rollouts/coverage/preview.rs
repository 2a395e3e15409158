//! Inside the DaemonSet form: where the draft would run.

use std::time::Duration;

use kubridge_model::base::error::Error;
use kubridge_model::features::rollouts::coverage::forecast::{Forecast, scheduling_constraints};
use kubridge_model::kube::views::Workload;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use super::reasons::reason_list;
use crate::form::Editor;
use crate::runtime::language::Localize;
use crate::widgets::{Notice, Tone};

/// Typing asks once it rests for this long.
const DEBOUNCE: Duration = Duration::from_millis(200);
/// Nodes change too, while the form is open.
const REFRESH: Duration = Duration::from_secs(5);

#[component]
pub fn CoveragePreview(editor: Editor) -> impl IntoView {
    let cluster = editor.home.get_value().cluster;
    let question = editor.watch_all(move |draft| {
        (cluster.clone(), scheduling_constraints(Workload::of(draft.object()).spec().template().spec()))
    });
    let answer = RwSignal::new(None::<Result<Forecast, Error>>);
    let ask = move |asked: (String, Value)| {
        let still_asked = move |asked: &(String, Value)| question.try_with_untracked(|now| now == asked) == Some(true);
        if still_asked(&asked) {
            spawn_local(async move {
                let found = kubridge_api::rollouts::forecast_coverage(asked.0.clone(), asked.1.clone()).await;
                let found = Some(found.map_err(|error| error.0));
                if still_asked(&asked) && answer.with_untracked(|old| *old != found) {
                    answer.set(found);
                }
            });
        }
    };
    Effect::new(move || {
        let asked = question.get();
        set_timeout(move || ask(asked), DEBOUNCE);
    });
    let refresh = move || question.try_get_untracked().into_iter().filter(|_| !document().hidden()).for_each(ask);
    if let Ok(timer) = set_interval_with_handle(refresh, REFRESH) {
        on_cleanup(move || timer.clear());
    }
    let shown = move || {
        let (tone, words, reasons) = match answer.get()? {
            Ok(Forecast { total, desired, undecided, reasons }) => {
                let words = match total {
                    _ if undecided > 0 => t!(
                        "Will run on at least {desired} of {total} nodes",
                        "将在 {total} 个节点中的至少 {desired} 个上运行"
                    ),
                    1 => t!("Will run on {desired} of 1 node", "将在 1 个节点中的 {desired} 个上运行"),
                    _ => t!("Will run on {desired} of {total} nodes", "将在 {total} 个节点中的 {desired} 个上运行"),
                };
                (if desired == 0 { Tone::Warning } else { Tone::Info }, words, reason_list(&reasons))
            }
            Err(error) => {
                let words = t!("Where it will run is not known.", "无法确定将在哪些节点上运行。");
                (Tone::Info, words, view! { <p>{error.message.localize()}</p> }.into_any())
            }
        };
        Some(view! { <Notice tone=tone><strong>{words}</strong>{reasons}</Notice> })
    };
    view! { <div role="status" aria-label=t!("Node coverage", "节点覆盖")>{shown}</div> }
}
