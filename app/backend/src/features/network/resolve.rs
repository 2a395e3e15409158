//! From a port of a pod or a Service to the pod that takes a connection.

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::network::ports::{PodPort, PortRef};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::{PODS, SERVICES};
use kubridge_model::kube::selector::Selector;
use kubridge_model::kube::views::{IntOrString, ObjectList, Pod, Service};
use kubridge_model::text;

use crate::store::audit::AuditEntry;
use crate::{Call, Connection};

/// So that a Service of thousands of pods costs one small page.
const PAGE_SIZE: usize = 20;

pub fn audit_entry(action: &str, to: &PortRef) -> AuditEntry {
    AuditEntry::about(action, &to.object).detail(&format!("port={}", to.port))
}

/// Before Kubernetes 1.35 the API server asks only for `get`, which a role that reads `pods/*` has.
pub async fn require_rights(connection: &Connection, to: &PortRef) -> Result<(), Error> {
    for permission in PortRef::permissions(&to.object) {
        connection.require(&permission).await?;
    }
    Ok(())
}

/// For a Service: the pod named `last` while it is ready, else another ready pod, else one that merely runs.
pub async fn resolve(connection: &Connection, to: &PortRef, last: Option<&str>) -> Result<PodPort, Error> {
    let name = &to.object.name;
    match to.object.resource.as_str() {
        PODS => to
            .in_pod(Pod::of(&connection.get(&to.object).await?), IntOrString::Int(to.port.into()))
            .ok_or_else(|| Error::invalid(text!("Pod {name} is not running.", "容器组 {name} 未在运行。"))),
        SERVICES => behind(connection, to, Service::of(&connection.get(&to.object).await?), last).await,
        _ => Err(Error::invalid(text!("Only pods and Services have ports.", "只有容器组和服务才有端口。"))),
    }
}

async fn behind(
    connection: &Connection,
    to: &PortRef,
    service: Service<'_>,
    last: Option<&str>,
) -> Result<PodPort, Error> {
    let (target, selector) = (to.target_in(service)?, Selector::of_labels(service.spec().selector().raw()));
    let list = Call::new(Verb::List, &to.object.sibling(PODS, "")).parameter("labelSelector", selector);
    let mut unready = None;
    let narrowings = last.map(crate::cluster::watch::named).into_iter().chain(["status.phase=Running".to_owned()]);
    for fields in narrowings {
        let mut token = Some(String::new());
        while let Some(from) = token {
            let call = list.clone().parameter("fieldSelector", &fields).parameter("limit", PAGE_SIZE);
            let page = connection.send(call.parameter("continue", from)).await?.body;
            let page = ObjectList::of(&page);
            for found in page.items().raw_items().iter().filter_map(|pod| to.in_pod(Pod::of(pod), target)) {
                if found.is_ready {
                    return Ok(found);
                }
                unready.get_or_insert(found);
            }
            token = Some(page.metadata().continue_().to_owned()).filter(|token| !token.is_empty());
        }
    }
    let name = &to.object.name;
    unready.ok_or_else(|| {
        let message = match target {
            IntOrString::Int(_) => {
                text!("Service {name} selects no running pod.", "服务 {name} 未选中任何运行中的容器组。")
            }
            IntOrString::String(port) => text!(
                "Service {name} selects no running pod with a port named {port}.",
                "服务 {name} 未选中任何带有端口 {port} 的运行中容器组。"
            ),
        };
        Error::new(ErrorKind::NotFound, message)
    })
}
