//! The clusters that a console has now: its kubeconfig's and the imported ones. The database is the truth, and each
//! replica follows it.

use std::sync::Arc;
use std::time::Duration;

use kubridge_model::base::cluster::{ClusterInfo, ClusterList, ClusterMarks};
use kubridge_model::base::error::Error;
use tokio::sync::{Mutex, watch};

use super::Cluster;
use super::credential::Credential;
use super::kubeconfig::{CredentialSource, Kubeconfigs};
use crate::store::{self, Store};

/// How soon another replica's change holds here.
const POLL: Duration = Duration::from_secs(2);
/// A database that vanishes mid-query never answers, and every later reading would wait behind that one.
const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Registry {
    launched: Kubeconfigs,
    /// Its receivers hear of every change, those of marks included.
    clusters: watch::Sender<Vec<Arc<Cluster>>>,
    /// Keeps an older reading of the database from being applied after a newer one.
    reading: Mutex<()>,
}

type Row = (String, String, i64, i64, String);

impl Registry {
    pub fn new(launched: Kubeconfigs) -> Self {
        let clusters = launched.contexts.iter().cloned().map(|(info, source)| Arc::new(Cluster::new(info, source)));
        Self { clusters: watch::Sender::new(clusters.collect()), launched, reading: Mutex::default() }
    }

    pub fn all(&self) -> Vec<Arc<Cluster>> {
        self.clusters.borrow().clone()
    }

    pub fn find(&self, id: &str) -> Option<Arc<Cluster>> {
        self.clusters.borrow().iter().find(|cluster| cluster.id == id).cloned()
    }

    pub fn changes(&self) -> watch::Receiver<Vec<Arc<Cluster>>> {
        self.clusters.subscribe()
    }

    pub fn cluster_list(&self) -> ClusterList {
        let clusters: Vec<_> = self.clusters.borrow().iter().map(|cluster| cluster.info()).collect();
        let default_cluster = self.launched.current.clone().or_else(|| Some(clusters.first()?.id.clone()));
        ClusterList { clusters, default_cluster }
    }

    pub fn is_context(&self, id: &str) -> bool {
        self.launched.contexts.iter().any(|(info, _)| info.id == id)
    }

    /// While the database is out of reach, the clusters stay as they were.
    pub async fn follow(&self, store: &Store) {
        let mut failing = false;
        loop {
            tokio::time::sleep(POLL).await;
            let read = self.reload(store).await;
            if let (Err(error), false) = (&read, failing) {
                tracing::warn!("cannot read the clusters: {error}");
            }
            failing = read.is_err();
        }
    }

    pub async fn reload(&self, store: &Store) -> Result<(), Error> {
        let _reading = self.reading.lock().await;
        let sql = "SELECT id, label, read_only, production, credential FROM clusters ORDER BY created, id";
        let read = tokio::time::timeout(TIMEOUT, sqlx::query_as(sql).fetch_all(store.pool())).await;
        let rows: Vec<Row> = read.unwrap_or_else(|late| Err(sqlx::Error::Io(late.into()))).map_err(store::failed)?;
        let (before, cluster_list) = (self.all(), self.cluster_list());
        let wanted = self.wanted(&rows, store).into_iter().map(|(info, source)| {
            match before.iter().find(|cluster| cluster.id == info.id && cluster.source == source) {
                Some(kept) => {
                    kept.mark(info.marks);
                    kept.clone()
                }
                None => Arc::new(Cluster::new(info, source)),
            }
        });
        let after: Vec<_> = wanted.collect();
        let gone: Vec<_> = before.iter().filter(|old| !after.iter().any(|new| Arc::ptr_eq(old, new))).collect();
        if !gone.is_empty() || after.iter().map(|cluster| cluster.info()).ne(cluster_list.clusters) {
            self.clusters.send_replace(after);
        }
        gone.iter().for_each(|cluster| cluster.retired.cancel());
        Ok(())
    }

    /// An import keeps its id, on which pipelines rely, even if the kubeconfig later gains a context of that name.
    fn wanted(&self, rows: &[Row], store: &Store) -> Vec<(ClusterInfo, CredentialSource)> {
        let marks = |(_, label, read_only, production, _): &Row| ClusterMarks {
            label: label.clone(),
            read_only: *read_only != 0,
            production: *production != 0,
        };
        let contexts = self.launched.contexts.iter().cloned().filter_map(|(info, source)| {
            match rows.iter().find(|(id, ..)| *id == info.id) {
                Some((.., sealed)) if !sealed.is_empty() => None,
                row => Some((ClusterInfo { marks: row.map(marks).unwrap_or_default(), ..info }, source)),
            }
        });
        let imports = rows.iter().filter(|(.., sealed)| !sealed.is_empty()).map(|row @ (id, .., sealed)| {
            let credential = Credential::open(store.secret(), id, sealed);
            let namespace = credential.as_ref().map(|one| one.namespace.clone()).filter(|name| !name.is_empty());
            let info = ClusterInfo { id: id.clone(), namespace, marks: marks(row), imported: true };
            (info, CredentialSource::Imported(credential.map(Arc::new)))
        });
        contexts.chain(imports).collect()
    }
}
