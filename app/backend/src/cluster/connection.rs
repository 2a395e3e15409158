//! One user's way to one cluster. Nothing here reads the row cache.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::{ApiResource, ObjectRef};
use kubridge_model::identity::user::User;
use kubridge_model::kube::failure;
use tokio_util::sync::CancellationToken;

use super::discovery;
use crate::cluster::Cluster;
use crate::store::Store;
use crate::{Discovery, Principal};

const DISCOVERY_LIFETIME: Duration = Duration::from_secs(60);
/// A resource that is not known may have been installed a moment ago.
const MISS_LIFETIME: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Connection {
    pub(super) cluster: Arc<Cluster>,
    pub(super) principal: Principal,
    pub(super) read_only: bool,
    pub(super) store: Store,
    /// What the audit log adds to each of its writes: the access key that asked, and for what.
    pub(super) origin: Option<Arc<str>>,
}

impl Connection {
    /// `read_only` is the console's own setting. The cluster's mark adds to it.
    pub(crate) fn new(cluster: Arc<Cluster>, principal: Principal, read_only: bool, store: Store) -> Self {
        Self { read_only: read_only || cluster.is_read_only(), cluster, principal, store, origin: None }
    }

    pub(crate) fn with_origin(self, origin: &str) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    /// `None` for the console's own credential.
    pub(crate) fn user(&self) -> Option<&User> {
        self.principal.user()
    }

    /// What pages call its cluster: the label, or else the id.
    pub(crate) fn cluster_name(&self) -> String {
        self.cluster.info().name().to_owned()
    }

    /// A key for one purpose, which every replica shares.
    pub(crate) fn derived_key(&self, purpose: &str) -> [u8; 64] {
        self.store.secret().derive(purpose)
    }

    /// See [`Cluster::shared`].
    pub(crate) fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.cluster.shared()
    }

    /// Cancelled once the cluster is removed or given a new credential.
    pub(crate) fn retired(&self) -> CancellationToken {
        self.cluster.retired.child_token()
    }

    /// Waits until the cluster is retired or marked read-only, and says which.
    pub(crate) async fn closed(&self) -> Error {
        self.cluster.closed().await
    }

    /// The gate's read-only check, for work that should fail before it begins.
    pub(crate) fn require_writable(&self) -> Result<(), Error> {
        match self.read_only {
            false => Ok(()),
            true if self.cluster.is_read_only() => Err(failure::marked_read_only(self.cluster_id())),
            true => Err(failure::read_only()),
        }
    }

    /// How far the cluster's clock is ahead of the console's.
    pub(crate) fn clock_offset(&self) -> SignedDuration {
        SignedDuration::from_millis(self.cluster.clock.milliseconds())
    }

    /// By the cluster's clock, for comparing with the times in its objects.
    pub(crate) fn now(&self) -> Timestamp {
        Timestamp::now() + self.clock_offset()
    }

    pub fn cluster_id(&self) -> &str {
        &self.cluster.id
    }

    /// Names all objects of a resource, in one namespace or in all.
    pub fn collection(&self, resource: &str, namespace: Option<&str>) -> ObjectRef {
        let (cluster, namespace) = (self.cluster_id().to_owned(), namespace.map(str::to_owned));
        ObjectRef { cluster, resource: resource.to_owned(), namespace, name: String::new() }
    }

    pub async fn discovery(&self) -> Result<Arc<Discovery>, Error> {
        self.discovery_within(DISCOVERY_LIFETIME).await
    }

    /// For after a miss, or after a CustomResourceDefinition was made.
    pub async fn rediscover(&self) -> Result<Arc<Discovery>, Error> {
        self.discovery_within(MISS_LIFETIME).await
    }

    pub async fn discovery_within(&self, max_age: Duration) -> Result<Arc<Discovery>, Error> {
        discovery::cached(&self.cluster, max_age).await
    }

    pub async fn served(&self, resource: &str) -> Result<ApiResource, Error> {
        match self.discovery().await?.find(self.cluster_id(), resource) {
            Ok(served) => Ok(served),
            Err(_) => self.rediscover().await?.find(self.cluster_id(), resource),
        }
    }
}
