//! Updating an `OnDelete` DaemonSet on chosen nodes, a few at a time.
//!
//! The whole state travels with each request, so any replica can take the next step, and a run that nobody asks
//! about deletes nothing more.

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::resource::Target;
use crate::base::text::Text;
use crate::features::rollouts::pod::RolloutPod;
use crate::features::rollouts::snapshot::RolloutSnapshot;
use crate::text;

pub const MAX_NODES: usize = 500;
pub const MAX_AT_ONCE: usize = 50;
/// How long a batch may take, on top of `minReadySeconds`.
const PATIENCE_SECONDS: i64 = 600;
/// How long a new pod may be refused: a full quota takes a moment to notice that the old pod has gone.
const REFUSAL_SECONDS: i64 = 30;

/// A node, and its old pod as the user saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CanaryNode {
    pub node: String,
    pub pod: String,
    pub uid: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Canary {
    pub daemon_set: Target,
    /// The hash of the revision that the user chose to roll out.
    pub revision: String,
    pub at_once: usize,
    pub picks: Vec<CanaryNode>,
    /// So many of `picks` have had their old pod deleted.
    pub begun: usize,
    /// So many of those have an available new pod.
    pub done: usize,
    /// When the present batch began, in seconds since the Unix epoch.
    pub batch_since: i64,
    /// Why the run has stopped.
    pub failure: Option<Text>,
}

impl Canary {
    pub fn new(daemon_set: Target, revision: String, picks: Vec<CanaryNode>, at_once: usize) -> Self {
        Self { daemon_set, revision, at_once, picks, begun: 0, done: 0, batch_since: 0, failure: None }
    }

    pub fn check(&self) -> Result<(), Error> {
        if !(1..=MAX_NODES).contains(&self.picks.len()) || self.begun > self.picks.len() || self.done > self.begun {
            return Err(Error::invalid(text!("Pick 1 to {MAX_NODES} nodes.", "请选择 1 到 {MAX_NODES} 个节点。")));
        }
        if !(1..=MAX_AT_ONCE).contains(&self.at_once) {
            return Err(Error::invalid(text!(
                "The number of nodes at a time is a whole number from 1 to {MAX_AT_ONCE}.",
                "每批节点数必须是 1 到 {MAX_AT_ONCE} 之间的整数。"
            )));
        }
        Ok(())
    }

    pub fn running(&self) -> bool {
        self.failure.is_none() && self.done < self.picks.len()
    }

    /// Takes the next step of a checked run and gives the pods to delete now. `excluded` says why a node would get
    /// no new pod. A step that is taken twice, because its answer was lost, deletes no other pods.
    pub fn advance(
        &mut self,
        snapshot: &RolloutSnapshot,
        excluded: &dyn Fn(&str) -> Option<Text>,
        now: i64,
    ) -> Vec<CanaryNode> {
        if self.running() {
            self.failure = self.changed(snapshot).or_else(|| self.follow(snapshot, now).err());
        }
        if !self.running() || self.done < self.begun {
            return Vec::new();
        }
        let batch = &self.picks[self.begun..self.picks.len().min(self.begun + self.at_once)];
        if let Some((node, Text { en, zh })) = batch.iter().find_map(|pick| Some((&pick.node, excluded(&pick.node)?))) {
            self.failure =
                Some(text!("Node {node} would get no new pod. {en}.", "节点 {node} 不会得到新的容器组。{zh}。"));
            return Vec::new();
        }
        (self.begun, self.batch_since) = (self.begun + batch.len(), now);
        // Only the DaemonSet's own old pods are ever deleted, whatever a request names.
        let old = |pick: &&CanaryNode| {
            let mut same = snapshot.pods().iter().filter(|pod| (&pod.uid, &pod.name) == (&pick.uid, &pick.pod));
            same.any(|pod| pod.node == pick.node && pod.hash != self.revision)
        };
        batch.iter().filter(old).cloned().collect()
    }

    /// Ends the run at a pick of the present batch whose pod could not be deleted. Those before it have begun.
    pub fn stop_at(&mut self, pick: &CanaryNode, why: Text) {
        self.begun = (self.done..self.begun).find(|&index| self.picks[index] == *pick).unwrap_or(self.begun);
        self.failure = Some(why);
    }

    /// What the user agreed to is no longer what would happen.
    fn changed(&self, snapshot: &RolloutSnapshot) -> Option<Text> {
        if snapshot.object.metadata().uid() != self.daemon_set.uid {
            Some(text!(
                "The DaemonSet has been replaced by another of the same name.",
                "该守护进程集已被同名对象替换。"
            ))
        } else if !snapshot.workload.on_delete(snapshot.object) {
            Some(text!("The strategy is no longer OnDelete.", "更新策略已不再是 OnDelete。"))
        } else if snapshot.current().is_none_or(|revision| revision.hash() != self.revision) {
            Some(text!("The pod template has changed meanwhile.", "容器组模板在此期间发生了变化。"))
        } else {
            None
        }
    }

    /// Looks at every node begun so far, since a pod that was available at first may fail later.
    fn follow(&mut self, snapshot: &RolloutSnapshot, now: i64) -> Result<(), Text> {
        let min_ready = snapshot.object.spec().min_ready_seconds();
        let new = snapshot.pods().iter().filter(|pod| pod.hash == self.revision && !pod.deleting);
        let new: std::collections::HashMap<&str, &RolloutPod> = new.map(|pod| (pod.node.as_str(), *pod)).collect();
        let mut waiting_for = None;
        for pick @ CanaryNode { node, .. } in &self.picks[..self.begun] {
            let pod = new.get(node.as_str());
            if pod.is_none()
                && let Some(why) = self.hopeless(snapshot, pick, now)
            {
                return Err(why);
            }
            if let Some(Text { en, zh }) = pod.and_then(|pod| failure(pod)) {
                return Err(text!("The new pod on {node} has failed. {en}", "节点 {node} 上的新容器组失败。{zh}"));
            }
            let available = |since| min_ready == 0 || since + min_ready < now;
            if !pod.and_then(|pod| pod.state.ready_since).is_some_and(available) {
                waiting_for.get_or_insert(node);
            }
        }
        let patience = PATIENCE_SECONDS + min_ready;
        match waiting_for {
            None => self.done = self.begun,
            Some(node) if now - self.batch_since > patience => {
                return Err(text!(
                    "Node {node} has no available new pod after {patience} s.",
                    "{patience} 秒后节点 {node} 上仍没有可用的新容器组。"
                ));
            }
            Some(_) => {}
        }
        Ok(())
    }

    /// Why waiting will not bring a new pod to a node that has none.
    fn hopeless(
        &self,
        snapshot: &RolloutSnapshot,
        CanaryNode { node, uid, .. }: &CanaryNode,
        now: i64,
    ) -> Option<Text> {
        if let Some(pod) = snapshot.pods().iter().find(|pod| pod.node == *node && !pod.state.finished) {
            let name = &pod.name;
            return (pod.uid != *uid && !pod.deleting).then(|| {
                text!(
                    "Node {node} has another old pod, {name}, than the one that was picked. Pick the node again.",
                    "节点 {node} 上的旧容器组 {name} 不是之前选择的那个。请重新选择该节点。"
                )
            });
        }
        let refusals = snapshot.events().iter().filter(|event| event.reason == "FailedCreate");
        let mut times = refusals.flat_map(|event| [&event.first, &event.last]).filter_map(|time| time.parse().ok());
        let lasting =
            times.any(|time: jiff::Timestamp| (self.batch_since..=now - REFUSAL_SECONDS).contains(&time.as_second()));
        let Text { en, zh } = &snapshot.problems.iter().find(|problem| lasting && problem.is_refusal())?.sentence;
        Some(text!("Node {node} gets no new pod. {en}", "节点 {node} 得不到新的容器组。{zh}"))
    }
}

/// A restart counts, as a crashing container looks ready between its crashes.
fn failure(pod: &RolloutPod) -> Option<Text> {
    match pod.problem() {
        Some(problem) if pod.state.restarted || pod.is_failing() => Some(problem.clone()),
        _ => (pod.state.restarted).then(|| text!("One of its containers has restarted.", "其中一个容器发生了重启。")),
    }
}

#[cfg(test)]
mod tests;
