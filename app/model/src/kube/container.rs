//! The name of one container of one pod.

use serde::{Deserialize, Serialize};

use crate::base::resource::ObjectRef;
use crate::base::route::Query;
use crate::kube::resources::PODS;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContainerRef {
    pub pod: ObjectRef,
    pub container: String,
}

impl ContainerRef {
    /// How the URLs of streams and transfers name a container.
    pub fn to_query(&self) -> Query {
        Query::default()
            .with("cluster", &self.pod.cluster)
            .with("namespace", self.pod.namespace.as_deref().unwrap_or_default())
            .with("pod", &self.pod.name)
            .with("container", &self.container)
    }

    pub fn from_query(query: &Query) -> Option<Self> {
        let get = |key| query.get(key).map(str::to_owned);
        let namespace = Some(get("namespace")?);
        let pod = ObjectRef { cluster: get("cluster")?, resource: PODS.to_owned(), namespace, name: get("pod")? };
        Some(Self { pod, container: get("container")? })
    }
}
