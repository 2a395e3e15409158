//! The course of a node-by-node update: which pods to delete now, and how each node stands.

use std::collections::HashMap;
use std::ops::Range;

use super::{Canary, CanaryNode};
use crate::base::text::{Text, some_of};
use crate::features::rollouts::pod::RolloutPod;
use crate::features::rollouts::snapshot::RolloutSnapshot;
use crate::text;

/// How long a node may lack an available new pod, on top of `minReadySeconds`.
const PATIENCE_SECONDS: i64 = 600;
/// How long a new pod may be refused: a full quota takes a moment to notice that the old pod has gone.
const REFUSAL_SECONDS: i64 = 30;
/// How long the other nodes that have begun are watched after a failure, to learn whether they break too.
const AFTERMATH_SECONDS: i64 = 30;

/// Times are in seconds since the Unix epoch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NodeProgress {
    NotBegun,
    /// It has had no available new pod since then.
    Waiting(i64),
    /// It has had one since then.
    Updated(i64),
    Broken(Text),
}

pub struct CanaryRun {
    pub canary: Canary,
    /// One for each pick.
    pub nodes: Vec<NodeProgress>,
    /// Why nothing more is begun, other than a broken node.
    obstacle: Option<Text>,
    failed_at: Option<i64>,
}

impl CanaryRun {
    pub fn new(canary: Canary) -> Self {
        Self { nodes: vec![NodeProgress::NotBegun; canary.picks.len()], canary, obstacle: None, failed_at: None }
    }

    /// Takes in how things stand, and gives the picks to begin now. `excluded` says why a node would get no new pod.
    pub fn advance(
        &mut self,
        snapshot: &RolloutSnapshot,
        excluded: &dyn Fn(&str) -> Option<Text>,
        now: i64,
    ) -> Range<usize> {
        if let Some(why) = self.changed(snapshot) {
            // Its pods can no longer be judged, so there is no aftermath.
            (self.obstacle, self.failed_at) = (Some(why), Some(now - AFTERMATH_SECONDS));
            return 0..0;
        }
        self.follow(snapshot, now);
        if self.nodes.iter().any(|node| matches!(node, NodeProgress::Broken(_))) {
            self.failed_at.get_or_insert(now);
        }
        if self.failed_at.is_some() || self.is_waiting() || self.soaks_until().is_some_and(|end| now < end) {
            return 0..0;
        }
        let next = self.nodes.iter().position(|node| *node == NodeProgress::NotBegun).unwrap_or(self.nodes.len());
        let batch = next..self.nodes.len().min(next + self.canary.at_once);
        let barred = self.canary.picks[batch.clone()].iter().find_map(|pick| Some((&pick.node, excluded(&pick.node)?)));
        if let Some((node, Text { en, zh })) = barred {
            let why = text!("Node {node} would get no new pod. {en}.", "节点 {node} 不会得到新的容器组。{zh}。");
            (self.obstacle, self.failed_at) = (Some(why), Some(now));
            return 0..0;
        }
        batch
    }

    /// Only the DaemonSet's own old pods are ever deleted, whatever a request names.
    pub fn has_old_pod(&self, snapshot: &RolloutSnapshot, index: usize) -> bool {
        let pick = &self.canary.picks[index];
        let mut same = snapshot.pods().iter().filter(|pod| (&pod.uid, &pod.name) == (&pick.uid, &pick.pod));
        same.any(|pod| pod.node == pick.node && pod.hash != self.canary.revision)
    }

    /// `None` while it goes on.
    pub fn outcome(&self, now: i64) -> Option<Result<(), Text>> {
        let Some(failed_at) = self.failed_at else {
            let is_soaked = self.soaks_until().is_none_or(|end| now >= end);
            return (is_soaked && self.nodes.iter().all(|node| matches!(node, NodeProgress::Updated(_))))
                .then_some(Ok(()));
        };
        let broken = self.names(|node| matches!(node, NodeProgress::Broken(_)));
        let broken =
            (!broken.is_empty()).then(|| text!("These nodes broke: {broken}.", "以下节点出现故障：{broken}。"));
        let why = broken.into_iter().chain(self.obstacle.clone()).reduce(Text::then)?;
        (!self.is_waiting() || now >= failed_at + AFTERMATH_SECONDS).then_some(Err(why))
    }

    pub fn activity(&self) -> Option<Text> {
        let (waiting, seconds) =
            (self.names(|node| matches!(node, NodeProgress::Waiting(_))), self.canary.soak_seconds);
        match self.is_waiting() {
            true => Some(text!("Waiting for {waiting}.", "正在等待 {waiting}。")),
            false => self.soaks_until().map(|_| {
                text!(
                    "Soaking: the new pods must stay available for {seconds} s.",
                    "观察中：新容器组须持续可用 {seconds} 秒。"
                )
            }),
        }
    }

    fn names(&self, which: fn(&NodeProgress) -> bool) -> String {
        let picks = self.canary.picks.iter().zip(&self.nodes).filter(|(_, node)| which(node));
        some_of(&picks.map(|(pick, _)| &pick.node).collect::<Vec<_>>())
    }

    fn is_waiting(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, NodeProgress::Waiting(_)))
    }

    /// A pod that stops being available starts the soak again.
    fn soaks_until(&self) -> Option<i64> {
        let updated = self
            .nodes
            .iter()
            .filter_map(|node| if let NodeProgress::Updated(since) = node { Some(since) } else { None });
        updated.max().filter(|_| self.canary.soak_seconds > 0).map(|since| since + self.canary.soak_seconds + 1)
    }

    /// What the user agreed to is no longer what would happen.
    fn changed(&self, snapshot: &RolloutSnapshot) -> Option<Text> {
        changed(snapshot, &self.canary.daemon_set.uid, &self.canary.revision)
    }

    /// Looks at every node begun so far, since a pod that was available at first may fail later.
    fn follow(&mut self, snapshot: &RolloutSnapshot, now: i64) {
        let min_ready = snapshot.object.spec().min_ready_seconds();
        let patience = PATIENCE_SECONDS + min_ready;
        let new = snapshot.pods().iter().filter(|pod| pod.hash == self.canary.revision && !pod.deleting);
        let new: HashMap<&str, &RolloutPod> = new.map(|pod| (pod.node.as_str(), *pod)).collect();
        for (pick, progress) in self.canary.picks.iter().zip(&mut self.nodes) {
            let (waiting_since, updated_since) = match *progress {
                NodeProgress::Waiting(since) => (since, now),
                NodeProgress::Updated(since) => (now, since),
                NodeProgress::NotBegun | NodeProgress::Broken(_) => continue,
            };
            let pod = new.get(pick.node.as_str());
            let is_available = |since| min_ready == 0 || since + min_ready < now;
            *progress = match pod.map_or_else(|| hopeless(snapshot, pick, waiting_since, now), |pod| failure(pod)) {
                Some(why) => NodeProgress::Broken(why),
                None if pod.and_then(|pod| pod.state.ready_since).is_some_and(is_available) => {
                    NodeProgress::Updated(updated_since)
                }
                None if now - waiting_since > patience => NodeProgress::Broken(text!(
                    "It has no available new pod after {patience} s.",
                    "{patience} 秒后仍没有可用的新容器组。"
                )),
                None => NodeProgress::Waiting(waiting_since),
            };
        }
    }
}

/// Why a DaemonSet is not the one with this uid, under `OnDelete` and at the revision with this hash.
pub fn changed(snapshot: &RolloutSnapshot, uid: &str, hash: &str) -> Option<Text> {
    if snapshot.object.metadata().uid() != uid {
        Some(text!("The DaemonSet has been replaced by another of the same name.", "该守护进程集已被同名对象替换。"))
    } else if !snapshot.workload.on_delete(snapshot.object) {
        Some(text!("The strategy is no longer OnDelete.", "更新策略已不再是 OnDelete。"))
    } else if snapshot.current().is_none_or(|revision| revision.hash() != hash) {
        Some(text!("The pod template has changed meanwhile.", "容器组模板在此期间发生了变化。"))
    } else {
        None
    }
}

/// Why waiting will not bring a new pod to a node that has none.
fn hopeless(
    snapshot: &RolloutSnapshot,
    CanaryNode { node, uid, .. }: &CanaryNode,
    since: i64,
    now: i64,
) -> Option<Text> {
    if let Some(pod) = snapshot.pods().iter().find(|pod| pod.node == *node && !pod.state.finished) {
        let name = &pod.name;
        return (pod.uid != *uid && !pod.deleting).then(|| {
            text!(
                "It has another old pod, {name}, than the one that was picked. Pick the node again.",
                "其上的旧容器组 {name} 不是之前选择的那个。请重新选择该节点。"
            )
        });
    }
    let refusals = snapshot.events().iter().filter(|event| event.reason == "FailedCreate");
    let mut times = refusals.flat_map(|event| [&event.first, &event.last]).filter_map(|time| time.parse().ok());
    let lasting = times.any(|time: jiff::Timestamp| (since..=now - REFUSAL_SECONDS).contains(&time.as_second()));
    let why = &snapshot.problems.iter().find(|problem| lasting && problem.is_refusal())?.sentence;
    Some(text!("It gets no new pod.", "它得不到新的容器组。").then(why.clone()))
}

/// A restart counts, as a crashing container looks ready between its crashes.
fn failure(pod: &RolloutPod) -> Option<Text> {
    let why = match pod.problem() {
        Some(problem) if pod.state.restarted || pod.is_failing() => problem.clone(),
        _ => {
            (pod.state.restarted).then(|| text!("One of its containers has restarted.", "其中一个容器发生了重启。"))?
        }
    };
    Some(text!("Its new pod has failed.", "它的新容器组失败了。").then(why))
}

#[cfg(test)]
mod tests;
