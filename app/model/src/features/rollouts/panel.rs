//! Everything that the rollout panel draws. Its size does not grow with the number of pods.

use serde::{Deserialize, Serialize};

use super::budget::{Budget, Counts, describe_strategy};
use super::chart::{Lane, lanes};
use super::describe::describe;
use super::hold::held;
use super::snapshot::{MissingData, RolloutSnapshot};
use super::status::{Phase, Status};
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
    /// kubectl has no status for this strategy, and prints an error instead.
    pub is_on_delete: bool,
    pub paused: bool,
    pub counts: Counts,
    pub budget: Option<Budget>,
    pub strategy: Text,
    pub lanes: Vec<Lane>,
    /// The setting that makes it wait.
    pub hold: Option<Text>,
    /// The pod to replace next.
    pub blocker: Option<Target>,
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
    /// Whether there is neither a rollout nor a problem to show.
    pub fn is_settled(&self) -> bool {
        self.status.phase == Phase::Complete && self.health == Health::Healthy
    }

    pub fn of(snapshot: &RolloutSnapshot, gaps: Vec<MissingData>) -> Self {
        let RolloutSnapshot { workload, object, .. } = *snapshot;
        let (status, hold, paused) = (Status::of(workload, object), held(snapshot), object.is_paused());
        let (health, headline) = match (snapshot.problems.first().map(|worst| worst.health), status.phase) {
            (Some(Health::Failing), _) | (_, Phase::Failed) => (Health::Failing, Label("Stuck", "发布受阻")),
            (health, _) if paused => (health.unwrap_or(Health::Neutral), Label("Paused", "已暂停")),
            (health, Phase::Complete) if hold.is_none() => {
                (health.unwrap_or(Health::Healthy), Label("Rolled out", "发布完成"))
            }
            (None, _) if hold.is_none() => (Health::Converging, Label("Rolling out", "发布中")),
            (health, _) => (health.unwrap_or(Health::Converging), Label("Waiting", "等待中")),
        };
        let rollback = advice::rollback(snapshot);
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
            is_on_delete: workload.on_delete(object),
            paused,
            counts: Counts::of(workload, object),
            budget: Budget::of(workload, object),
            strategy: describe_strategy(workload, object),
            lanes: lanes(snapshot),
            hold,
            blocker: snapshot.blocker().cloned(),
            timeline: steps(snapshot),
            expiry: expiry(snapshot),
            previous: rollback.map(|(index, _)| history[index].clone()),
            rollback_advised: rollback.is_some_and(|(_, advised)| advised),
            history,
            description: describe(snapshot),
            gaps,
        }
    }
}
