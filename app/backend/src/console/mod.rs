//! The clusters of one console, and its store.

use std::net::SocketAddr;
use std::sync::Arc;

use http::Extensions;
use kubridge_model::base::cluster::ClusterList;
use kubridge_model::base::error::Error;
use kubridge_model::identity::policy::Policy;
use kubridge_model::kube::failure;
use kubridge_model::shell::console::ConsoleInfo;
use kubridge_model::shell::extension::Extension;
use parking_lot::Mutex;

use crate::cache::{Cache, CacheSize};
use crate::cluster::Cluster;
use crate::cluster::registry::Registry;
use crate::store::Store;
use crate::store::audit::{self, AuditEntry};
use crate::store::operations::Operations;
use crate::{Connection, Kubeconfigs, Principal};

#[derive(Clone)]
pub struct Console {
    pub(crate) registry: Arc<Registry>,
    read_only: bool,
    address: Option<SocketAddr>,
    store: Store,
    features: Arc<Mutex<Extensions>>,
    pub(crate) operations: Operations,
    extensions: Arc<[Extension]>,
    /// Only a shared console has one.
    pub(crate) policy: Option<Arc<Policy>>,
}

impl Console {
    /// Contacts no cluster: each is connected to when it is first asked for.
    pub fn new(kubeconfigs: Kubeconfigs, read_only: bool, store: Store) -> Self {
        Self {
            registry: Arc::new(Registry::new(kubeconfigs)),
            read_only,
            address: None,
            operations: Operations::new(store.clone()),
            store,
            features: Arc::default(),
            extensions: Arc::default(),
            policy: None,
        }
    }

    pub fn with_extensions(self, extensions: Arc<[Extension]>) -> Self {
        Self { extensions, ..self }
    }

    pub fn listening_on(self, address: SocketAddr) -> Self {
        Self { address: Some(address), ..self }
    }

    /// See [`ConsoleInfo::is_local`].
    pub(crate) fn is_local(&self) -> bool {
        self.address.is_some_and(|address| address.ip().is_loopback() && self.policy.is_none())
    }

    /// Turns a personal console into a shared one.
    pub fn shared(self, policy: Policy) -> Self {
        Self { policy: Some(Arc::new(policy)), ..self }
    }

    /// Reads the imported clusters and the marks. From then on it follows them, and the operations, and drops old records.
    pub async fn start(&self) -> Result<(), Error> {
        self.registry.reload(&self.store).await?;
        let Self { registry, store, .. } = self.clone();
        tokio::spawn(async move { registry.follow(&store).await });
        tokio::spawn(audit::retention::keep_pruned(self.store.clone()));
        tokio::spawn(self.operations.clone().keep_pruned());
        tokio::spawn(self.operations.clone().keep_watching());
        Ok(())
    }

    /// Interrupts the operations that this process runs, once their writes are answered.
    pub async fn close(&self) {
        self.operations.close().await;
    }

    /// What a feature keeps for the whole process. It is made on first use.
    pub(crate) fn state<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        self.features.lock().get_or_insert_default::<Arc<T>>().clone()
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn info(&self) -> ConsoleInfo {
        let ClusterList { clusters, default_cluster } = self.registry.cluster_list();
        ConsoleInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            read_only: self.read_only,
            is_local: self.is_local(),
            clusters,
            default_cluster,
            extensions: self.extensions.to_vec(),
            ..ConsoleInfo::default()
        }
    }

    pub fn connect(&self, principal: &Principal, cluster: &str) -> Result<Connection, Error> {
        Ok(Connection::new(self.cluster(cluster)?, principal.clone(), self.read_only, self.store.clone()))
    }

    pub(crate) fn cluster(&self, id: &str) -> Result<Arc<Cluster>, Error> {
        self.registry.find(id).ok_or_else(|| failure::no_such_cluster(id))
    }

    /// Records something that is over. What passes a connection's gate is recorded there.
    pub(crate) async fn audit(&self, who: &Principal, entry: AuditEntry) {
        audit::record(&self.store, who.user(), entry).await;
    }

    /// See [`audit::record_around`].
    pub(crate) async fn audited<T>(
        &self,
        who: &Principal,
        entry: AuditEntry,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        audit::record_around(&self.store, who.user(), entry, work).await
    }

    pub fn cache_size(&self) -> CacheSize {
        let sizes = self.registry.all().into_iter().map(|cluster| cluster.shared::<Cache>().size());
        sizes.fold(CacheSize::default(), |sum, size| CacheSize {
            watches: sum.watches + size.watches,
            rows: sum.rows + size.rows,
        })
    }
}
