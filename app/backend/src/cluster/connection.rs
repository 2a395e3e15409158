//! One user's way to one cluster. Nothing here reads the row cache.

use std::sync::Arc;
use std::time::Duration;

use http::Response;
use http::header::WARNING;
use kube::client::Body;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ObjectRef, Served};
use kubridge_model::kube::access::{Permission, Verb};
use serde_json::Value;

use crate::cluster::{Cluster, failure};
use crate::store::Store;
use crate::{Call, Discovery, Principal, Reply};

/// A little over the API server's own limit for a request, so that its explanation arrives first.
const TIMEOUT: Duration = Duration::from_secs(65);
const DISCOVERY_LIFETIME: Duration = Duration::from_secs(60);
/// A resource that is not known may have been installed a moment ago.
const MISS_LIFETIME: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Connection {
    pub(crate) cluster: Arc<Cluster>,
    pub(crate) principal: Principal,
    pub(crate) read_only: bool,
    pub(crate) store: Store,
    /// What the audit log adds to each of its writes: the access key that asked, and for what.
    pub(crate) origin: Option<Arc<str>>,
}

impl Connection {
    pub fn cluster_id(&self) -> &str {
        &self.cluster.id
    }

    /// Names all objects of a resource, in one namespace or in all.
    pub fn collection(&self, resource: &str, namespace: Option<&str>) -> ObjectRef {
        let (cluster, namespace) = (self.cluster_id().to_owned(), namespace.map(str::to_owned));
        ObjectRef { cluster, resource: resource.to_owned(), namespace, name: String::new() }
    }

    pub async fn discovery(&self) -> Result<Arc<Discovery>, Error> {
        self.cluster.discovery(DISCOVERY_LIFETIME).await
    }

    /// For after a miss, or after a CustomResourceDefinition was made.
    pub async fn rediscover(&self) -> Result<Arc<Discovery>, Error> {
        self.cluster.discovery(MISS_LIFETIME).await
    }

    pub async fn served(&self, resource: &str) -> Result<Served, Error> {
        match self.discovery().await?.find(self.cluster_id(), resource) {
            Ok(served) => Ok(served),
            Err(_) => self.rediscover().await?.find(self.cluster_id(), resource),
        }
    }

    /// The whole object, a Secret's values included.
    pub async fn get(&self, object: &ObjectRef) -> Result<Value, Error> {
        Ok(self.send(Call::new(Verb::Get, object)).await?.body)
    }

    /// Sends a call once, and reads its JSON reply.
    pub async fn send(&self, call: Call) -> Result<Reply, Error> {
        let (head, body) = self.open(&call).await?.into_parts();
        let warnings = head.headers.get_all(WARNING).iter().map(|line| String::from_utf8_lossy(line.as_bytes()).into());
        Ok(Reply {
            warnings: warnings.collect(),
            body: self.cluster.read(body, Some(&call.permission), TIMEOUT).await?,
        })
    }

    /// Sends a call once, and decodes its reply.
    pub(crate) async fn read<T: serde::de::DeserializeOwned>(&self, call: &Call) -> Result<T, Error> {
        self.cluster.read(self.open(call).await?.into_body(), Some(&call.permission), TIMEOUT).await
    }

    /// Sends a call once, and leaves the reply's body to be streamed. A write goes into the audit log.
    pub async fn open(&self, call: &Call) -> Result<Response<Body>, Error> {
        match call.audit_entry() {
            Some(entry) => self.audited(entry, self.exchange(call)).await,
            None => self.exchange(call).await,
        }
    }

    async fn exchange(&self, call: &Call) -> Result<Response<Body>, Error> {
        self.refuse_if_read_only(&call.permission)?;
        let request = call.request(&self.served(&call.permission.object.resource).await?)?;
        self.cluster.exchange(&self.principal, request, Some(&call.permission), TIMEOUT).await
    }

    /// kube's client, for what a [`Call`] cannot carry: an exec. `purpose` is the request that it will send.
    pub async fn client(&self, purpose: &Permission) -> Result<kube::Client, Error> {
        self.refuse_if_read_only(purpose)?;
        self.cluster.client(&self.principal).await
    }

    /// Words for an error of [`Self::client`].
    pub fn error(&self, error: &kube::Error, purpose: &Permission) -> Error {
        failure::from_kube(self.cluster_id(), error, Some(purpose))
    }

    pub(crate) fn refuse_if_read_only(&self, permission: &Permission) -> Result<(), Error> {
        if !(self.read_only && permission.changes_cluster()) {
            return Ok(());
        }
        Err(if self.cluster.is_read_only() {
            failure::marked_read_only(self.cluster_id())
        } else {
            failure::read_only()
        })
    }
}
