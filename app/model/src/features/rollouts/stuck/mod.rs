//! Why a rollout does not move on, in sentences with their evidence.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::WorkloadKind;
use super::budget::Counts;
use super::facts::{EventFacts, RolloutPod};
use super::pod_failure::{FailureCause, PodFailure, Probe};
use super::snapshot::RolloutSnapshot;
use super::status::{Phase, Status};
use crate::base::resource::Target;
use crate::base::route::{Link, ObjectPage, Query, Route};
use crate::base::text::Text;
use crate::features::devices::facts::PodClaim;
use crate::kube::dra::CLAIMS;
use crate::kube::health::Health;
use crate::text;

/// More distinct failures than this are left to the list of pods.
const MAX_POD_OBSTACLES: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Obstacle {
    /// `Failing` needs someone to act; `Warning` is intended, or may pass.
    pub health: Health,
    pub sentence: Text,
    /// The cluster's own words, or nothing.
    pub quote: String,
    pub evidence: Vec<Link>,
    /// A pod whose deletion clears the way.
    pub blocker: Option<Target>,
}

impl Obstacle {
    fn new(health: Health, sentence: Text, quote: &str, evidence: Vec<Link>) -> Self {
        Self { health, sentence, quote: quote.to_owned(), evidence, blocker: None }
    }
}

/// Each pod's trouble by its uid, with what events add to its status.
pub fn pod_failures<'a>(snapshot: &RolloutSnapshot<'a>) -> HashMap<&'a str, PodFailure> {
    let mut warnings: HashMap<&str, Vec<&EventFacts>> = HashMap::new();
    for event in &snapshot.warnings {
        warnings.entry(&event.about).or_default().push(event);
    }
    let unready = snapshot.pods().iter().filter(|pod| !pod.ready() && !pod.deleting);
    let diagnosed = unready.filter_map(|pod| {
        let events = warnings.get(pod.uid.as_str()).map(Vec::as_slice).unwrap_or_default();
        Some((pod.uid.as_str(), diagnose(pod, events)?))
    });
    diagnosed.collect()
}

fn diagnose(pod: &RolloutPod, warnings: &[&EventFacts]) -> Option<PodFailure> {
    let latest = |wanted: fn(&FailureCause) -> bool| {
        let told = warnings.iter().filter_map(|event| {
            Some((&event.last, PodFailure::of_event(&event.reason, &event.message, pod.state.creating)?))
        });
        told.filter(|(_, pod_failure)| wanted(&pod_failure.cause))
            .max_by_key(|(last, _)| *last)
            .map(|(_, pod_failure)| pod_failure)
    };
    match pod.state.pod_failure.as_deref() {
        // A container that a probe has stopped ends by a signal, or cleanly: its exit code would mislead.
        Some(own @ PodFailure { cause: FailureCause::Crash { exit_code: 0 | 137 | 143, .. }, .. }) => {
            latest(|cause| matches!(cause, FailureCause::Probe(Probe::Liveness | Probe::Startup))).or(Some(own.clone()))
        }
        Some(own) => Some(own.clone()),
        None if pod.state.restarted => latest(|_| true),
        // A missed liveness probe does not keep a pod from being ready, and means nothing until it causes a restart.
        None => latest(|cause| *cause != FailureCause::Probe(Probe::Liveness)),
    }
}

/// The causes first, and then what follows from them.
pub fn obstacles(
    snapshot: &RolloutSnapshot,
    status: &Status,
    pod_failures: &HashMap<&str, PodFailure>,
) -> Vec<Obstacle> {
    let unfinished = status.phase != Phase::Complete;
    let mut found: Vec<_> = left_behind(snapshot, pod_failures).into_iter().collect();
    found.extend(refusal(snapshot).filter(|_| unfinished));
    found.extend(failing_pods(snapshot, pod_failures));
    found.extend(deadline(snapshot, status));
    found.extend(held(snapshot));
    found
}

fn failing_pods(snapshot: &RolloutSnapshot, pod_failures: &HashMap<&str, PodFailure>) -> Vec<Obstacle> {
    let mut troubled: Vec<_> =
        snapshot.pods().iter().filter_map(|pod| Some((*pod, pod_failures.get(pod.uid.as_str())?))).collect();
    troubled.sort_by_key(|(pod, pod_failure)| (snapshot.is_updated(pod) == Some(false), pod_failure.cause.health()));
    let mut groups: Vec<(&RolloutPod, &PodFailure, usize)> = Vec::new();
    for (pod, pod_failure) in troubled {
        match groups.iter().position(|(_, first, _)| first.cause == pod_failure.cause) {
            Some(index) => groups[index].2 += 1,
            None if groups.len() < MAX_POD_OBSTACLES => groups.push((pod, pod_failure, 0)),
            None => {}
        }
    }
    groups.into_iter().map(|(pod, pod_failure, others)| failing_pod(snapshot, pod, pod_failure, others)).collect()
}

fn failing_pod(snapshot: &RolloutSnapshot, pod: &RolloutPod, pod_failure: &PodFailure, others: usize) -> Obstacle {
    let name = &pod.name;
    let label = match others {
        0 => text!("Pod {name}", "容器组 {name}"),
        _ => text!("Pod {name}, and {others} more", "容器组 {name} 及另外 {others} 个"),
    };
    let mut evidence = vec![snapshot.link(label, "pods", name, ObjectPage::Detail)];
    match &pod_failure.cause {
        FailureCause::Crash { container, .. } | FailureCause::OutOfMemory { container, .. } => {
            let mut logs = snapshot.link(text!("Its logs", "查看日志"), "pods", name, ObjectPage::Logs);
            logs.path += &Query::default().with("container", container).to_string();
            evidence.push(logs);
        }
        FailureCause::Missing { secret, name, key: Some(_) } => {
            evidence.push(snapshot.named_link(if *secret { "secrets" } else { "configmaps" }, name));
        }
        // The scheduler says only that claims are the cause. A claim's page says which devices are lacking.
        FailureCause::Unschedulable if pod_failure.quote.contains("claim") => {
            let uses = pod.state.consumer.iter().flat_map(|consumer| &consumer.uses);
            evidence.extend(uses.filter(|one| !one.claim.is_empty()).map(|PodClaim { name, claim, .. }| {
                snapshot.link(text!("Its claim {name}", "资源声明 {name}"), CLAIMS, claim, ObjectPage::Detail)
            }));
        }
        _ => {}
    }
    // By the time that a probe has had a container restarted, it is past starting slowly.
    let health = if pod.state.restarted { Health::Failing } else { pod_failure.cause.health() };
    Obstacle::new(health, pod_failure.cause.sentence(), &pod_failure.quote, evidence)
}

/// A broken pod outlives its mended template under `OnDelete`, and in a StatefulSet that goes pod by pod.
fn left_behind(snapshot: &RolloutSnapshot, pod_failures: &HashMap<&str, PodFailure>) -> Option<Obstacle> {
    let RolloutSnapshot { workload, object, .. } = *snapshot;
    let on_delete = workload.on_delete(object);
    let ordered =
        workload == WorkloadKind::StatefulSet && object.as_stateful_set().spec().pod_management_policy() != "Parallel";
    if !(on_delete || ordered) || snapshot.current().is_none() {
        return None;
    }
    // While the present template fails too, a deleted pod would come back broken.
    if snapshot
        .pods()
        .iter()
        .any(|pod| snapshot.is_updated(pod) == Some(true) && pod_failures.contains_key(pod.uid.as_str()))
    {
        return None;
    }
    let first = object.as_stateful_set().spec().ordinals().start() + workload.strategy(object).partition();
    let due = |pod: &RolloutPod| pod.name.rsplit('-').next().and_then(|ordinal| ordinal.parse().ok()) >= Some(first);
    let stuck =
        |pod: &RolloutPod| snapshot.is_updated(pod) == Some(false) && pod_failures.contains_key(pod.uid.as_str());
    let pod = snapshot.pods().iter().find(|pod| stuck(pod) && (on_delete || due(pod)))?;
    let name = &pod.name;
    let (health, sentence) = if on_delete {
        let sentence = text!(
            "Pod {name} still has an earlier template and is not ready. Under OnDelete it gets the current template only once it is deleted.",
            "容器组 {name} 仍使用之前的模板且未就绪。更新策略为 OnDelete，删除后才会用当前模板重建。"
        );
        (pod_failures.get(pod.uid.as_str())?.cause.health(), sentence)
    } else {
        let sentence = text!(
            "Pod {name} still has an earlier template and is not ready. The StatefulSet waits for it and will not replace it until it is deleted.",
            "容器组 {name} 仍使用之前的模板且未就绪。有状态副本集会一直等待它，删除后才会用当前模板重建。"
        );
        (Health::Failing, sentence)
    };
    let blocker = Some(Target { object: snapshot.place.sibling("pods", name), uid: pod.uid.clone() });
    Some(Obstacle { blocker, ..Obstacle::new(health, sentence, "", vec![snapshot.named_link("pods", name)]) })
}

/// The API server will not let the controller create what the rollout needs.
pub(crate) fn refusal(snapshot: &RolloutSnapshot) -> Option<Obstacle> {
    let message = match snapshot.workload {
        WorkloadKind::Deployment => {
            let (failure, progress) =
                (snapshot.object.condition("ReplicaFailure"), snapshot.object.condition("Progressing"));
            let no_set = (progress.reason() == "ReplicaSetCreateError").then(|| progress.message());
            (failure.is_true()).then(|| failure.message()).or(no_set)?
        }
        _ => {
            let latest =
                |reason| snapshot.events().iter().filter(move |one| one.reason == reason).max_by_key(|one| &one.last);
            let (failed, counts) = (latest("FailedCreate")?, Counts::of(snapshot.workload, snapshot.object));
            let surging =
                super::budget::Budget::of(snapshot.workload, snapshot.object).is_some_and(|budget| budget.surge > 0);
            let lacking = counts.total < counts.desired || (surging && counts.updated < counts.desired);
            let superseded = latest("SuccessfulCreate").is_some_and(|created| created.last > failed.last);
            (lacking && !superseded).then_some(failed.message.as_str())?
        }
    };
    let quota = ["exceeded quota: ", "failed quota: "].iter().find_map(|mark| message.split_once(mark));
    let (sentence, evidence) = match quota.and_then(|(_, rest)| rest.split([',', ':']).next()) {
        Some(name) => (
            text!("The quota {name} does not admit the new pods.", "资源配额 {name} 不允许创建新的容器组。"),
            snapshot.named_link("resourcequotas", name),
        ),
        None => (text!("The cluster refuses to admit the new pods.", "集群拒绝创建新的容器组。"), record(snapshot)),
    };
    Some(Obstacle::new(Health::Failing, sentence, message, vec![evidence]))
}

/// Where the controller's own account is: the new ReplicaSet, or else the workload's events.
fn record(snapshot: &RolloutSnapshot) -> Link {
    match snapshot.current().filter(|_| snapshot.workload == WorkloadKind::Deployment) {
        Some(revision) => snapshot.named_link(snapshot.workload.revisions(), revision.name()),
        None => {
            let place = snapshot.place;
            let namespace = place.namespace.as_deref().unwrap_or_default();
            let query = Query::default().with("cluster", &place.cluster).with("namespace", namespace);
            let path = format!("{}{}", Route::List("events".to_owned()).path(), query.with("q", &place.name));
            Link { label: text!("Events", "事件"), path }
        }
    }
}

fn deadline(snapshot: &RolloutSnapshot, status: &Status) -> Option<Obstacle> {
    let seconds = snapshot.object.as_deployment().spec().progress_deadline_seconds().unwrap_or_default();
    let sentence = text!(
        "The rollout made no progress within its deadline of {seconds} s. Kubernetes keeps trying, and does not roll back by itself.",
        "发布在 {seconds} 秒的期限内没有进展。Kubernetes 会继续尝试，但不会自动回滚。"
    );
    let quote = snapshot.object.condition("Progressing").message();
    (status.phase == Phase::Failed).then(|| Obstacle::new(Health::Failing, sentence, quote, vec![record(snapshot)]))
}

/// The workload's own settings hold pods back.
fn held(snapshot: &RolloutSnapshot) -> Option<Obstacle> {
    let counts = Counts::of(snapshot.workload, snapshot.object);
    let old = (counts.total - counts.updated).max(0);
    let partition = snapshot.workload.strategy(snapshot.object).partition();
    let sentence = if snapshot.object.is_paused() {
        text!(
            "The Deployment is paused. Changes to its template wait until it is resumed.",
            "部署已暂停。对模板的修改要在恢复之后才会发布。"
        )
    } else if old > 0 && snapshot.workload.on_delete(snapshot.object) {
        let (en, zh) = match snapshot.workload {
            WorkloadKind::DaemonSet => (" Pick their nodes under Node coverage.", "可在下方“节点覆盖”中勾选节点。"),
            _ => ("", ""),
        };
        text!(
            "The strategy is OnDelete, so old pods stay until they are deleted. Still to update: {old}.{en}",
            "更新策略为 OnDelete，旧容器组要删除后才会更新。还有 {old} 个待更新。{zh}"
        )
    } else if old > 0 && old <= partition {
        text!(
            "The partition is {partition}, so the pods below it keep their revision until it is lowered.",
            "分区为 {partition}，序号更小的容器组在调低分区之前保持原版本。"
        )
    } else {
        return None;
    };
    let old_pod = snapshot.pods().iter().find(|pod| snapshot.is_updated(pod) == Some(false));
    let evidence = old_pod.map_or_else(|| record(snapshot), |pod| snapshot.named_link("pods", &pod.name));
    Some(Obstacle::new(Health::Warning, sentence, "", vec![evidence]))
}

#[cfg(test)]
mod tests;
