//! The next step that a workload's revisions suggest: going back, or replacing a pod that was left behind.

use std::collections::HashMap;
use std::sync::Arc;

use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{PodFacts, Replacement, Revision, WorkloadFacts};
use crate::features::problems::folding::merge;
use crate::features::problems::remedy::Remedy;
use crate::kube::resources::{CONTROLLER_REVISIONS, DAEMON_SETS, DEPLOYMENTS, PODS, REPLICA_SETS, STATEFUL_SETS};
use crate::kube::well_known::CONTROLLER_REVISION_HASH;
use crate::text;

/// A workload's pods, by whether they have its present template.
struct Pods {
    current: Vec<Row>,
    outdated: Vec<Row>,
}

pub fn advise(context: &Context, found: Vec<Diagnosis>) -> Vec<Diagnosis> {
    let (mut found, mut known) = (Vec::from_iter(merge(found).into_iter().map(Arc::unwrap_or_clone)), HashMap::new());
    let rolls_out = |row: &Row| [DEPLOYMENTS, DAEMON_SETS, STATEFUL_SETS].iter().any(|resource| row.is(resource));
    for diagnosis in found.iter_mut().filter(|one| one.severity.is_problem() && rolls_out(&one.object)) {
        let workload = diagnosis.object.clone();
        let Some(pods) = known.entry(workload.uid.clone()).or_insert_with(|| pods(context, &workload)) else {
            continue;
        };
        let is_ready = |pod: &Row| pod.facts().is_some_and(PodFacts::is_ready);
        let affected: std::collections::HashSet<_> = diagnosis.affected.iter().map(|row| &row.uid).collect();
        let [mut old, new] = [&pods.outdated, &pods.current]
            .map(|all| all.iter().filter(|pod| affected.contains(&pod.uid)).cloned().collect::<Vec<_>>());
        if old.is_empty() && pods.outdated.iter().any(is_ready) {
            diagnosis.steps.push(Remedy::RollBack(workload.clone()));
        } else if new.is_empty() && !old.is_empty() {
            // The template that it blames has been changed.
            diagnosis.steps.clear();
            // While the present template fails too, a deleted pod would come back broken.
            let is_mended = pods.current.iter().all(is_ready);
            old.retain(|pod| is_mended && !is_ready(pod));
            left_behind(diagnosis, &old);
        }
    }
    found
}

fn pods(context: &Context, workload: &Row) -> Option<Pods> {
    let owned = |resource, owner: &Row| context.snapshot.owned_by(resource, context.namespace, &owner.uid).ok();
    let is_deployment = workload.is(DEPLOYMENTS);
    let revisions = owned(if is_deployment { REPLICA_SETS } else { CONTROLLER_REVISIONS }, workload)?;
    let (newest, _) = revisions.with::<Revision>().max_by_key(|(_, Revision(number))| *number)?;
    let owners = if is_deployment { &revisions[..] } else { std::slice::from_ref(workload) };
    let all = owners.iter().map(|owner| owned(PODS, owner)).collect::<Option<Vec<_>>>()?;
    let is_current = |pod: &Row| match pod.label(CONTROLLER_REVISION_HASH) {
        _ if is_deployment => pod.owner.as_deref() == Some(&newest.uid),
        hash => hash.is_some() && [Some(&*newest.name), newest.label(CONTROLLER_REVISION_HASH)].contains(&hash),
    };
    let (current, outdated) =
        all.iter().flat_map(|rows| rows.iter()).filter(|pod| !pod.is_deleting()).cloned().partition(is_current);
    Some(Pods { current, outdated })
}

/// A broken pod outlives its mended template under `OnDelete`, and in a StatefulSet that goes pod by pod.
fn left_behind(diagnosis: &mut Diagnosis, broken: &[Row]) -> Option<()> {
    let replacement = diagnosis.object.facts::<WorkloadFacts>()?.replacement;
    let is_due = |pod: &&Row| match replacement {
        Replacement::Automatic => false,
        Replacement::OnDelete => true,
        Replacement::InOrder(first) => {
            pod.name.rsplit('-').next().and_then(|ordinal| ordinal.parse().ok()) >= Some(first)
        }
    };
    let pod = broken.iter().find(is_due)?;
    let name = &pod.name;
    let why = match replacement {
        Replacement::OnDelete => text!(
            "Under OnDelete it gets the current template only once it is deleted.",
            "更新策略为 OnDelete，删除后才会用当前模板重建。"
        ),
        _ => text!(
            "The StatefulSet waits for it and will not replace it until it is deleted.",
            "有状态副本集会一直等待它，删除后才会用当前模板重建。"
        ),
    };
    let sentence =
        text!("Pod {name} still has an earlier template and is not ready.", "容器组 {name} 仍使用之前的模板且未就绪。");
    *diagnosis = diagnosis.clone().detail(sentence.then(why)).step(Remedy::Replace(pod.clone()));
    Some(())
}
