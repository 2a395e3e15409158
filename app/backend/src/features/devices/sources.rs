//! The cached rows that questions about devices are answered from, each as far as the user may read it.

use std::future::ready;
use std::sync::Arc;

use futures::{Stream, StreamExt};
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::features::devices::facts::{Consumer, DeviceFacts};
use kubridge_model::features::devices::{CLAIMS, CLASSES, SLICES};
use kubridge_model::features::rollouts::facts::PodState;
use kubridge_model::kinds::facts::Facts;
use kubridge_model::list::Freshness;
use kubridge_model::text;

use crate::Connection;
use crate::cache::{CachedRow, RowStore};
use crate::live::{self, RowSource};

/// A resource, in one namespace or in all.
pub type Place = (&'static str, Option<String>);

/// What a [`DeviceSnapshot`](super::snapshot::DeviceSnapshot) is made from. Claims in `namespaces` stand in for those of the whole cluster.
pub fn snapshot_places(namespaces: &[String]) -> Vec<Place> {
    const MOST_NAMESPACES: usize = 20;
    let narrower = namespaces.iter().take(MOST_NAMESPACES).map(|namespace| (CLAIMS, Some(namespace.clone())));
    [(SLICES, None), (CLASSES, None), (CLAIMS, None)].into_iter().chain(narrower).collect()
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
    /// From the first place of the resource.
    pub fn read<T>(&self, resource: &str, pick: impl FnOnce(&RowStore) -> T) -> Result<T, Error> {
        read(self.of(resource).next().ok_or_else(|| Error::internal(resource))?, pick)
    }

    pub fn entries(&self, resource: &str) -> Result<Vec<Arc<CachedRow>>, Error> {
        self.read(resource, all)
    }

    /// From whichever of the resource's later places can be read.
    pub fn narrower_entries(&self, resource: &str) -> Vec<Arc<CachedRow>> {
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

pub fn facts(entry: &CachedRow) -> Option<&DeviceFacts> {
    if let Facts::Devices(facts) = &entry.facts { Some(facts) } else { None }
}

/// Of a pod that names claims or templates.
pub fn consumer(entry: &CachedRow) -> Option<(&PodState, &Consumer)> {
    let Facts::Pod(state) = &entry.facts else { return None };
    Some((state, state.consumer.as_deref()?))
}
