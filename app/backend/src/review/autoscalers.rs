//! Asking whether an autoscaler owns a workload's number of replicas.

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::AUTOSCALERS;
use kubridge_model::kube::views::{HorizontalPodAutoscaler, ObjectList};
use kubridge_model::review::autoscaler_notice;
use kubridge_model::text;

use crate::{Call, Connection};

pub(crate) async fn autoscaler_notices(connection: &Connection, workload: &ObjectRef) -> Vec<Text> {
    let autoscalers = Call::new(Verb::List, &workload.sibling(AUTOSCALERS, ""));
    match tokio::try_join!(connection.served(&workload.resource), connection.send(autoscalers)) {
        Ok((served, list)) => {
            let notice = |one| autoscaler_notice(HorizontalPodAutoscaler::of(one), &served.kind, &workload.name);
            ObjectList::of(&list.body).items().raw_items().iter().filter_map(notice).collect()
        }
        Err(Error { message: Text { en, zh }, .. }) => vec![text!(
            "Whether an autoscaler owns the count could not be checked. {en}",
            "无法确认副本数是否由自动伸缩控制。{zh}"
        )],
    }
}
