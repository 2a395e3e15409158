//! Everything that the rollout panel draws. Its size does not grow with the number of pods.

use serde::{Deserialize, Serialize};

use super::budget::{Budget, Counts, describe_strategy};
use super::chart::{Lane, lanes};
use super::describe::describe;
use super::snapshot::{MissingData, RolloutSnapshot};
use super::status::{Phase, Status};
use super::stuck::{Obstacle, obstacles, pod_failures};
use super::timeline::{Step, expiry, steps};
use super::{WorkloadRef, advice};
use crate::base::live::LiveQuery;
use crate::base::resource::Target;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::health::Health;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RolloutQuery(pub WorkloadRef);

impl LiveQuery for RolloutQuery {
    type Answer = Rollout;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rollout {
    pub health: Health,
    pub headline: Text,
    pub status: Status,
    pub paused: bool,
    pub counts: Counts,
    pub budget: Option<Budget>,
    pub strategy: Text,
    pub lanes: Vec<Lane>,
    pub obstacles: Vec<Obstacle>,
    pub timeline: Vec<Step>,
    pub expiry: Option<Text>,
    /// Newest first.
    pub history: Vec<RevisionSummary>,
    /// The revision that the panel offers to go back to. It is never one that is failing.
    pub previous: Option<RevisionSummary>,
    pub rollback_advised: bool,
    pub description: Vec<Section>,
    pub gaps: Vec<MissingData>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RevisionSummary {
    pub number: i64,
    /// Of its ReplicaSet or ControllerRevision.
    pub name: String,
    pub current: bool,
    pub created: String,
    pub images: Vec<String>,
    pub change_cause: String,
}

impl Rollout {
    pub fn of(snapshot: &RolloutSnapshot, gaps: Vec<MissingData>) -> Self {
        let RolloutSnapshot { workload, object, .. } = *snapshot;
        let (status, pod_failures, paused) = (Status::of(workload, object), pod_failures(snapshot), object.is_paused());
        let obstacles = obstacles(snapshot, &status, &pod_failures);
        let (health, headline) = match obstacles.iter().map(|obstacle| obstacle.health).min() {
            Some(Health::Failing) => (Health::Failing, Label("Stuck", "发布受阻")),
            _ if paused => (Health::Warning, Label("Paused", "已暂停")),
            Some(_) => (Health::Warning, Label("Waiting", "等待中")),
            None if status.phase == Phase::Complete => (Health::Healthy, Label("Rolled out", "发布完成")),
            None => (Health::Converging, Label("Rolling out", "发布中")),
        };
        let rollback = advice::rollback(snapshot, &pod_failures, &obstacles);
        let history = snapshot.revisions().iter().map(|revision| RevisionSummary {
            number: revision.number,
            name: revision.name().to_owned(),
            current: revision.current,
            created: revision.created().to_owned(),
            images: revision.images(),
            change_cause: revision.change_cause().to_owned(),
        });
        let history: Vec<_> = history.collect();
        Self {
            health,
            headline: headline.into(),
            status,
            paused,
            counts: Counts::of(workload, object),
            budget: Budget::of(workload, object),
            strategy: describe_strategy(workload, object),
            lanes: lanes(snapshot, &pod_failures),
            obstacles,
            timeline: steps(snapshot),
            expiry: expiry(snapshot),
            previous: rollback.map(|(index, _)| history[index].clone()),
            rollback_advised: rollback.is_some_and(|(_, advised)| advised),
            history,
            description: describe(snapshot),
            gaps,
        }
    }

    /// The pod to replace next.
    pub fn blocker(&self) -> Option<&Target> {
        self.obstacles.iter().find_map(|obstacle| obstacle.blocker.as_ref())
    }
}
