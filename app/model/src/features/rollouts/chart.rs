//! The picture of old and new pods: one lane for each revision that has any.

use serde::{Deserialize, Serialize};

use super::history::images;
use super::pod::RolloutPod;
use super::snapshot::RolloutSnapshot;

/// A lane with more pods names none of them, and is drawn from its counts.
pub const MAX_NAMED_PODS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PodStage {
    Ready,
    Starting,
    Failing,
    Terminating,
}

impl PodStage {
    pub const ALL: [Self; 4] = [Self::Ready, Self::Starting, Self::Failing, Self::Terminating];

    pub fn of(pod: &RolloutPod) -> Self {
        match () {
            () if pod.deleting => Self::Terminating,
            () if pod.is_failing() => Self::Failing,
            () if pod.ready() => Self::Ready,
            () => Self::Starting,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lane {
    /// `None` for a template that has no revision yet, or pods whose revision is not known.
    pub revision: Option<i64>,
    pub current: bool,
    pub images: Vec<String>,
    /// In the order of [`PodStage::ALL`].
    pub counts: [usize; 4],
    pub pods: Vec<LanePod>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LanePod {
    pub name: String,
    pub stage: PodStage,
    /// kubectl's STATUS.
    pub status: String,
}

/// The present template first, even with no pods yet, then older ones. Nothing when the pods are not known.
pub fn lanes(snapshot: &RolloutSnapshot) -> Vec<Lane> {
    let lane = |revision, current, images| Lane { revision, current, images, counts: [0; 4], pods: Vec::new() };
    let mut lanes = Vec::new();
    if snapshot.pods.is_some() && snapshot.revisions.is_some() {
        lanes.push(lane(snapshot.current().map(|one| one.number), true, images(snapshot.object.spec().template())));
    }
    for pod in snapshot.pods() {
        let revision = snapshot.revision_of(pod);
        let (number, current) = (revision.map(|one| one.number), revision.is_some_and(|one| one.current));
        let index = lanes.iter().position(|lane| (lane.revision, lane.current) == (number, current));
        let index = index.unwrap_or_else(|| {
            lanes.push(lane(number, current, revision.map(|one| one.images()).unwrap_or_default()));
            lanes.len() - 1
        });
        let (lane, stage) = (&mut lanes[index], PodStage::of(pod));
        lane.counts[stage as usize] += 1;
        match lane.counts.iter().sum::<usize>() {
            ..=MAX_NAMED_PODS => {
                lane.pods.push(LanePod { name: pod.name.clone(), stage, status: pod.state.status.to_string() })
            }
            _ => lane.pods.clear(),
        }
    }
    lanes.sort_by_key(|lane| std::cmp::Reverse((lane.current, lane.revision)));
    lanes
}

#[cfg(test)]
mod tests {
    use crate::kube::views::RollingWorkload;

    use super::*;
    use crate::features::rollouts::WorkloadKind;
    use crate::features::rollouts::samples::{controller_revision, crash, place, pod, unready, workload};

    #[test]
    fn pods_are_counted_by_revision_and_only_a_few_are_named() {
        let (place, object) = (place(), workload("box:3"));
        let revisions = [1, 2, 3].map(|number| controller_revision(number, &format!("box:{number}")));
        let mut pods: Vec<_> = (0..5000).map(|index| pod(&format!("old-{index}"), "web-uid", 1)).collect();
        pods.extend([unready(pod("a", "web-uid", 2), crash()), unready(pod("b", "web-uid", 2), None)]);
        let snapshot = RolloutSnapshot::new(WorkloadKind::DaemonSet, &place, RollingWorkload::of(&object))
            .with_revisions(Some(&revisions))
            .with_pods(Some(&pods));
        let lanes = lanes(&snapshot);
        let lanes: Vec<_> =
            lanes.iter().map(|lane| (lane.revision, lane.current, lane.counts, lane.pods.len())).collect();
        assert_eq!(
            lanes,
            [(Some(3), true, [0; 4], 0), (Some(2), false, [0, 1, 1, 0], 2), (Some(1), false, [5000, 0, 0, 0], 0)]
        );
    }
}
