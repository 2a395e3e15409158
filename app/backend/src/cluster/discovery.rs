//! Which resources a cluster serves, and in which versions. A group that is down costs only its own resources.

use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use http::Request;
use http::header::ACCEPT;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{APIGroup, APIResource};
use kube::core::discovery::v2::ACCEPT_AGGREGATED_DISCOVERY_V2;
use kube::core::discovery::v2::APIGroupDiscovery;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::kube::failure;
use kubridge_model::text;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Cluster;
use super::call::api_prefix;
use crate::base::memo::Memo;

#[derive(Debug, Default)]
pub struct Discovery {
    /// Every version of every resource, the preferred version first.
    served: Vec<ApiResource>,
    /// Groups that are registered but do not answer.
    down: Vec<String>,
}

/// What `/api` and `/apis` answer: `items`, or without aggregated discovery an index of versions to ask one by one.
#[derive(Deserialize)]
struct Root {
    items: Option<Vec<APIGroupDiscovery>>,
    versions: Option<Vec<String>>,
    groups: Option<Vec<APIGroup>>,
}

/// `APIResourceList` itself would refuse an extension server's reply for an odd `apiVersion`.
#[derive(Deserialize)]
struct ResourceList {
    #[serde(default)]
    resources: Vec<APIResource>,
}

/// What the cluster serves, learnt at most `max_age` ago. While it cannot be asked, what it served last.
pub(super) async fn cached(cluster: &Arc<Cluster>, max_age: Duration) -> Result<Arc<Discovery>, Error> {
    let (memo, cluster) = (cluster.shared::<Memo<Arc<Discovery>>>(), cluster.clone());
    let fetch = async move { Discovery::fetch(&cluster).await.map(Arc::new) };
    let settled = memo.get(|_, age| age < max_age, fetch).await;
    settled.result.or_else(|error| settled.last_good.map(|(known, _)| known).ok_or(error))
}

async fn get<T: DeserializeOwned>(cluster: &Cluster, path: String) -> Result<T, Error> {
    let mut reply =
        cluster.ask(Request::get(path).header(ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2).body(Vec::new())).await?;
    drop_nulls(&mut reply);
    serde_json::from_value(reply).map_err(|cause| failure::garbled(&cluster.id, &cause))
}

/// Go writes an empty list as null, which kube's types refuse. One resource without verbs would cost all the others.
fn drop_nulls(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(drop_nulls),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(drop_nulls);
        }
        _ => {}
    }
}

impl Discovery {
    async fn fetch(cluster: &Cluster) -> Result<Self, Error> {
        let (core, named) =
            tokio::try_join!(get::<Root>(cluster, "/api".into()), get::<Root>(cluster, "/apis".into()))?;
        let mut found = Self::default();
        core.items.into_iter().chain(named.items).flatten().for_each(|group| found.add_aggregated(group));

        let mut versions: Vec<_> = core.versions.into_iter().flatten().map(|one| (String::new(), one)).collect();
        for group in named.groups.into_iter().flatten() {
            versions.extend(group.versions.into_iter().map(|one| (group.name.clone(), one.version)));
        }
        let lists: Vec<_> = versions.iter().map(|(group, version)| get(cluster, api_prefix(group, version))).collect();
        for ((group, version), list) in versions.into_iter().zip(join_all(lists).await) {
            match list {
                Ok(list) => found.add_legacy(&group, &version, list),
                Err(_) => found.down.push(group),
            }
        }
        Ok(found)
    }

    fn add_aggregated(&mut self, group: APIGroupDiscovery) {
        let name = group.metadata.and_then(|metadata| metadata.name).unwrap_or_default();
        for version in group.versions {
            if version.freshness.as_deref() == Some("Stale") {
                self.down.push(name.clone());
            }
            self.served.extend(version.resources.into_iter().map(|resource| ApiResource {
                resource: qualified(&resource.resource.unwrap_or_default(), &name),
                version: version.version.clone().unwrap_or_default(),
                kind: resource.response_kind.and_then(|response| response.kind).unwrap_or_default(),
                namespaced: resource.scope.as_deref() == Some("Namespaced"),
                verbs: resource.verbs,
                short_names: resource.short_names,
            }));
        }
    }

    fn add_legacy(&mut self, group: &str, version: &str, list: ResourceList) {
        let whole = list.resources.into_iter().filter(|resource| !resource.name.contains('/'));
        self.served.extend(whole.map(|resource| ApiResource {
            resource: qualified(&resource.name, group),
            version: version.to_owned(),
            kind: resource.kind,
            namespaced: resource.namespaced,
            verbs: resource.verbs,
            short_names: resource.short_names.unwrap_or_default(),
        }));
    }

    /// Every version of every resource, the preferred version of each first.
    pub fn all(&self) -> &[ApiResource] {
        &self.served
    }

    /// Each resource once, in its preferred version.
    pub fn preferred(&self) -> Vec<ApiResource> {
        let mut seen = std::collections::HashSet::new();
        self.served.iter().filter(|served| seen.insert(&served.resource)).cloned().collect()
    }

    pub fn by_kind(&self, api_version: &str, kind: &str) -> Option<&ApiResource> {
        ApiResource::by_kind(&self.served, api_version, kind)
    }

    pub(crate) fn find(&self, cluster: &str, resource: &str) -> Result<ApiResource, Error> {
        let group = resource::split(resource).1;
        match self.served.iter().find(|served| served.resource == resource) {
            Some(served) => Ok(served.clone()),
            None if self.down.iter().any(|down| down == group) => Err(Error::new(
                ErrorKind::Unreachable,
                text!(
                    "The API group {group} of cluster {cluster} does not answer. Check its APIService and the pods behind it.",
                    "集群 {cluster} 的 API 分组 {group} 没有响应。请检查它的 APIService 及其背后的容器组。"
                ),
            )),
            None => Err(failure::not_served(cluster, resource)),
        }
    }
}

fn qualified(plural: &str, group: &str) -> String {
    if group.is_empty() { plural.to_owned() } else { format!("{plural}.{group}") }
}
