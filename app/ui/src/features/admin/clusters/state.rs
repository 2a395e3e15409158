//! The clusters and their connection tests, as the page and its dialogs share them.

use futures::StreamExt;
use kubridge_api::admin::clusters::{check_cluster, managed_clusters};
use kubridge_model::base::cluster::{ConnectionReport, ManagedCluster};
use kubridge_model::base::error::Error;
use leptos::prelude::*;
use leptos::task::spawn_local;

/// A dead cluster holds one of the browser's six connections for ten seconds.
const TESTS_AT_ONCE: usize = 2;

#[derive(Clone, PartialEq)]
pub enum ConnectionTest {
    Running,
    Finished(Result<ConnectionReport, Error>),
}

#[derive(Clone, Copy, Default)]
pub struct ClustersState {
    pub clusters: RwSignal<Option<Result<Vec<ManagedCluster>, Error>>>,
    tests: RwSignal<Vec<(String, ConnectionTest)>>,
    /// Tells the latest request from an earlier one that answers late.
    requests: StoredValue<u32>,
}

impl ClustersState {
    pub fn read(self) {
        let request = self.requests.try_update_value(|count| {
            *count += 1;
            *count
        });
        spawn_local(async move {
            let read = managed_clusters().await.map_err(Error::from);
            if request.is_none() || self.requests.try_get_value() != request {
                return;
            }
            let ids = read.iter().flatten().filter(|one| !one.needs_login).map(|one| one.info.id.clone());
            let untested: Vec<_> = ids.filter(|id| untrack(|| self.test_of(id)).is_none()).collect();
            untested.iter().for_each(|id| self.set_test(id, Some(ConnectionTest::Running)));
            self.clusters.set(Some(read));
            futures::stream::iter(untested).for_each_concurrent(TESTS_AT_ONCE, |id| self.test(id)).await;
        });
    }

    pub async fn test(self, id: String) {
        if !self.tests.is_disposed() {
            self.set_test(&id, Some(ConnectionTest::Running));
            let result = check_cluster(id.clone()).await.map_err(Error::from);
            self.set_test(&id, Some(ConnectionTest::Finished(result)));
        }
    }

    pub fn test_of(self, id: &str) -> Option<ConnectionTest> {
        self.tests.try_with(|tests| tests.iter().find(|(found, _)| found == id).map(|(_, test)| test.clone()))?
    }

    fn set_test(self, id: &str, test: Option<ConnectionTest>) {
        self.tests.try_update(|tests| {
            tests.retain(|(found, _)| found != id);
            tests.extend(test.map(|test| (id.to_owned(), test)));
        });
    }

    /// After a cluster came, went or got a new credential.
    pub fn changed(self, id: &str) {
        self.set_test(id, None);
        self.read();
    }
}
