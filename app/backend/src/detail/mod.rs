//! The sections of an object's page, with those that need its pods or the clock.

pub(crate) mod secrets;

use std::time::Duration;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::detail::Section;
use kubridge_model::features::nodes;
use kubridge_model::kube::json::Fields;
use kubridge_model::list::Freshness;
use kubridge_model::text;
use serde_json::Value;

use crate::Connection;
use crate::cluster::watch;
use crate::cluster::watch::Scope;
use crate::features::workloads::schedule;
use crate::live::Objects;

/// How long a run that has passed can stay among the next ones.
const TICK: Duration = Duration::from_secs(5);

impl Connection {
    pub fn follow_sheet(self, place: ObjectRef) -> impl Stream<Item = Result<Vec<Section>, Error>> + Send {
        let fields = watch::named(&place.name).replacen("metadata.name", "spec.nodeName", 1);
        let on_node = Scope { collection: self.collection("pods", None), fields, ..Scope::default() };
        let mut pod_changes = match place.resource.as_str() {
            "nodes" => self.clone().follow_objects(on_node).boxed(),
            _ => futures::stream::pending().boxed(),
        };
        let mut changes = self.follow_object(place.clone()).boxed();
        async_stream::stream! {
            let (mut state, mut pods) = (None, None);
            loop {
                tokio::select! {
                    Some(next) = changes.next() => state = Some(next),
                    Some(next) = pod_changes.next() => pods = Some(next),
                    () = tokio::time::sleep(TICK), if place.resource == "cronjobs.batch" => {}
                    else => break,
                }
                if let Some(state) = state.clone() {
                    yield state.map(|state| sections(&place.resource, &state.object, pods.as_ref()));
                }
            }
        }
    }
}

fn sections(resource: &str, object: &Value, pods: Option<&Objects>) -> Vec<Section> {
    let first = match resource {
        "cronjobs.batch" => Some(next_runs(object)),
        _ => pods.map(|pods| resources(object, pods)),
    };
    first.into_iter().chain(kubridge_model::kinds::details::sections(resource, object)).collect()
}

fn next_runs(cron_job: &Value) -> Section {
    match schedule::explain_from_now(cron_job.string("spec.schedule"), cron_job.string("spec.timeZone")) {
        Ok(mut section) if cron_job.flag("spec.suspend") => {
            section.rows.truncate(2);
            let note = text!("It is suspended, so nothing runs until it is resumed.", "已暂停，恢复之前不会执行。");
            Section { note: Some(note), ..section }
        }
        Ok(section) => section,
        Err(why) => Section { note: Some(why.message), ..Section::facts(schedule::TITLE, Vec::new()) },
    }
}

fn resources(object: &Value, pods: &Objects) -> Section {
    let section = nodes::resources(object, &pods.items.iter().map(AsRef::as_ref).collect::<Vec<_>>());
    match &pods.freshness {
        Freshness::Failed(Error { message: Text { en, zh }, .. }) => {
            let note = text!("The requests are summed over its pods. {en}", "资源请求需要汇总此节点上的容器组。{zh}");
            Section { rows: Vec::new(), note: Some(note), ..section }
        }
        Freshness::Stale { error: Error { message: Text { en, zh }, .. }, .. } => Section {
            note: Some(text!("These sums may be out of date. {en}", "这些数字可能已过时。{zh}")),
            ..section
        },
        _ => section,
    }
}
