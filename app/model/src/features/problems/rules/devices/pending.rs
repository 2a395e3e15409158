//! Judging a namespace's unallocated claims, each for the pods that wait for it.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use arcstr::ArcStr;

use crate::base::text::{Text, some_of};
use crate::cache::snapshot::Rows;
use crate::features::devices::budget::Budget;
use crate::features::devices::claim::Demand;
use crate::features::devices::diagnosis::{WaitingPod, of_devices, undecided};
use crate::features::devices::facts::DeviceFacts;
use crate::features::devices::matching::Matcher;
use crate::features::devices::reason::{Cause, Reason};
use crate::features::devices::rows::DeviceRows;
use crate::features::devices::selectors::SelectorCache;
use crate::features::devices::snapshot::DeviceSnapshot;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::facts::KeptJson;
use crate::features::problems::rules::scheduling::{OccupancyMemo, Screening};
use crate::features::problems::rules::troubled_pod::TroubledPod;
use crate::kube::placement::NodeFacts;
use crate::text;

/// A claim is allocated if any of its pods fits. So many of them are tried.
const DIAGNOSED_PODS: usize = 4;
/// Each takes a pass over all nodes and devices. A namespace's further claims are diagnosed without their pods.
const DIAGNOSED_CASES: usize = 150;

#[derive(Default)]
pub struct DeviceMemo {
    pub selectors: Arc<SelectorCache>,
    /// For one round of namespaces, if all claims can be read.
    pub snapshot: OnceCell<Arc<DeviceSnapshot>>,
}

/// All that a diagnosis depends on, so that the pods of one template are diagnosed once: the claim, and its pod's owner,
/// spec, refusal and other claims.
type Case<'a> = (String, Option<(ArcStr, KeptJson, bool, Vec<&'a str>)>);

pub struct ClaimDiagnoser<'a> {
    context: &'a Context<'a>,
    claims: &'a Rows,
    occupancy: &'a OccupancyMemo,
    snapshot: Arc<DeviceSnapshot>,
    /// For all the claims of the namespace.
    budget: Budget,
    diagnosed: HashMap<Case<'a>, Vec<Reason>>,
    /// How many with a pod have come.
    cases: usize,
}

impl<'a> ClaimDiagnoser<'a> {
    pub fn new(context: &'a Context<'a>, claims: &'a Rows, memo: &DeviceMemo, occupancy: &'a OccupancyMemo) -> Self {
        let (rows, stopwatch) =
            (DeviceRows::read(context.snapshot, &[context.namespace.into()]), context.snapshot.stopwatch());
        let make = || Arc::new(rows.snapshot(memo.selectors.clone(), &stopwatch));
        let snapshot = if rows.unseen_claims.is_none() { memo.snapshot.get_or_init(make).clone() } else { make() };
        let budget = Matcher::new(&snapshot, &stopwatch).budget;
        Self { context, claims, occupancy, snapshot, budget, diagnosed: HashMap::new(), cases: 0 }
    }

    pub fn reasons(&mut self, claim: &str, json: &str, users: impl Iterator<Item = &'a Row>) -> Vec<Reason> {
        let unbound = users.filter(|row| row.node.is_none() && !row.is_deleting());
        let pods: Vec<_> = unbound.filter_map(|row| TroubledPod::of(self.context, row)).take(DIAGNOSED_PODS).collect();
        let all: Vec<_> = pods.iter().map(|pod| self.diagnose(claim, json, Some(pod))).collect();
        let hope = |reasons: &Vec<Reason>| {
            (reasons.iter().all(|one| one.cause != Cause::Enough), !reasons.iter().any(|one| one.cause.leaves_hope()))
        };
        all.into_iter().min_by_key(hope).unwrap_or_else(|| self.diagnose(claim, json, None))
    }

    fn diagnose(&mut self, claim: &str, json: &str, pod: Option<&TroubledPod<'a>>) -> Vec<Reason> {
        let (mut others, mut allocated, mut place) = (Vec::new(), Vec::new(), None);
        let mut uses: Vec<_> = pod.iter().flat_map(|pod| &pod.facts.consumer).flat_map(|one| &one.uses).collect();
        let mut seen = HashSet::new();
        uses.retain(|used| seen.insert(&used.claim));
        for used in uses {
            match self.claims.named(&used.claim).and_then(|row| row.facts()) {
                _ if used.claim == claim => place = Some(others.len()),
                Some(DeviceFacts::Pending(json)) => others.push((used.name.as_str(), &**json)),
                Some(DeviceFacts::Allocated(claim)) => allocated.push(claim),
                _ => {}
            }
        }
        let is_refused = pod.is_some_and(TroubledPod::is_refused);
        let key = pod.map(|pod| {
            let (before, after) = others.split_at(place.unwrap_or_default());
            let pending = before.iter().map(|(_, json)| *json).chain([""]).chain(after.iter().map(|(_, json)| *json));
            let claims = pending.chain(allocated.iter().map(|claim| claim.name.as_str())).collect();
            (
                pod.row.owner.clone().unwrap_or_else(|| pod.row.name.clone()),
                pod.trouble.spec.clone(),
                is_refused,
                claims,
            )
        });
        let case = (json.to_owned(), key);
        if pod.is_some() && !self.diagnosed.contains_key(&case) {
            self.cases += 1;
            if self.cases > DIAGNOSED_CASES {
                return self.diagnose_without_pod(claim, json);
            }
        }
        let diagnose = || {
            let matcher = Matcher { snapshot: &self.snapshot, budget: self.budget.half() };
            let screening = pod
                .zip(self.snapshot.nodes.as_ref().ok())
                .map(|(pod, nodes)| Screening::of(pod, nodes, self.occupancy));
            let keeper = |node: &NodeFacts| allocated.iter().find(|claim| !claim.reach.includes(node));
            let why_not = |nodes: &[String]| {
                let Some(screening) = &screening else { return Text::verbatim("") };
                let kept: Vec<_> = screening.passed.iter().filter(|node| nodes.contains(&node.name)).collect();
                let by_claim = kept.first().and_then(|node| keeper(node)).map(|claim| {
                    let (claim, nodes) =
                        (&claim.name, some_of(&kept.iter().map(|node| &node.name).collect::<Vec<_>>()));
                    text!(
                        "The devices that its claim {claim} already has exclude {nodes}.",
                        "其声明 {claim} 已分配的设备排除了 {nodes}。"
                    )
                });
                by_claim.unwrap_or_else(|| screening.why_not(nodes))
            };
            let (nodes, searched) =
                screening.iter().flat_map(|all| &all.passed).partition(|node| keeper(node).is_none());
            let waiting = pod.map(|_| WaitingPod {
                others: others.iter().map(|(name, json)| (*name, Demand::parse(json))).collect(),
                place: place.unwrap_or_default(),
                nodes: screening.is_some().then_some(nodes),
                searched,
                why_not: &why_not,
                is_refused,
            });
            of_devices(&Demand::parse(json), waiting.as_ref(), &matcher)
        };
        self.diagnosed.entry(case).or_insert_with(diagnose).clone()
    }

    /// Only what holds for any pod is told.
    fn diagnose_without_pod(&mut self, claim: &str, json: &str) -> Vec<Reason> {
        let reasons = self.diagnose(claim, json, None);
        let depends_on_pod = |one: &Reason| {
            matches!(one.cause, Cause::Enough | Cause::OutOfReach | Cause::PassedOver | Cause::Elsewhere)
        };
        let why = text!(
            "Too many different pods wait for claims in this namespace.",
            "此名称空间中等待声明的不同容器组过多。"
        );
        if reasons.iter().any(depends_on_pod) { vec![undecided(why)] } else { reasons }
    }
}
