//! A DaemonSet with its pods and nodes, as they are now.

use std::sync::Arc;

use futures::StreamExt;
use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text::Text;
use kubridge_model::cache::analysis::Scope;
use kubridge_model::cache::snapshot::Rows;
use kubridge_model::features::rollouts::WorkloadKind;
use kubridge_model::features::rollouts::snapshot::RolloutSnapshot;
use kubridge_model::kube::placement::{NodeFacts, Placement};
use kubridge_model::kube::resources::{EVENTS, NODES, PODS};
use kubridge_model::kube::views::DaemonSet;
use kubridge_model::list::Freshness;
use kubridge_model::text;
use serde_json::Value;

use crate::Connection;
use crate::features::problems;
use crate::features::rollouts::follow::settled_rows;
use crate::features::rollouts::history::with_revisions;
use crate::features::rollouts::sources::{Nodes, RelatedObjects};
use crate::live::Objects;

pub(super) struct Observation {
    place: ObjectRef,
    object: Value,
    related: RelatedObjects,
    placement: Placement,
    /// `None` for whoever may not read them.
    pub nodes: Option<Rows>,
}

impl Observation {
    /// It fails rather than give what is stale.
    pub async fn of(connection: Connection, place: &ObjectRef) -> Result<Self, Error> {
        let (workload, object, revisions) = with_revisions(&connection, place, &[WorkloadKind::DaemonSet]).await?;
        let revisions = Objects { items: revisions.into_iter().map(Arc::new).collect(), freshness: Freshness::Live };
        let rows = |resource| settled_rows(&connection, resource, place.namespace.as_deref());
        let mut diagnosed = problems::follow_scope(connection.clone(), Scope::around(place.namespace.as_deref()));
        let (pods, events, nodes, diagnosed) = tokio::join!(rows(PODS), rows(EVENTS), rows(NODES), diagnosed.next());
        let report = diagnosed.transpose()?;
        let related = RelatedObjects::read(
            &place.cluster,
            workload,
            &object,
            &revisions,
            pods.as_ref(),
            events.as_ref(),
            report.as_ref(),
        );
        let nodes = Nodes::read(nodes.as_ref());
        match (&related.pods.freshness, &nodes.0.freshness) {
            (Freshness::Failed(error) | Freshness::Stale { error, .. }, _) => Err(error.clone()),
            // Whoever may not read nodes does without their check, and the grid says so.
            (_, Freshness::Failed(error) | Freshness::Stale { error, .. }) if error.kind != ErrorKind::Forbidden => {
                Err(error.clone())
            }
            _ => {
                let placement = Placement::of_daemon_set(DaemonSet::of(&object).spec().template().spec());
                Ok(Self { place: place.clone(), object, related, placement, nodes: nodes.0.items.map(Rows::from_iter) })
            }
        }
    }

    pub fn snapshot(&self) -> RolloutSnapshot<'_> {
        self.related.snapshot(&self.place, &self.object)
    }

    pub fn unready(&self, name: &str) -> Option<Text> {
        let node: &NodeFacts = self.nodes.as_ref()?.named(name)?.facts()?;
        node.troubles.iter().any(|one| one.type_ == "Ready").then(|| text!("It is not ready", "节点未就绪"))
    }

    /// Why a node would get no new pod.
    pub fn excluded(&self, name: &str) -> Option<Text> {
        match self.nodes.as_ref()?.named(name).and_then(|row| row.facts()) {
            Some(node) => self.placement.exclusion(node).map(|exclusion| exclusion.sentence()),
            None => Some(text!("It has left the cluster", "它已不在集群中")),
        }
    }
}
