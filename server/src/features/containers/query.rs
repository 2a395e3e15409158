//! The container that a URL names.

use kubridge_model::base::error::Error;
use kubridge_model::base::route::Query;
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::text;

pub fn container(query: &Query) -> Result<ContainerRef, Error> {
    ContainerRef::from_query(query).ok_or_else(|| {
        Error::invalid(text!(
            "This address must name a cluster, a namespace, a pod and a container.",
            "该地址必须指定集群、名称空间、容器组和容器。"
        ))
    })
}
