//! An autoscaler without a target, requests or metrics.

use crate::base::resource;
use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Lookup, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{AutoscalerFacts, PodFacts, PodSpecFacts, WorkloadFacts};
use crate::features::problems::remedy::Remedy;
use crate::kube::resources::AUTOSCALERS;
use crate::text;

const SETTLING_SECONDS: i64 = 5;
/// New pods have no measurements for a while.
const MEASURING_SECONDS: i64 = 120;
const METRICS: &str = "pods.metrics.k8s.io";

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let all = context.each(AUTOSCALERS);
    let settled = all.with().filter(|(row, _)| context.has_lasted(row.created, SETTLING_SECONDS));
    settled.filter_map(|(row, autoscaler)| diagnose(context, row, autoscaler)).collect()
}

fn diagnose(context: &Context, row: &Row, autoscaler: &AutoscalerFacts) -> Option<Diagnosis> {
    let ([group, kind, name], own) = (&autoscaler.target, &row.name);
    let served =
        context.snapshot.served().iter().find(|one| one.kind == *kind && resource::split(&one.resource).1 == group);
    let no_target = |why| {
        let sentence = text!(
            "Autoscaler {own} scales {kind} {name}, which does not exist.",
            "自动伸缩 {own} 的对象 {kind} {name} 不存在。"
        );
        let edit = Remedy::edit(row, "spec.scaleTargetRef", Label("Edit the target", "修改伸缩对象"));
        Some(Diagnosis::new(Code::AutoscalerTarget, row, sentence.then(why)).step(edit))
    };
    let target = match served.map(|served| context.find(&served.resource, name)) {
        None => {
            return no_target(text!("The API group “{group}” has no such kind.", "API 分组“{group}”中没有这种类型。"));
        }
        Some(Lookup::Absent(suggestion)) => return no_target(suggestion),
        Some(Lookup::Found(target)) => Some(target),
        Some(Lookup::Unreadable) => None,
    };
    if let Some(found) = target.as_ref().and_then(|target| unrequested(context, row, autoscaler, target)) {
        return Some(found);
    }
    // The controller has yet to notice that its target has come.
    let fault = autoscaler.fault.as_ref().filter(|fault| {
        target.is_none() || !fault.message.ends_with("not found") || fault.reason != "FailedGetScale"
    })?;
    let (reason, lacks_server) =
        (&fault.reason, fault.reason.contains("ResourceMetric") && context.snapshot.resource(METRICS).is_none());
    let sentence = match lacks_server {
        true => text!(
            "Autoscaler {own} gets no metrics: the cluster does not serve metrics.k8s.io, which metrics-server provides.",
            "自动伸缩 {own} 得不到指标：集群不提供 metrics.k8s.io，该 API 由 metrics-server 提供。"
        ),
        false => text!(
            "Autoscaler {own} cannot scale {kind} {name}: {reason}.",
            "自动伸缩 {own} 无法伸缩 {kind} {name}：{reason}。"
        ),
    };
    let code = if reason == "FailedGetScale" { Code::AutoscalerTarget } else { Code::AutoscalerMetrics };
    let found = Diagnosis::new(code, row, sentence).since(fault.since).quoting(&fault.message);
    let is_early = ["no metrics returned", "did not receive metrics"].iter().any(|words| fault.message.contains(words));
    match is_early {
        true => context.has_lasted(fault.since, MEASURING_SECONDS).then(|| found.caused_by(Role::Either, &target)),
        false => Some(found),
    }
}

/// A LimitRange can give a pod the requests that its template lacks, so a pod is asked.
fn unrequested(context: &Context, row: &Row, autoscaler: &AutoscalerFacts, target: &Row) -> Option<Diagnosis> {
    let template = &target.facts::<WorkloadFacts>().filter(|workload| workload.desired > 0)?.spec;
    let lacks = |spec: &PodSpecFacts| {
        let mut pairs = spec
            .containers
            .iter()
            .flat_map(|container| container.unrequested.iter().map(|resource| (container.name.clone(), *resource)));
        pairs.find(|(_, resource)| autoscaler.shares.iter().any(|share| share == resource))
    };
    lacks(template)?;
    let (container, resource) = context.pods_of(target).iter().find_map(|pod| lacks(&pod.facts::<PodFacts>()?.spec))?;
    let (own, workload) = (&row.name, context.name(target));
    let sentence = text!(
        "Autoscaler {own} measures {resource} as a share of the request, and container {container} of {workload} requests none.",
        "自动伸缩 {own} 按请求量的百分比衡量 {resource}，但 {workload} 的容器 {container} 没有设置该请求。"
    );
    let edit = context.edit_container(
        target,
        &container,
        &format!("resources.requests.{resource}"),
        Label("Edit the request", "修改资源请求"),
    );
    Some(Diagnosis::new(Code::AutoscalerRequests, row, sentence).linking([context.link(target)]).step(edit))
}
