//! Every node's standing with one DaemonSet: a letter each for the map, and names and reasons for one page of them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::canary::{CanaryNode, NodeChoice};
use super::forecast::{ExclusionGroup, Forecast};
use crate::base::error::Error;
use crate::base::live::LiveQuery;
use crate::base::natural::Natural;
use crate::base::paging::clamp_page;
use crate::base::text::{Label, Text};
use crate::features::rollouts::WorkloadRef;
use crate::features::rollouts::chart::PodStage;
use crate::features::rollouts::pod::RolloutPod;
use crate::features::rollouts::snapshot::{MissingData, RolloutSnapshot};
use crate::kube::placement::{Exclusion, NodeFacts, Placement};
use crate::kube::selector::Selector;
use crate::text;

pub const PAGE_SIZE: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeState {
    Current,
    Old,
    Pending,
    Failing,
    Excluded,
    /// The user may not read enough to say more, or an unknown operator decides whether it gets a pod.
    Unknown,
}

impl NodeState {
    pub const ALL: [Self; 6] = [Self::Current, Self::Old, Self::Pending, Self::Failing, Self::Excluded, Self::Unknown];

    /// Stands in URLs and class names. Its first letter stands in [`Coverage::map`].
    pub fn id(self) -> &'static str {
        ["current", "old", "pending", "failing", "excluded", "unknown"][self as usize]
    }

    pub fn letter(self) -> u8 {
        self.id().as_bytes()[0]
    }

    pub fn label(self) -> Label {
        match self {
            Self::Current => Label("Current revision", "当前版本"),
            Self::Old => Label("Old revision", "旧版本"),
            Self::Pending => Label("Pending", "等待中"),
            Self::Failing => Label("Failing", "异常"),
            Self::Excluded => Label("Excluded", "已排除"),
            Self::Unknown => Label("Not known", "未知"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CoverageQuery {
    pub daemon_set: WorkloadRef,
    pub only: Option<NodeState>,
    /// Words that a node's name must all hold, in any case.
    pub search: String,
    /// Counted from 0.
    pub page: usize,
}

impl LiveQuery for CoverageQuery {
    type Answer = Coverage;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// Of all nodes, in the order of [`NodeState::ALL`].
    pub counts: [usize; 6],
    /// A letter for each node that the query keeps, by name: 5 kB for 5,000 nodes.
    pub map: String,
    /// The page that `tiles` are: the last one, if the query asked for a later one.
    pub page: usize,
    pub tiles: Vec<NodeTile>,
    pub reasons: Vec<ExclusionGroup>,
    /// The hash of the current revision, while the strategy is `OnDelete`.
    pub canary_revision: Option<String>,
    pub gaps: Vec<MissingData>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeTile {
    pub node: String,
    pub node_state: NodeState,
    pub reason: Text,
    pub pod: Option<String>,
    /// Its old pod, if deleting that would bring the current revision.
    pub pick: Option<CanaryNode>,
}

/// One node, before any words are spent on it.
struct NodeWithPod<'a> {
    name: &'a str,
    pod: Option<&'a RolloutPod>,
    exclusion: Option<Exclusion>,
    node_state: NodeState,
}

impl Coverage {
    /// Without `nodes`, only those that have a pod are known.
    pub fn of(
        snapshot: &RolloutSnapshot,
        nodes: Option<&[&NodeFacts]>,
        query: &CoverageQuery,
        gaps: Vec<MissingData>,
    ) -> Self {
        let pod_spec = snapshot.object.spec().template().spec();
        let mut sites = sites(snapshot, nodes);
        let counts = NodeState::ALL.map(|node_state| sites.iter().filter(|site| site.node_state == node_state).count());

        let search = query.search.to_lowercase();
        sites.retain(|site| {
            query.only.is_none_or(|only| only == site.node_state)
                && search.split_whitespace().all(|word| site.name.contains(word))
        });
        let page = clamp_page(query.page, sites.len(), PAGE_SIZE);
        let on_delete = snapshot.workload.on_delete(snapshot.object);
        Self {
            counts,
            map: sites.iter().map(|site| char::from(site.node_state.letter())).collect(),
            page,
            tiles: sites.iter().skip(page * PAGE_SIZE).take(PAGE_SIZE).map(|site| tile(snapshot, site)).collect(),
            reasons: Forecast::of(pod_spec, nodes.unwrap_or_default().iter().copied()).reasons,
            canary_revision: snapshot.current().filter(|_| on_delete).map(|revision| revision.hash().to_owned()),
            gaps,
        }
    }
}

fn sites<'a>(snapshot: &RolloutSnapshot<'a>, nodes: Option<&[&'a NodeFacts]>) -> Vec<NodeWithPod<'a>> {
    // During a surge a node has two pods, and the new one tells how its update goes.
    let mut pods = snapshot.pods().to_vec();
    pods.sort_by_key(|pod| (!pod.deleting, snapshot.is_updated(pod)));
    let pods: BTreeMap<&str, &RolloutPod> = pods.into_iter().map(|pod| (pod.node.as_str(), pod)).collect();

    let placement = Placement::of_daemon_set(snapshot.object.spec().template().spec());
    let exclusions: Vec<(&str, Option<Exclusion>)> = match nodes {
        Some(nodes) => nodes.iter().map(|node| (node.name.as_str(), placement.exclusion(node))).collect(),
        None => pods.keys().map(|name| (*name, None)).collect(),
    };
    let site = |(name, exclusion): (&'a str, Option<Exclusion>)| {
        let pod = pods.get(name).copied();
        let node_state = match pod.map(|pod| (PodStage::of(pod), snapshot.is_updated(pod))) {
            _ if exclusion.as_ref().is_some_and(Exclusion::is_certain) => NodeState::Excluded,
            None if snapshot.pods.is_none() || exclusion.is_some() => NodeState::Unknown,
            None | Some((PodStage::Starting | PodStage::Terminating, _)) => NodeState::Pending,
            Some((PodStage::Failing, _)) => NodeState::Failing,
            Some((PodStage::Ready, Some(true))) => NodeState::Current,
            Some((PodStage::Ready, Some(false))) => NodeState::Old,
            Some((PodStage::Ready, None)) => NodeState::Unknown,
        };
        NodeWithPod { name, pod, exclusion, node_state }
    };
    let mut sites: Vec<_> = exclusions.into_iter().map(site).collect();
    sites.sort_unstable_by_key(|site| Natural(site.name));
    sites
}

fn tile(snapshot: &RolloutSnapshot, site: &NodeWithPod) -> NodeTile {
    let reason = match (&site.exclusion, site.pod) {
        (Some(exclusion), Some(_)) if exclusion.keeps_pod() => {
            let Text { en, zh } = exclusion.sentence();
            text!("{en}. Its pod stays, but would not be replaced", "{zh}。现有容器组会保留，但不会被重建")
        }
        (Some(exclusion), _) => exclusion.sentence(),
        (None, None) if snapshot.pods.is_none() => text!("Should run a pod", "应运行容器组"),
        (None, None) => text!("Has no pod yet", "尚无容器组"),
        (None, Some(pod)) => match (pod.problem(), snapshot.revision_of(pod).map(|one| one.number)) {
            (Some(problem), _) => problem.clone(),
            (None, Some(number)) if pod.ready() && !pod.deleting => {
                text!("Runs revision {number}", "运行版本 {number}")
            }
            (None, _) if &*pod.state.status == "Running" && !pod.ready() => {
                text!("Running, and not ready", "运行中，尚未就绪")
            }
            (None, _) => Text::verbatim(&pod.state.status),
        },
    };
    NodeTile {
        node: site.name.to_owned(),
        node_state: site.node_state,
        reason,
        pod: site.pod.map(|pod| pod.name.clone()),
        pick: pick(snapshot, site),
    }
}

fn pick(snapshot: &RolloutSnapshot, site: &NodeWithPod) -> Option<CanaryNode> {
    let is_old =
        |pod: &&RolloutPod| site.exclusion.is_none() && !pod.deleting && snapshot.is_updated(pod) == Some(false);
    site.pod.filter(is_old).map(CanaryNode::of)
}

/// Among all nodes, and not only those of a page.
pub fn choose(
    snapshot: &RolloutSnapshot,
    nodes: Option<&[&NodeFacts]>,
    choice: &NodeChoice,
) -> Result<Vec<CanaryNode>, Error> {
    let mut picks: Vec<_> = sites(snapshot, nodes).iter().filter_map(|site| pick(snapshot, site)).collect();
    match choice {
        NodeChoice::First => picks.truncate(1),
        NodeChoice::Percent(share) => picks.truncate((picks.len() * usize::from(*share)).div_ceil(100)),
        NodeChoice::Labels(typed) => {
            let unread = || text!("Picking by label needs the right to list nodes.", "按标签选择需要列出节点的权限。");
            let (selector, nodes) = (Selector::parse(typed)?, nodes.ok_or_else(|| Error::invalid(unread()))?);
            let matching = nodes.iter().filter(|node| selector.matches(|key| node.label(key)));
            let names: BTreeSet<_> = matching.map(|node| &node.name).collect();
            picks.retain(|pick| names.contains(&pick.node));
        }
    }
    Ok(picks)
}

#[cfg(test)]
mod tests {
    use crate::kube::views;

    use crate::kube::views::RollingWorkload;

    use crate::kube::views::PodSpec;

    use super::*;
    use crate::features::rollouts::WorkloadKind;
    use crate::features::rollouts::samples::{controller_revision, crash, place, pod, unready, workload};
    use crate::kube::json::Fields;
    use serde_json::json;

    fn node(name: &str) -> NodeFacts {
        let taints = name.starts_with("tainted").then(|| json!([{"key": "gpu", "effect": "NoSchedule"}]));
        NodeFacts::of(views::Node::of(&json!({"metadata": {"name": name}, "spec": {"taints": taints}})))
    }

    fn cover(
        nodes: Option<&[NodeFacts]>,
        pods: Option<&[RolloutPod]>,
        only: Option<NodeState>,
        search: &str,
        page: usize,
    ) -> Coverage {
        let (place, object) = (place(), workload("box:2"));
        let revisions = [controller_revision(1, "box:1"), controller_revision(2, "box:2")];
        let snapshot = RolloutSnapshot::new(WorkloadKind::DaemonSet, &place, RollingWorkload::of(&object))
            .with_revisions(Some(&revisions))
            .with_pods(pods);
        let query = CoverageQuery {
            daemon_set: WorkloadRef::of(&place, RollingWorkload::of(&object)),
            only,
            search: search.to_owned(),
            page,
        };
        Coverage::of(&snapshot, nodes.map(|nodes| nodes.iter().collect::<Vec<_>>()).as_deref(), &query, Vec::new())
    }

    #[test]
    fn each_node_has_a_standing_and_only_a_replaceable_old_pod_can_be_picked() {
        let nodes = ["a", "b", "c", "d", "tainted"].map(node);
        let own = |name, revision| pod(name, "web-uid", revision);
        let pods = [own("a", 2), own("a", 1), own("b", 1), unready(own("c", 2), crash()), own("tainted", 1)];
        let coverage = cover(Some(&nodes), Some(&pods), None, "", 0);
        assert_eq!(coverage.map, "cofpe");
        let tiles: Vec<_> = coverage.tiles.iter().map(|tile| (tile.reason.en.as_str(), tile.pick.is_some())).collect();
        let expected = [
            ("Runs revision 2", false),
            ("Runs revision 1", true),
            ("Container app keeps exiting with code 3.", false),
            ("Has no pod yet", false),
            ("Has the untolerated taint gpu:NoSchedule. Its pod stays, but would not be replaced", false),
        ];
        assert_eq!(tiles, expected);
    }

    #[test]
    fn nodes_stand_by_the_numbers_in_their_names() {
        let coverage = cover(Some(&["tainted-10", "tainted-9", "tainted-1"].map(node)), None, None, "", 0);
        let expected = ["tainted-1", "tainted-9", "tainted-10"];
        assert_eq!(coverage.tiles.iter().map(|tile| &tile.node).collect::<Vec<_>>(), expected);
        assert_eq!(coverage.reasons[0].examples, expected);
    }

    #[test]
    fn what_may_not_be_read_is_not_guessed() {
        assert_eq!(cover(Some(&["a", "tainted"].map(node)), None, None, "", 0).map, "ue");
        assert_eq!(cover(None, Some(&[pod("a", "web-uid", 1)]), None, "", 0).map, "o");
    }

    #[test]
    fn a_node_that_an_unknown_operator_decides_on_is_not_called_excluded() {
        let (place, mut object, node) = (place(), workload("box:2"), node("tainted"));
        object["spec"]["template"]["spec"]["tolerations"] = json!([{"key": "gpu", "operator": "SemverGt"}]);
        let snapshot =
            RolloutSnapshot::new(WorkloadKind::DaemonSet, &place, RollingWorkload::of(&object)).with_pods(Some(&[]));
        let query = CoverageQuery {
            daemon_set: WorkloadRef::of(&place, RollingWorkload::of(&object)),
            only: None,
            search: String::new(),
            page: 0,
        };
        let Coverage { map, tiles, .. } = Coverage::of(&snapshot, Some(&[&node]), &query, Vec::new());
        assert!(map == "u" && tiles[0].reason.en.starts_with("Cannot tell"), "{tiles:?}");
        let forecast = Forecast::of(PodSpec::of(object.at("spec.template.spec")), [&node]);
        assert_eq!((forecast.desired, forecast.undecided), (0, 1));
    }

    #[test]
    fn five_thousand_nodes_are_filtered_and_paged_into_a_small_answer() {
        let nodes: Vec<_> = (0..5000).map(|index| node(&format!("worker-{index:04}"))).collect();
        let pods: Vec<_> =
            nodes.iter().zip([1, 2].into_iter().cycle()).map(|(on, at)| pod(&on.name, "web-uid", at)).collect();
        let all = cover(Some(&nodes), Some(&pods), None, "", 0);
        assert_eq!((all.counts, all.map.len()), ([2500, 2500, 0, 0, 0, 0], 5000));
        assert!(serde_json::to_vec(&all).unwrap().len() < 12_000);
        let last = cover(Some(&nodes), Some(&pods), Some(NodeState::Old), " R-49 ", 99);
        assert_eq!((last.counts, last.map.len(), last.page), (all.counts, 50, 2));
        assert_eq!(last.tiles.iter().map(|tile| &tile.node).collect::<Vec<_>>(), ["worker-4996", "worker-4998"]);
    }
}
