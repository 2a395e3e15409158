//! What a dialog learns of its workloads before it changes them.

use futures::StreamExt;
use kubridge_api::workloads;
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::summary::WorkloadSummary;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::actions::{AT_ONCE, notices};

pub type Summaries = RwSignal<Option<Vec<(Target, WorkloadSummary)>>>;

/// Asks about each target. One that cannot be read has the reason as its notice.
pub fn load(targets: Vec<Target>, scaling: bool) -> Summaries {
    let summaries = RwSignal::new(None);
    let answers = futures::stream::iter(targets).map(move |target| async move {
        let answer = if summaries.is_disposed() {
            Ok(WorkloadSummary::default())
        } else {
            workloads::summarize_workload(target.clone(), scaling).await
        };
        (
            target,
            answer.unwrap_or_else(|error| WorkloadSummary {
                notices: vec![error.0.message],
                ..WorkloadSummary::default()
            }),
        )
    });
    spawn_local(async move { drop(summaries.try_set(Some(answers.buffered(AT_ONCE).collect().await))) });
    summaries
}

pub fn notices(summaries: &[(Target, WorkloadSummary)]) -> AnyView {
    summaries.iter().map(|(target, summary)| notices::about(target, &summary.notices)).collect_view().into_any()
}
