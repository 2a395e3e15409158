//! A NetworkPolicy that denies everything to some pods, where no other allows anything.

use std::collections::{BTreeSet, HashMap};

use crate::base::text::{Label, some_of};
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::remedy::Remedy;
use crate::kube::resources::NETWORK_POLICIES;
use crate::kube::selector::Selector;
use crate::kube::views::NetworkPolicy;
use crate::text;

const DIRECTIONS: [(&str, Label); 2] = [("Ingress", Label("to", "发往")), ("Egress", Label("from", "来自"))];

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let (rows, mut denials) = (context.each(NETWORK_POLICIES), Vec::new());
    let objects: Vec<_> = rows.iter().map(|row| (row, context.object(row))).collect();
    for (direction, way) in DIRECTIONS {
        let specs = objects.iter().map(|(row, object)| (*row, NetworkPolicy::of(object).spec()));
        let policies =
            specs.filter(|(_, spec)| spec.policy_types().iter().any(|own| own == direction)).map(|(row, spec)| {
                let rules = if direction == "Ingress" { spec.ingress() } else { spec.egress() };
                (row, Selector::of(spec.pod_selector()), rules.is_empty())
            });
        let (denying, allowing): (Vec<_>, Vec<_>) = policies.partition(|(.., is_empty)| *is_empty);
        let pods = if denying.is_empty() { None } else { context.living_pods() };
        let (mut cut_off, mut known) = (HashMap::<_, Vec<&Row>>::new(), HashMap::new());
        for pod in pods.unwrap_or_default() {
            let selects = |(_, selector, _): &(_, Selector, _)| selector.matches(|key| pod.label(key));
            let denier = || denying.iter().position(selects).filter(|_| !allowing.iter().any(selects));
            if let Some(index) = *known.entry(&pod.labels).or_insert_with(denier) {
                cut_off.entry(index).or_default().push(pod);
            }
        }
        for (index, (row, ..)) in denying.iter().enumerate() {
            let Some(pods) = cut_off.remove(&index) else { continue };
            let same = |(other, _, theirs): &&mut (&Row, Label, Vec<&Row>)| other.uid == row.uid && *theirs == pods;
            match denials.iter_mut().find(same) {
                Some((_, way, _)) => *way = Label("to and from", "进出"),
                None => denials.push((*row, way, pods)),
            }
        }
    }
    denials.iter().map(|(row, way, pods)| diagnose(context, row, *way, pods)).collect()
}

fn diagnose(context: &Context, row: &Row, Label(en, zh): Label, pods: &[&Row]) -> Diagnosis {
    let owners: BTreeSet<_> = pods.iter().map(|pod| context.name(&context.top(pod))).collect();
    let (name, owners) = (&row.name, some_of(&Vec::from_iter(owners)));
    let sentence = text!(
        "NetworkPolicy {name} denies all traffic {en} {owners}, and no other policy allows any.",
        "网络策略 {name} 拒绝所有{zh} {owners} 的流量，且没有其他策略放行。"
    );
    let found = Diagnosis::new(Code::TrafficDenied, row, sentence).variant(en).since(row.created);
    let edit = Remedy::edit(row, "spec", Label("Edit the policy", "修改策略"));
    found.affecting(pods.iter().flat_map(|pod| context.lineage(pod))).step(edit)
}
