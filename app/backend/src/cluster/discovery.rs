//! Which resources a cluster serves, and in which versions. A group that is down costs only its own resources.

use futures::future::join_all;
use http::Request;
use http::header::ACCEPT;
use kube::core::discovery::v2::ACCEPT_AGGREGATED_DISCOVERY_V2;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource;
use kubridge_model::base::resource::Served;
use kubridge_model::kube::json::Fields;
use kubridge_model::text;
use serde_json::Value;

use super::Cluster;

#[derive(Debug, Default)]
pub struct Discovery {
    /// Every version of every resource, the preferred version first.
    served: Vec<Served>,
    /// Groups that are registered but do not answer.
    down: Vec<String>,
}

impl Discovery {
    pub(crate) async fn fetch(cluster: &Cluster) -> Result<Self, Error> {
        let get = async |path: String| {
            cluster
                .ask::<Value>(Request::get(path).header(ACCEPT, ACCEPT_AGGREGATED_DISCOVERY_V2).body(Vec::new()))
                .await
        };
        let (core, groups) = tokio::try_join!(get("/api".to_owned()), get("/apis".to_owned()))?;
        let mut found = Self::default();
        for group in core.items("items").iter().chain(groups.items("items")) {
            found.add_aggregated(group);
        }
        // Without aggregated discovery, the same paths give an index of versions to be asked one by one.
        let core = core.items("versions").iter().filter_map(Value::as_str).map(|version| ("", version));
        let grouped = groups.items("groups").iter().flat_map(|group| {
            group.items("versions").iter().map(|version| (group.string("name"), version.string("version")))
        });
        let versions: Vec<_> = core.chain(grouped).collect();
        let lists =
            join_all(versions.iter().map(|(group, version)| get(prefix(group, version))).collect::<Vec<_>>()).await;
        for ((group, version), list) in versions.into_iter().zip(lists) {
            match list {
                Ok(list) => found.add_legacy(group, version, &list),
                Err(_) => found.down.push(group.to_owned()),
            }
        }
        Ok(found)
    }

    fn add_aggregated(&mut self, group: &Value) {
        let name = group.string("metadata.name");
        for version in group.items("versions") {
            if version.string("freshness") == "Stale" {
                self.down.push(name.to_owned());
            }
            self.served.extend(version.items("resources").iter().map(|entry| Served {
                resource: qualified(entry.string("resource"), name),
                version: version.string("version").to_owned(),
                kind: entry.string("responseKind.kind").to_owned(),
                namespaced: entry.string("scope") == "Namespaced",
                verbs: words(entry, "verbs"),
                short_names: words(entry, "shortNames"),
            }));
        }
    }

    fn add_legacy(&mut self, group: &str, version: &str, list: &Value) {
        let whole = list.items("resources").iter().filter(|entry| !entry.string("name").contains('/'));
        self.served.extend(whole.map(|entry| Served {
            resource: qualified(entry.string("name"), group),
            version: version.to_owned(),
            kind: entry.string("kind").to_owned(),
            namespaced: entry.flag("namespaced"),
            verbs: words(entry, "verbs"),
            short_names: words(entry, "shortNames"),
        }));
    }

    /// Every version of every resource, the preferred version of each first.
    pub fn all(&self) -> &[Served] {
        &self.served
    }

    /// Each resource once, in its preferred version.
    pub fn preferred(&self) -> Vec<Served> {
        let mut seen = std::collections::HashSet::new();
        self.served.iter().filter(|served| seen.insert(&served.resource)).cloned().collect()
    }

    pub fn by_kind(&self, api_version: &str, kind: &str) -> Option<&Served> {
        self.served.iter().find(|served| served.kind == kind && served.api_version() == api_version)
    }

    pub(crate) fn find(&self, cluster: &str, resource: &str) -> Result<Served, Error> {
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
            None => Err(crate::cluster::failure::not_served(cluster, resource)),
        }
    }
}

/// Where a version of a group is served.
pub(crate) fn prefix(group: &str, version: &str) -> String {
    let version = resource::path_segment(version);
    if group.is_empty() {
        format!("/api/{version}")
    } else {
        format!("/apis/{}/{version}", resource::path_segment(group))
    }
}

fn qualified(plural: &str, group: &str) -> String {
    if group.is_empty() { plural.to_owned() } else { format!("{plural}.{group}") }
}

fn words(entry: &Value, field: &str) -> Vec<String> {
    entry.items(field).iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
