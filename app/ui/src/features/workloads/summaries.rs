//! What a dialog learns of its workloads before it changes them.

use futures::StreamExt;
use kubridge_api::workloads;
use kubridge_model::actions::operation::Survey;
use kubridge_model::base::resource::Target;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::actions::{AT_ONCE, notices};

pub type Surveys = RwSignal<Option<Vec<(Target, Survey)>>>;

/// Asks about each target. One that cannot be read has the reason as its notice.
pub fn load(targets: Vec<Target>, scaling: bool) -> Surveys {
    let surveys = RwSignal::new(None);
    let answers = futures::stream::iter(targets).map(move |target| async move {
        let answer = if surveys.is_disposed() {
            Ok(Survey::default())
        } else {
            workloads::survey_workload(target.clone(), scaling).await
        };
        (target, answer.unwrap_or_else(|error| Survey { notices: vec![error.0.message], ..Survey::default() }))
    });
    spawn_local(async move { drop(surveys.try_set(Some(answers.buffered(AT_ONCE).collect().await))) });
    surveys
}

pub fn notices(surveys: &[(Target, Survey)]) -> AnyView {
    surveys.iter().map(|(target, survey)| notices::about(target, &survey.notices)).collect_view().into_any()
}
