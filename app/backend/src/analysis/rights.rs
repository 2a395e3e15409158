//! One viewer's rights to what a worker reads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use kubridge_model::base::error::{Error, ErrorKind};
use tokio::time::Instant;

use super::sources::Collection;
use crate::Connection;
use crate::cluster::access::{AccessLease, Grant, RECHECK};

/// There can be hundreds of refusals, so they are asked about less often.
const RECHECK_REFUSED: Duration = Duration::from_secs(20);

type Decisions = Vec<(Collection, Result<Grant, Error>)>;

#[derive(Default)]
pub struct Rights {
    wanted: Arc<BTreeSet<Collection>>,
    granted: BTreeMap<Collection, Grant>,
    /// They stay when no longer wanted, or a viewer could go back and forth between two workers.
    refused: BTreeMap<Collection, (Error, Instant)>,
}

impl Rights {
    /// Gives whether any of them has yet to be asked about.
    pub fn want(&mut self, wanted: &Arc<BTreeSet<Collection>>) -> bool {
        let is_new = !Arc::ptr_eq(&self.wanted, wanted);
        if is_new {
            self.wanted = wanted.clone();
            self.granted.retain(|collection, _| wanted.contains(collection));
        }
        is_new && !self.is_known()
    }

    pub fn is_known(&self) -> bool {
        self.granted.len() == self.wanted.len() || self.unknown().next().is_none()
    }

    fn unknown(&self) -> impl Iterator<Item = &Collection> {
        self.wanted.iter().filter(|one| !self.granted.contains_key(*one) && !self.refused.contains_key(*one))
    }

    /// Asks at once about what is unknown, or else about everything after a while.
    pub fn review(&self, connection: &Connection) -> impl Future<Output = Decisions> + Send + use<> {
        let mut asked: Vec<_> = self.unknown().cloned().collect();
        let is_routine = asked.is_empty();
        if is_routine {
            let due = self.refused.iter().filter(|(_, (error, at))| {
                error.kind != ErrorKind::Forbidden || at.elapsed() + RECHECK >= RECHECK_REFUSED
            });
            asked.extend(self.granted.keys().chain(due.map(|(collection, _)| collection)).cloned());
        }
        let connection = connection.clone();
        async move {
            if is_routine {
                tokio::time::sleep(RECHECK).await;
            }
            let collections =
                asked.iter().map(|(resource, namespace)| connection.collection(resource, namespace.as_deref()));
            let grants = connection.grants(collections.collect()).await;
            asked.into_iter().zip(grants).collect()
        }
    }

    pub fn note(&mut self, decisions: Decisions) {
        for (collection, decision) in decisions {
            self.granted.remove(&collection);
            self.refused.remove(&collection);
            match decision {
                Ok(grant) if self.wanted.contains(&collection) => _ = self.granted.insert(collection, grant),
                Ok(_) => {}
                // Others who lack the same right get this error too, and the cluster's own words can name the user.
                Err(error) => _ = self.refused.insert(collection, (Error { detail: None, ..error }, Instant::now())),
            }
        }
    }

    pub fn refused(&self) -> BTreeMap<Collection, Error> {
        self.refused.iter().map(|(collection, (error, _))| (collection.clone(), error.clone())).collect()
    }

    pub fn grant(&self, collection: &Collection) -> Option<Grant> {
        self.granted.get(collection).filter(|grant| grant.lease().is_none_or(|lease| !lease.has_expired())).cloned()
    }

    fn soonest(&self) -> Option<&AccessLease> {
        self.granted.values().filter_map(Grant::lease).min_by_key(|lease| lease.expires)
    }

    pub fn expired(&self) -> Option<&AccessLease> {
        self.soonest().filter(|lease| lease.has_expired())
    }

    /// Waits until a first lease expires.
    pub async fn expiry(&self) {
        match self.soonest().filter(|lease| !lease.has_expired()) {
            Some(lease) => tokio::time::sleep_until(lease.expires).await,
            None => std::future::pending().await,
        }
    }
}
