//! A cluster's OpenAPI documents, each fetched when an import, a form or the YAML editor first needs it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::Request;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::kube::failure;
use kubridge_model::kube::openapi::OpenApi;
use kubridge_model::kube::schema::{Schema, SchemaVersion};
use kubridge_model::text;
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::call::api_prefix;
use super::{Cluster, Connection};
use crate::Principal;
use crate::base::memo::Memo;
use crate::base::pool;

const ROOT: &str = "/openapi/v3";
/// How built-in kinds merge changes only with an upgrade of the cluster.
const LIFETIME: Duration = Duration::from_secs(600);
/// The core group's document has 2 MB.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Documents(Mutex<HashMap<String, Arc<Memo<Arc<OpenApi>>>>>);

/// An API version and a kind.
type TypeName = (String, String);

/// Each with the hash of the document that it was cut from.
#[derive(Default)]
struct Schemas(Mutex<HashMap<TypeName, Arc<Memo<SchemaVersion>>>>);

#[derive(Deserialize)]
struct Index {
    paths: HashMap<String, IndexEntry>,
}

#[derive(Deserialize)]
struct IndexEntry {
    #[serde(rename = "serverRelativeURL")]
    url: String,
}

impl Connection {
    /// A kind's schema, if the cluster publishes one. It is left out if it still has the hash that the caller knows.
    pub async fn schema(&self, api_version: &str, kind: &str, known: &str) -> Result<Option<SchemaVersion>, Error> {
        let (group, version) = resource::split_api_version(api_version);
        let prefix = api_prefix(group, version);
        let index: Index = self.cluster.ask(Request::get(ROOT).body(Vec::new())).await?;
        let Some(entry) = index.paths.get(&prefix[1..]) else { return Ok(None) };
        let hash = entry.url.split_once("hash=").unwrap_or_default().1.to_owned();
        if hash == known && !hash.is_empty() {
            return Ok(Some(SchemaVersion { hash, schema: None }));
        }
        let (schemas, key) = (self.shared::<Schemas>(), (api_version.to_owned(), kind.to_owned()));
        let (memo, cluster) = (schemas.0.lock().entry(key.clone()).or_default().clone(), self.cluster.clone());
        let (wanted, (api_version, kind)) = (hash.clone(), key.clone());
        let fetch = async move {
            let json = cluster.fetch_document(&format!("{ROOT}{prefix}")).await?;
            let read = pool::run_blocking(move || Schema::read(json.get(), &api_version, &kind)).await?;
            Ok(SchemaVersion { hash, schema: read.map_err(|error| failure::garbled(&cluster.id, &error))? })
        };
        let found = memo.get(|kept, _| kept.hash == wanted && !wanted.is_empty(), fetch).await.result;
        // The kind is whatever a user typed, so only what exists is kept.
        if !found.as_ref().is_ok_and(|found| found.schema.is_some()) {
            schemas.0.lock().remove(&key);
        }
        Ok(Some(found?).filter(|found| found.schema.is_some()))
    }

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
    async fn fetch_document(&self, path: &str) -> Result<Box<RawValue>, Error> {
        let request = Request::get(path).body(Vec::new()).map_err(Error::internal)?;
        let reply = self.exchange(&Principal::Console, request, None, TIMEOUT).await?;
        self.read(reply.into_body(), None, TIMEOUT).await
    }

    async fn fetch_openapi(&self, path: &str) -> Result<OpenApi, Error> {
        match self.fetch_document(path).await {
            // A new custom resource has no document yet, and needs none. Built-in kinds have one if there is an index.
            Err(error) if error.kind == ErrorKind::NotFound => {
                self.ask::<IgnoredAny>(Request::get(ROOT).body(Vec::new())).await.map(|_| OpenApi::default())
            }
            json => OpenApi::parse(json?.get()).map_err(|error| failure::garbled(&self.id, &error)),
        }
    }
}
