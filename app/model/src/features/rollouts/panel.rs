//! Everything that the rollout panel draws. Its size does not grow with the number of pods.

use serde::{Deserialize, Serialize};

use super::budget::{Budget, Counts, pace};
use super::describe::describe;
use super::picture::{Lane, lanes};
use super::scene::{Gap, Scene};
use super::status::{Phase, Status};
use super::stuck::{Obstacle, obstacles, troubles};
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
    pub pace: Text,
    pub lanes: Vec<Lane>,
    pub obstacles: Vec<Obstacle>,
    pub timeline: Vec<Step>,
    pub expiry: Option<Text>,
    /// Newest first.
    pub history: Vec<Entry>,
    /// The revision that the panel offers to go back to. It is never one that is failing.
    pub previous: Option<Entry>,
    pub rollback_advised: bool,
    pub description: Vec<Section>,
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub number: i64,
    /// Of its ReplicaSet or ControllerRevision.
    pub name: String,
    pub current: bool,
    pub created: String,
    pub images: Vec<String>,
    pub change_cause: String,
}

impl Rollout {
    pub fn of(scene: &Scene, gaps: Vec<Gap>) -> Self {
        let Scene { workload, object, .. } = *scene;
        let (status, troubles, paused) = (Status::of(workload, object), troubles(scene), object.is_paused());
        let obstacles = obstacles(scene, &status, &troubles);
        let (health, headline) = match obstacles.iter().map(|obstacle| obstacle.health).min() {
            Some(Health::Failing) => (Health::Failing, Label("Stuck", "发布受阻")),
            _ if paused => (Health::Warning, Label("Paused", "已暂停")),
            Some(_) => (Health::Warning, Label("Waiting", "等待中")),
            None if status.phase == Phase::Complete => (Health::Healthy, Label("Rolled out", "发布完成")),
            None => (Health::Converging, Label("Rolling out", "发布中")),
        };
        let rollback = advice::rollback(scene, &troubles, &obstacles);
        let history = scene.revisions().iter().map(|revision| Entry {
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
            pace: pace(workload, object),
            lanes: lanes(scene, &troubles),
            obstacles,
            timeline: steps(scene),
            expiry: expiry(scene),
            previous: rollback.map(|(index, _)| history[index].clone()),
            rollback_advised: rollback.is_some_and(|(_, advised)| advised),
            history,
            description: describe(scene),
            gaps,
        }
    }

    /// The pod to replace next.
    pub fn blocker(&self) -> Option<&Target> {
        self.obstacles.iter().find_map(|obstacle| obstacle.blocker.as_ref())
    }
}
