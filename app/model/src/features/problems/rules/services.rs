//! A Service that leads to no pod, or to a port that its pods lack.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::selection::{self, LabelIndex, counterpart, takes_requests};
use crate::base::nearest::ALIKE;
use crate::base::text::{Label, some_of};
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{Port, ServiceFacts, ServicePort, TargetPort};
use crate::features::problems::{Code, Severity};
use crate::kube::resources::SERVICES;
use crate::text;

/// A manifest can create a Service before its workload.
const SETTLING_SECONDS: i64 = 10;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let services = context.each(SERVICES);
    let Some(pods) = context.living_pods().filter(|_| !services.is_empty()) else { return Vec::new() };
    let templates = LazyCell::new(|| selection::templates(context));
    let (by_pod, by_template) = (LabelIndex::new(&pods), LazyCell::new(|| LabelIndex::new(&templates)));
    let mut found = Vec::new();
    for (row, service) in
        services.with::<ServiceFacts>().filter(|(row, one)| !one.selector.is_empty() && !row.is_deleting())
    {
        let selected = by_pod.select(&service.selector);
        let causes = if selected.is_empty() { by_template.select(&service.selector) } else { selected.clone() };
        if causes.is_empty() {
            found.extend(selects_nothing(context, row, service, || {
                [by_template.nearest(&service.selector), by_pod.nearest(&service.selector)]
            }));
        } else if !selected.iter().any(|pod| takes_requests(pod, service)) {
            let name = &row.name;
            let sentence = text!("Service {name} has no ready endpoint.", "服务 {name} 没有就绪的端点。");
            found.push(Diagnosis::new(Code::NoReadyEndpoint, row, sentence).caused_by(Role::Symptom, causes));
        }
        let ports = service.ports.iter().enumerate().filter(|_| !selected.is_empty());
        found.extend(ports.filter_map(|(index, port)| target(context, row, index, port, &selected)));
    }
    found
}

fn selects_nothing<'a>(
    context: &Context,
    row: &Row,
    service: &ServiceFacts,
    nearest: impl FnOnce() -> [Option<(f64, &'a Row)>; 2],
) -> Option<Diagnosis> {
    if !context.has_lasted(row.created_at(), SETTLING_SECONDS) {
        return None;
    }
    let nearest = nearest().into_iter().flatten().min_by(|(one, _), (other, _)| other.total_cmp(one));
    // A headless Service often stands ready for pods that run elsewhere, or later.
    let severity = match nearest {
        _ if !service.is_headless => Severity::Failing,
        Some((score, _)) if score >= ALIKE => Severity::Hint,
        _ => return None,
    };
    let (name, selector) = (&row.name, &service.selector);
    let sentence = text!(
        "Service {name} selects no pod: none has the labels {selector}.",
        "服务 {name} 未选中任何容器组：没有容器组带有标签 {selector}。"
    );
    let near = nearest.map(|(_, near)| {
        let pairs = selector.iter().filter_map(|pair| counterpart(pair, selection::labels(near)));
        let pairs: BTreeSet<_> = pairs.map(|(_, (key, value))| format!("{key}={value}")).collect();
        let (pairs, owner) = (Vec::from_iter(pairs).join(","), context.name(&context.top(near)));
        text!("The nearest are {pairs}, of {owner}.", "最接近的是 {owner} 的 {pairs}。")
    });
    let found = Diagnosis::new(Code::SelectsNoPod, row, sentence.then(near)).severity(severity).variant("");
    let edit = context.edit(row, "spec.selector", Label("Edit the selector", "修改选择器"));
    Some(found.linking(nearest.map(|(_, near)| context.link(&context.top(near)))).step(edit))
}

fn target(context: &Context, row: &Row, index: usize, port: &ServicePort, pods: &[&Row]) -> Option<Diagnosis> {
    let declared = || pods.iter().filter_map(|pod| selection::spec(pod)).flat_map(|spec| &spec.ports);
    let is_target = |own: &&Port| match &port.target {
        TargetPort::Number(number) => own.number == *number,
        TargetPort::Name(name) => *own.name == **name,
    };
    if declared().filter(is_target).any(|own| *own.protocol == port.protocol) {
        return None;
    }
    let all = some_of(&Vec::from_iter(declared().map(Port::to_string).collect::<BTreeSet<_>>()));
    let (name, number, target, protocol) = (&row.name, port.number, &port.target, &port.protocol);
    let sends = text!(
        "Port {number} of Service {name} leads to target port {target}/{protocol}.",
        "服务 {name} 的端口 {number} 指向目标端口 {target}/{protocol}。"
    );
    let (code, why) = match (target, all.is_empty()) {
        // A container may listen on a number that it does not declare.
        (TargetPort::Number(_), true) => return None,
        (TargetPort::Number(_), _) => {
            (Code::TargetPortDiffers, text!("Its containers declare only {all}.", "其容器只声明了 {all}。"))
        }
        (_, true) => (Code::TargetPortMissing, text!("Its containers declare no ports.", "其容器没有声明任何端口。")),
        _ => (
            Code::TargetPortMissing,
            text!("No container has that port, only {all}.", "没有容器声明该端口，只有 {all}。"),
        ),
    };
    let edit = context.edit(row, &format!("spec.ports[{index}].targetPort"), Label("Edit the port", "修改端口"));
    Some(Diagnosis::new(code, row, sends.then(why)).linking([context.link(&context.top(pods[0]))]).step(edit))
}
