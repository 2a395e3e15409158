//! A cluster's OpenAPI documents, each fetched when an import first needs it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::Request;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::kube::failure;
use kubridge_model::kube::openapi::OpenApi;
use kubridge_model::text;
use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::api_prefix;
use super::{Cluster, Connection};
use crate::Principal;
use crate::base::memo::Memo;

const ROOT: &str = "/openapi/v3";
/// How built-in kinds merge changes only with an upgrade of the cluster.
const LIFETIME: Duration = Duration::from_secs(600);
/// The core group's document has 2 MB.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Documents(Mutex<HashMap<String, Arc<Memo<Arc<OpenApi>>>>>);

impl Connection {
    /// The document of a resource's group and version.
    pub(crate) async fn openapi(&self, served: &ApiResource) -> Result<Arc<OpenApi>, Error> {
        let path = format!("{ROOT}{}", api_prefix(resource::split(&served.resource).1, &served.version));
        let (memo, cluster) =
            (self.shared::<Documents>().0.lock().entry(path.clone()).or_default().clone(), self.cluster.clone());
        let fetch = async move { cluster.fetch_openapi(&path).await.map(Arc::new) };
        memo.get(|_, age| age < LIFETIME, fetch).await.result.map_err(|error| match error.kind {
            ErrorKind::NotFound | ErrorKind::Forbidden => {
                let id = self.cluster_id();
                let message = text!(
                    "Cluster {id} does not give its schemas at {ROOT}, without which a file cannot be merged into an object. Allow that path in its roles and in any proxy before it.",
                    "集群 {id} 未在 {ROOT} 提供其模式，因此无法把文件合并到已有对象中。请在集群的角色以及它前面的代理中允许该路径。"
                );
                Error { message, ..error }
            }
            _ => error,
        })
    }
}

impl Cluster {
    async fn fetch_openapi(&self, path: &str) -> Result<OpenApi, Error> {
        let request = Request::get(path).body(Vec::new()).map_err(Error::internal)?;
        match self.exchange(&Principal::Console, request, None, TIMEOUT).await {
            // A new custom resource has no document yet, and needs none. Built-in kinds have one if there is an index.
            Err(error) if error.kind == ErrorKind::NotFound => {
                self.ask::<IgnoredAny>(Request::get(ROOT).body(Vec::new())).await.map(|_| OpenApi::default())
            }
            reply => {
                let json: Box<RawValue> = self.read(reply?.into_body(), None, TIMEOUT).await?;
                OpenApi::parse(json.get()).map_err(|error| failure::garbled(&self.id, &error))
            }
        }
    }
}
