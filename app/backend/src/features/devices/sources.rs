//! The cached rows that questions about devices are answered from, each as far as the user may read it.

use std::future::ready;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::detail::Section;
use kubridge_model::features::devices::driver::PodWarning;
use kubridge_model::features::devices::facts::DeviceFacts;
use kubridge_model::features::devices::facts::{PodClaim, WORKLOADS};
use kubridge_model::features::devices::sections;
use kubridge_model::features::devices::snapshot::{ConsumerPod, ConsumerPods, DeviceSnapshot};
use kubridge_model::features::rollouts::facts::PodFacts;
use kubridge_model::kinds::facts::Facts;
use kubridge_model::kube::dra::{CLAIMS, CLASSES, SLICES};
use kubridge_model::kube::views::ResourceClaim;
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
        let slice =
            |row: &Arc<CachedRow>| if let DeviceFacts::Slice(slice) = facts(row)? { Some(slice.clone()) } else { None };
        let class = |row: &Arc<CachedRow>| match facts(row)? {
            DeviceFacts::Class(selectors) => Some((row.name.to_string(), selectors.clone())),
            _ => None,
        };
        let holding =
            |row: &Arc<CachedRow>| if let DeviceFacts::Claim(held) = facts(row)? { Some(held.clone()) } else { None };
        let slices = self.entries(SLICES).map(|rows| rows.iter().filter_map(slice).collect());
        let classes = self.entries(CLASSES).map(|rows| rows.iter().filter_map(class).collect());
        let (claims, unseen_claims) = match self.entries(CLAIMS) {
            Ok(claims) => (claims, None),
            Err(error) => (self.narrower_entries(CLAIMS), Some(error)),
        };
        DeviceSnapshot::new(slices, classes, &claims.iter().filter_map(holding).collect::<Vec<_>>(), unseen_claims)
    }

    /// The pods that name a claim and have not ended.
    pub fn users(&self, claim: ResourceClaim) -> ConsumerPods {
        let name = claim.metadata().name();
        self.consumers(|state, used| !state.finished && used.claim == name)
    }

    pub fn is_allocated(&self, claim: ResourceClaim) -> bool {
        self.narrower_entries(CLAIMS).iter().any(|row| *row.uid == *claim.metadata().uid() && facts(row).is_some())
    }

    pub fn warnings(&self, pod: &str) -> Result<Vec<PodWarning>, Error> {
        let warning = |row: &Arc<CachedRow>| {
            let Facts::Event(event) = &row.facts else { return None };
            let last = (event.last.clone(), event.written);
            Some(PodWarning { reason: event.reason.clone(), message: event.message.clone(), last })
        };
        self.read("events", |store| store.owned_by(pod).filter_map(warning).collect())
    }

    pub fn template_sections(&self, template: &str) -> Vec<Section> {
        let pods = self.consumers(|_, used| used.template == template);
        let state = |row: &Arc<CachedRow>| (row.name.to_string(), row.cells.first().cloned().unwrap_or_default());
        let claims = self.entries(CLAIMS).map(|rows| rows.iter().map(state).collect());
        let user = |row: &Arc<CachedRow>| {
            let DeviceFacts::Workload(templates) = facts(row)? else { return None };
            templates.iter().any(|name| name == template).then(|| [row.name.to_string(), row.created.to_string()])
        };
        let users = |resource: &str| Ok(self.entries(resource)?.iter().filter_map(user).collect());
        vec![sections::generated_claims(template, pods, claims), sections::workloads(users)]
    }

    /// The pods that have a `wanted` entry among their `resourceClaims`.
    fn consumers(&self, wanted: impl Fn(&PodFacts, &PodClaim) -> bool) -> ConsumerPods {
        let pod = |row: &Arc<CachedRow>| {
            let Facts::Pod(state) = &row.facts else { return None };
            let consumer = state.consumer.as_deref().filter(|pod| pod.uses.iter().any(|used| wanted(state, used)))?;
            Some(ConsumerPod {
                namespace: row.namespace.to_string(),
                name: row.name.to_string(),
                uid: row.uid.to_string(),
                node: row.node.as_deref().map(str::to_owned),
                deleting: row.deleting,
                creating: state.creating,
                consumer: consumer.clone(),
            })
        };
        self.read("pods", |store| store.entries().filter_map(pod).collect())
    }

    /// From the first place of the resource.
    fn read<T>(&self, resource: &str, pick: impl FnOnce(&RowStore) -> T) -> Result<T, Error> {
        read(self.of(resource).next().ok_or_else(|| Error::internal(resource))?, pick)
    }

    fn entries(&self, resource: &str) -> Result<Vec<Arc<CachedRow>>, Error> {
        self.read(resource, all)
    }

    /// From whichever of the resource's later places can be read.
    fn narrower_entries(&self, resource: &str) -> Vec<Arc<CachedRow>> {
        self.of(resource).skip(1).flat_map(|source| read(source, all).unwrap_or_default()).collect()
    }

    pub fn stale(&self) -> Option<Freshness> {
        self.0.iter().map(|(_, source)| source.freshness()).find(|one| matches!(one, Freshness::Stale { .. }))
    }

    fn of(&self, resource: &str) -> impl Iterator<Item = &RowSource> {
        self.0.iter().filter(move |((found, _), _)| *found == resource).map(|(_, source)| source)
    }
}

fn all(store: &RowStore) -> Vec<Arc<CachedRow>> {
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

fn facts(entry: &CachedRow) -> Option<&DeviceFacts> {
    if let Facts::Devices(facts) = &entry.facts { Some(facts) } else { None }
}
