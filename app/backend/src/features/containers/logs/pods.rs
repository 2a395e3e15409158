//! Keeps one reader for each followed container, as pods come and go.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use futures::StreamExt;
use futures::stream::BoxStream;
use kubridge_model::base::natural;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::containers::logs::{ALL_CONTAINERS, FollowStatus, LogOptions, MAX_PODS, Source};
use kubridge_model::features::containers::{MAX_LISTED_PODS, default_container};
use kubridge_model::kube::container::ContainerRef;
use kubridge_model::kube::pod;
use kubridge_model::kube::resources::PODS;
use kubridge_model::kube::views::{NonEmpty, Pod};
use kubridge_model::list::Freshness;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::reader::Reader;
use super::state::SessionState;
use crate::Connection;
use crate::live::Objects;

pub(super) async fn keep(
    connection: Connection,
    options: Arc<LogOptions>,
    shared: Arc<Mutex<SessionState>>,
    mut pods: BoxStream<'static, Objects>,
) {
    let mut pod_readers = PodReaders { connection, options, shared, feeds: BTreeMap::new(), readers: JoinSet::new() };
    while let Some(Objects { items, freshness }) = pods.next().await {
        match freshness {
            // Nothing is known of the pods then, which does not mean that they are gone.
            Freshness::Failed(error) => {
                let mut shared = pod_readers.shared.lock();
                (shared.following.error, shared.changed) = (Some(error), true);
            }
            Freshness::Stale { error, .. } => {
                pod_readers.update(&items, FollowStatus { error: Some(error), ..FollowStatus::default() })
            }
            _ => pod_readers.update(&items, FollowStatus::default()),
        }
        while pod_readers.readers.try_join_next().is_some() {}
    }
}

struct PodReaders {
    connection: Connection,
    options: Arc<LogOptions>,
    shared: Arc<Mutex<SessionState>>,
    /// Tells each reader of its pod's changes, and by being dropped, of its end.
    feeds: BTreeMap<String, watch::Sender<Arc<Value>>>,
    readers: JoinSet<()>,
}

impl PodReaders {
    fn update(&mut self, pods: &[Arc<Value>], mut following: FollowStatus) {
        let shared = self.shared.clone();
        let mut shared = shared.lock();
        let name = |pod: &Value| Pod::of(pod).metadata().name().to_owned();
        let mut wanted: Vec<_> =
            pods.iter().filter(|pod| self.options.pods.is_empty() || self.options.pods.contains(&name(pod))).collect();
        (following.wanted_pods, following.total_pods) = (wanted.len(), pods.len());
        // A pod that is being followed keeps its place, also across a reconnection.
        let known = self.feeds.keys().chain(shared.progress.positions.keys());
        let known: BTreeSet<_> = known.filter_map(|key| Some(key.split_once('/')?.0)).collect();
        wanted.sort_by_key(|pod| !known.contains(Pod::of(pod).metadata().uid()));

        let mut feeds = BTreeMap::new();
        for pod in wanted.into_iter().take(MAX_PODS) {
            for container in self.containers(pod) {
                let key = format!("{}/{container}", Pod::of(pod).metadata().uid());
                let feed = self.feeds.remove(&key).unwrap_or_else(|| self.start(pod, container, &key));
                feed.send_if_modified(|last| !Arc::ptr_eq(&std::mem::replace(last, pod.clone()), pod));
                feeds.insert(key, feed);
                let (pod, node) = (name(pod), Pod::of(pod).spec().node_name().to_owned());
                let before = shared.following.sources.iter().find(|one| one.pod == pod && one.container == container);
                let idle = before.and_then(|source| source.idle.clone());
                following.sources.push(Source { pod, container: container.to_owned(), node, idle });
            }
        }
        following.sources.sort_by(|one, other| natural::compare(&one.pod, &other.pod));
        following.pods = pods.iter().take(MAX_LISTED_PODS).map(|pod| name(pod)).collect();
        following.pods.sort_by(|one, other| natural::compare(one, other));
        let names: BTreeSet<_> = pods.iter().take(MAX_LISTED_PODS).flat_map(|pod| container_names(pod)).collect();
        following.containers = names.into_iter().map(str::to_owned).collect();

        shared.progress.untailed.get_or_insert_with(|| feeds.keys().cloned().collect());
        shared.progress.positions.retain(|key, _| feeds.contains_key(key));
        self.feeds = feeds;
        // With no pods nothing differs from the start, yet the page waits to hear it.
        shared.changed |= shared.following != following || pods.is_empty();
        shared.following = following;
    }

    fn containers<'a>(&self, pod: &'a Value) -> Vec<&'a str> {
        match self.options.container.as_str() {
            "" => vec![default_container(Pod::of(pod))],
            ALL_CONTAINERS => container_names(pod),
            named => container_names(pod).into_iter().filter(|name| *name == named).collect(),
        }
    }

    fn start(&mut self, pod: &Arc<Value>, container: &str, key: &str) -> watch::Sender<Arc<Value>> {
        let (feed, changes) = watch::channel(pod.clone());
        let pods = self.connection.collection(PODS, Pod::of(pod).metadata().namespace().non_empty());
        let pod = ObjectRef { name: Pod::of(pod).metadata().name().to_owned(), ..pods };
        let reader = Reader {
            connection: self.connection.clone(),
            options: self.options.clone(),
            shared: self.shared.clone(),
            target: ContainerRef { pod, container: container.to_owned() },
            key: key.to_owned(),
            pod: changes,
            position: None,
            opened: None,
        };
        self.readers.spawn(reader.run());
        feed
    }
}

fn container_names(pod: &Value) -> Vec<&str> {
    pod::containers(Pod::of(pod).spec()).iter().map(pod::Container::name).collect()
}
