//! Why a ResourceClaim gets no devices, or why its pods cannot use them.

mod pending;

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::json;

use self::pending::ClaimDiagnoser;
pub use self::pending::DeviceMemo;
use super::scheduling::OccupancyMemo;
use super::troubled_pod::{ClassRequest, TroubledPod};
use crate::base::error::Error;
use crate::features::devices::claim::AllocatedClaim;
use crate::features::devices::consumers::{ConsumerPod, ConsumerPods};
use crate::features::devices::diagnosis::unallocated;
use crate::features::devices::driver::{self, PodWarning};
use crate::features::devices::facts::DeviceFacts;
use crate::features::devices::reason::{Cause, Reason};
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{EventFacts, PodFacts};
use crate::features::problems::{Code, Detail, Severity};
use crate::kube::dra::CLAIMS;
use crate::kube::resources::{EVENTS, PODS};

pub fn check(context: &Context, memo: &DeviceMemo, occupancy: &OccupancyMemo) -> Vec<Diagnosis> {
    let claims = context.snapshot.resource(CLAIMS).map(|_| context.each(CLAIMS)).unwrap_or_default();
    let (pods, mut diagnoser) = (context.snapshot.list(PODS, Some(context.namespace)), None);
    let new_diagnoser = || ClaimDiagnoser::new(context, &claims, memo, occupancy);
    let mut found = Vec::new();
    for pod in pods
        .iter()
        .flat_map(|pods| pods.iter())
        .filter_map(|row| TroubledPod::of(context, row))
        .filter(TroubledPod::is_refused)
    {
        if let Some(json) = implicit_claim(&pod) {
            let mut reasons = diagnoser.get_or_insert_with(new_diagnoser).reasons("", &json, [pod.row].into_iter());
            reasons.retain(|reason| code(reason.cause) != Code::Note);
            found.extend(
                diagnoses(&context.top(pod.row), reasons, &context.lineage(pod.row))
                    .into_iter()
                    .map(|one| one.since(pod.trouble.since)),
            );
        }
    }
    if claims.is_empty() {
        return found;
    }
    let mut consumers = HashMap::<_, Vec<_>>::new();
    for (row, pod) in pods.iter().flat_map(|pods| pods.with::<PodFacts>()).filter(|(_, pod)| !pod.finished) {
        let uses = pod.consumer.iter().flat_map(|consumer| consumer.uses.iter().map(move |one| (&one.claim, consumer)));
        uses.for_each(|(claim, consumer)| consumers.entry(claim.as_str()).or_default().push((row, pod, consumer)));
    }
    for (row, facts) in claims.with::<DeviceFacts>().filter(|(row, _)| !row.is_deleting()) {
        let own = consumers.remove(&*row.name).unwrap_or_default();
        let users = || {
            pods.clone().map(|_| {
                own.iter().map(|(row, pod, consumer)| ConsumerPod { row, creating: pod.creating, consumer }).collect()
            })
        };
        let reasons = match facts {
            DeviceFacts::Allocated(claim) if pods.is_err() || own.iter().any(|(_, pod, _)| pod.creating) => {
                of_driver(context, claim, users())
            }
            DeviceFacts::Pending(json) => {
                let diagnoser = diagnoser.get_or_insert_with(new_diagnoser);
                unallocated(diagnoser.reasons(&row.name, json, own.iter().map(|(row, ..)| *row)), &users())
            }
            _ => continue,
        };
        let waiting: Vec<_> =
            own.iter().filter(|(_, pod, _)| !pod.is_ready()).flat_map(|(row, ..)| context.lineage(row)).collect();
        found.extend(diagnoses(row, reasons, &waiting));
    }
    // Claims that fail alike, as those of one workload's pods do, stand under the first of them.
    let mut firsts = HashMap::new();
    for one in found.iter_mut().filter(|one| one.severity.is_problem() && one.object.is(CLAIMS)) {
        let is_shared = one.object.owner.is_some() || matches!(one.code, Code::DriverMissing | Code::DriverFails);
        if is_shared {
            one.object = firsts.entry(one.variant).or_insert_with(|| one.object.clone()).clone();
        }
    }
    found
}

/// The `spec.devices` of the claim that the scheduler makes for the extended resources that classes stand for.
fn implicit_claim(pod: &TroubledPod) -> Option<String> {
    let request = |ClassRequest { resource, class, count }| json!({"name": resource, "exactly": {"deviceClassName": class, "count": count}});
    let requests: Vec<_> = pod.class_requests().into_iter().map(request).collect();
    (!requests.is_empty()).then(|| json!({"requests": requests}).to_string())
}

fn of_driver(context: &Context, claim: &AllocatedClaim, users: ConsumerPods) -> Vec<Reason> {
    let warnings = |pod: &str| -> Result<_, Error> {
        let events = context.snapshot.owned_by(EVENTS, context.namespace, pod)?;
        let warnings = events.with::<EventFacts>().filter(|(_, event)| event.warning).map(|(_, event)| PodWarning {
            reason: event.reason.to_string(),
            message: event.message.to_string(),
            last: (event.last.to_string(), event.written),
        });
        Ok(warnings.collect())
    };
    let Some(fault) = driver::fault(claim, users, warnings) else { return Vec::new() };
    let plugin = fault.suspect.map(|(node, name)| {
        let pods = context.snapshot.list(PODS, None);
        let plugins = pods.as_ref().map(|pods| {
            let on_node = pods.with::<PodFacts>().filter(|(row, _)| row.node.as_deref() == Some(&node));
            on_node.filter_map(|(row, pod)| Some((Arc::as_ref(row), pod.driver_manifest.as_deref()?))).collect()
        });
        driver::pod_of(&name, &node, plugins)
    });
    [fault.reason].into_iter().chain(plugin).collect()
}

fn code(cause: Cause) -> Code {
    match cause {
        Cause::NoClass => Code::DeviceClassMissing,
        Cause::NoSlices => Code::NoDevices,
        Cause::NoMatch => Code::NoDeviceMatches,
        Cause::SelectorFails => Code::DeviceSelectorFails,
        Cause::TooFew | Cause::NotTogether => Code::TooFewDevices,
        Cause::OutOfReach => Code::DevicesOutOfReach,
        Cause::PassedOver => Code::DevicesPassedOver,
        Cause::TooMany => Code::TooManyDevices,
        Cause::Bypassed => Code::SchedulerBypassed,
        Cause::DriverMissing => Code::DriverMissing,
        Cause::DriverFails => Code::DriverFails,
        _ => Code::Note,
    }
}

/// Each cause is a problem, and the other reasons are the first one's details. Without a cause they are notes.
fn diagnoses(claim: &Row, reasons: Vec<Reason>, waiting: &[Row]) -> Vec<Diagnosis> {
    // A shortage troubles nobody until a pod waits.
    let code = |reason: &Reason| {
        Some(code(reason.cause))
            .filter(|code| {
                !matches!(code, Code::TooFewDevices | Code::DevicesOutOfReach | Code::DevicesPassedOver)
                    || !waiting.is_empty()
            })
            .unwrap_or(Code::Note)
    };
    let (causes, notes): (Vec<_>, Vec<_>) = reasons.into_iter().partition(|reason| code(reason) != Code::Note);
    // A shared claim can be far older than the pods that now wait for it.
    let since = waiting.iter().map(|pod| pod.created).min().unwrap_or_default().max(claim.created);
    let diagnose = |reason: Reason| {
        Diagnosis::new(code(&reason), claim, reason.sentence).quoting(&reason.quote).linking(reason.links).since(since)
    };
    if causes.is_empty() {
        return notes.into_iter().map(diagnose).collect();
    }
    let mut found: Vec<_> =
        causes.into_iter().map(diagnose).map(|one| one.affecting(waiting.iter().cloned())).collect();
    for Reason { sentence, quote, links, .. } in notes {
        found[0].add_detail(Detail { sentence: sentence.then(crate::base::text::Text::verbatim(&quote)), links });
    }
    found.iter_mut().filter(|_| waiting.is_empty()).for_each(|one| one.severity = Severity::Warning);
    found
}
