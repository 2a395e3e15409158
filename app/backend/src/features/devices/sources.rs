//! The cached rows that questions about devices are answered from, each as far as the user may read it.

use std::future::ready;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::cache::snapshot::Rows;
use kubridge_model::detail::Section;
use kubridge_model::features::devices::facts::WORKLOADS;
use kubridge_model::features::devices::sections;
use kubridge_model::features::devices::snapshot::{ConsumerPod, DeviceSnapshot};
use kubridge_model::features::problems::facts::{PodFacts, WorkloadFacts};
use kubridge_model::kube::dra::{CLAIMS, CLASSES, SLICES, TEMPLATES};
use kubridge_model::list::Freshness;
use kubridge_model::text;

use crate::Connection;
use crate::cache::{CachedRow, RowStore};
use crate::live::{self, RowSource};

/// A resource, in one namespace or in all.
pub type Place = (&'static str, Option<String>);

/// What a [`DeviceSnapshot`] is made from. Claims in `namespaces` stand in for those of the whole cluster.
pub fn snapshot_places(namespaces: &[String]) -> Vec<Place> {
    const MOST_NAMESPACES: usize = 20;
    let narrower = namespaces.iter().take(MOST_NAMESPACES).map(|namespace| (CLAIMS, Some(namespace.clone())));
    [(SLICES, None), (CLASSES, None), (CLAIMS, None)].into_iter().chain(narrower).collect()
}

pub fn template_places(namespace: Option<String>) -> Vec<Place> {
    let resources = ["pods", CLAIMS].into_iter().chain(WORKLOADS.map(|(resource, ..)| resource));
    resources.map(|resource| (resource, namespace.clone())).collect()
}

#[derive(Clone)]
pub struct Sources(Vec<(Place, RowSource)>);

/// Waits until each place has been listed or refused, as half a list would give a wrong answer.
pub(super) fn follow_sources(
    connection: &Connection,
    places: Vec<Place>,
) -> impl Stream<Item = Sources> + Send + use<> {
    let follow =
        |(resource, namespace): &Place| live::follow_rows(connection.clone(), (*resource).into(), namespace.clone());
    let streams = places.iter().map(|place| follow(place).boxed()).collect();
    live::latest(streams, RowSource::settled).filter_map(move |all| {
        let all: Option<Vec<_>> = all.into_iter().map(|source| source.filter(RowSource::settled)).collect();
        ready(all.map(|all| Sources(places.iter().cloned().zip(all).collect())))
    })
}

impl Sources {
    pub fn snapshot(&self) -> DeviceSnapshot {
        let (claims, unseen_claims) = match self.entries(CLAIMS) {
            Ok(claims) => (claims, None),
            Err(error) => (self.narrower_entries(CLAIMS), Some(error)),
        };
        DeviceSnapshot::of_rows(self.entries(SLICES), self.entries(CLASSES), &claims, unseen_claims)
    }

    pub fn template_sections(&self, template: &str) -> Vec<Section> {
        let pod = |row: &Arc<CachedRow>| {
            let pod: &PodFacts = row.facts()?;
            let consumer =
                pod.consumer.as_deref().filter(|pod| pod.uses.iter().any(|used| used.template == template))?;
            Some(ConsumerPod::of(row, pod.creating, consumer))
        };
        let pods = self.read("pods", |store| store.entries().filter_map(pod).collect());
        let state = |row: &Arc<CachedRow>| (row.name.to_string(), row.cells.first().cloned().unwrap_or_default());
        let claims = self.entries(CLAIMS).map(|rows| rows.iter().map(state).collect());
        let user = |row: &Arc<CachedRow>| {
            row.facts::<WorkloadFacts>()?.spec.reference(TEMPLATES, template)?;
            Some([row.name.to_string(), row.created.to_string()])
        };
        let users = |resource: &str| Ok(self.entries(resource)?.iter().filter_map(user).collect());
        vec![sections::generated_claims(template, pods, claims), sections::workloads(users)]
    }

    /// From the first place of the resource.
    fn read<T>(&self, resource: &str, pick: impl FnOnce(&RowStore) -> T) -> Result<T, Error> {
        read(self.of(resource).next().ok_or_else(|| Error::internal(resource))?, pick)
    }

    fn entries(&self, resource: &str) -> Result<Rows, Error> {
        self.read(resource, all)
    }

    /// From whichever of the resource's later places can be read.
    fn narrower_entries(&self, resource: &str) -> Rows {
        self.of(resource).skip(1).flat_map(|source| read(source, all).unwrap_or_default().to_vec()).collect()
    }

    pub fn stale(&self) -> Option<Freshness> {
        self.0.iter().map(|(_, source)| source.freshness()).find(|one| matches!(one, Freshness::Stale { .. }))
    }

    fn of(&self, resource: &str) -> impl Iterator<Item = &RowSource> {
        self.0.iter().filter(move |((found, _), _)| *found == resource).map(|(_, source)| source)
    }
}

fn all(store: &RowStore) -> Rows {
    store.entries().cloned().collect()
}

fn read<T>(source: &RowSource, pick: impl FnOnce(&RowStore) -> T) -> Result<T, Error> {
    source.0.as_ref().map_err(Error::clone)?.read(|store| match &store.freshness {
        Freshness::Live | Freshness::Stale { .. } => Ok(pick(store)),
        Freshness::Failed(error) => Err(error.clone()),
        Freshness::Syncing(_) => {
            Err(Error::new(ErrorKind::Unreachable, text!("They are still being read.", "仍在读取中。")))
        }
    })
}
