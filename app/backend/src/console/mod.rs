//! The clusters of one console, and its store.

pub(crate) mod policy;

use std::sync::Arc;

use kubridge_model::base::error::Error;
use kubridge_model::features::admin::clusters::Roster;
use kubridge_model::shell::console::ConsoleInfo;
use kubridge_model::shell::extension::Extension;

use crate::cache::CacheSize;
use crate::cluster::registry::Registry;
use crate::cluster::{Cluster, failure};
use crate::store::Store;
use crate::{Connection, Kubeconfigs, Principal};

#[derive(Clone)]
pub struct Console {
    pub(crate) registry: Arc<Registry>,
    read_only: bool,
    store: Store,
    extensions: Arc<[Extension]>,
    /// Only a shared console has them.
    pub(crate) accounts: Option<crate::identity::Accounts>,
}

impl Console {
    /// Contacts no cluster: each is connected to when it is first asked for.
    pub fn new(kubeconfigs: Kubeconfigs, read_only: bool, store: Store) -> Self {
        Self {
            registry: Arc::new(Registry::new(kubeconfigs)),
            read_only,
            store,
            extensions: Arc::default(),
            accounts: None,
        }
    }

    pub fn with_extensions(self, extensions: Arc<[Extension]>) -> Self {
        Self { extensions, ..self }
    }

    /// Reads the imported clusters and the marks. From then on it follows them, and prunes the audit log.
    pub async fn start(&self) -> Result<(), Error> {
        self.registry.reload(&self.store).await?;
        let Self { registry, store, .. } = self.clone();
        tokio::spawn(async move { registry.follow(&store).await });
        tokio::spawn(self.clone().keep_audit_pruned());
        Ok(())
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn info(&self) -> ConsoleInfo {
        let Roster { clusters, default_cluster } = self.registry.roster();
        ConsoleInfo {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            read_only: self.read_only,
            clusters,
            default_cluster,
            extensions: self.extensions.to_vec(),
            ..ConsoleInfo::default()
        }
    }

    pub fn connect(&self, principal: &Principal, cluster: &str) -> Result<Connection, Error> {
        let cluster = self.cluster(cluster)?;
        let read_only = self.read_only || cluster.is_read_only();
        Ok(Connection { cluster, principal: principal.clone(), read_only, store: self.store.clone(), origin: None })
    }

    pub(crate) fn cluster(&self, id: &str) -> Result<Arc<Cluster>, Error> {
        self.registry.find(id).ok_or_else(|| failure::no_such_cluster(id))
    }

    pub fn cache_size(&self) -> CacheSize {
        let sizes = self.registry.all().into_iter().map(|cluster| cluster.cache.size());
        sizes.fold(CacheSize::default(), |sum, size| CacheSize {
            watches: sum.watches + size.watches,
            rows: sum.rows + size.rows,
        })
    }
}
