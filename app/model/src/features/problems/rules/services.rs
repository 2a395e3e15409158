//! A Service that leads to no pod, or to a port that its pods lack.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use super::selection::{self, LabelIndex, counterpart, takes_requests};
use crate::base::nearest::ALIKE;
use crate::base::text::{Label, some_of};
use crate::cache::interner::Labels;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{Port, ServiceFacts, ServicePort, TargetPort, WorkloadFacts};
use crate::features::problems::remedy::Remedy;
use crate::features::problems::{Code, Severity};
use crate::kube::resources::{SERVICES, STATEFUL_SETS};
use crate::text;

/// A manifest can create a Service before its workload.
const SETTLING_SECONDS: i64 = 10;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let services = context.each(SERVICES);
    let Some(pods) = context.living_pods().filter(|_| !services.is_empty()) else { return Vec::new() };
    let templates = LazyCell::new(|| selection::templates(context));
    let (by_pod, by_template) = (LabelIndex::new(pods), LazyCell::new(|| LabelIndex::new(&templates)));
    let mut found = Vec::new();
    for (row, service) in
        services.with::<ServiceFacts>().filter(|(row, one)| !one.selector.is_empty() && !row.is_deleting())
    {
        let selected = by_pod.select(&service.selector);
        let mut causes = selected.clone();
        if causes.is_empty() {
            causes = by_template.select(&service.selector);
        }
        if causes.is_empty() {
            causes = stateful_sets(&templates, &service.selector);
        }
        if causes.is_empty() {
            found.extend(selects_nothing(context, row, service, || {
                [by_template.nearest(&service.selector), by_pod.nearest(&service.selector)]
            }));
        } else if !selected.iter().any(|pod| takes_requests(pod, service)) {
            // A scale to zero is no fault, whatever else is wrong with the workload.
            causes.retain(|cause| cause.facts::<WorkloadFacts>().is_none_or(|workload| workload.desired > 0));
            let name = &row.name;
            let sentence = text!("Service {name} has no ready endpoint.", "服务 {name} 没有就绪的端点。");
            found.push(Diagnosis::new(Code::NoReadyEndpoint, row, sentence).caused_by(Role::Symptom, causes));
        }
        let ports = service.ports.iter().enumerate().filter(|_| !selected.is_empty());
        found.extend(ports.filter_map(|(index, port)| target(context, row, index, port, &selected)));
    }
    found
}

/// Those that give one of their pods these labels, some of which the controller adds to the template's.
fn stateful_sets<'a>(templates: &'a [Row], selector: &Labels) -> Vec<&'a Row> {
    const OWN: [&str; 2] = ["statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index"];
    let is_given = |set: &Row, (key, value): (&str, &str)| match OWN.iter().position(|own| *own == key) {
        Some(0) => value.rsplit_once('-').is_some_and(|(name, _)| *name == *set.name),
        Some(_) => true,
        None => selection::labels(set).get(key) == Some(value),
    };
    let sets = templates.iter().take_while(|_| OWN.iter().any(|key| selector.get(key).is_some()));
    sets.filter(|set| set.is(STATEFUL_SETS) && selector.iter().all(|pair| is_given(set, pair))).collect()
}

fn selects_nothing<'a>(
    context: &Context,
    row: &Row,
    service: &ServiceFacts,
    nearest: impl FnOnce() -> [Option<(f64, &'a Row)>; 2],
) -> Option<Diagnosis> {
    if !context.has_lasted(row.created, SETTLING_SECONDS) {
        return None;
    }
    let nearest = nearest().into_iter().flatten().min_by(|(one, _), (other, _)| other.total_cmp(one));
    // A headless Service often stands ready for pods that run elsewhere, or later.
    let severity = match nearest {
        // An operator makes a Service for each role, such as a database's replicas, whether or not a pod has it.
        _ if !service.is_headless && row.owner.is_some() => Severity::Hint,
        _ if !service.is_headless => Severity::Failing,
        Some((score, _)) if score >= ALIKE => Severity::Hint,
        _ => return None,
    };
    let (name, selector) = (&row.name, &service.selector);
    let sentence = text!(
        "Service {name} selects no pod: none has the labels {selector}.",
        "服务 {name} 未选中任何容器组：没有容器组带有标签 {selector}。"
    );
    let near = nearest.map(|(score, near)| {
        let pairs = selector.iter().filter_map(|pair| counterpart(pair, selection::labels(near)));
        let pairs: BTreeSet<_> = pairs.map(|(_, (key, value))| format!("{key}={value}")).collect();
        let (pairs, owner) = (Vec::from_iter(pairs).join(","), context.name(&context.top(near)));
        match score >= ALIKE {
            true => text!("The nearest are {pairs}, of {owner}.", "最接近的是 {owner} 的 {pairs}。"),
            false => text!(
                "None are much alike. The nearest are {pairs}, of {owner}.",
                "没有很相似的标签。最接近的是 {owner} 的 {pairs}。"
            ),
        }
    });
    let found = Diagnosis::new(Code::SelectsNoPod, row, sentence.then(near)).severity(severity).variant("");
    let related =
        nearest.filter(|(score, _)| *score >= ALIKE && severity.is_problem()).map(|(_, near)| context.top(near));
    let found = found.related_to(related);
    let edit = Remedy::edit(row, "spec.selector", Label("Edit the selector", "修改选择器"));
    Some(found.linking(nearest.map(|(_, near)| context.link(&context.top(near)))).step(edit))
}

fn target(context: &Context, row: &Row, index: usize, port: &ServicePort, pods: &[&Row]) -> Option<Diagnosis> {
    let declared = || pods.iter().filter_map(|pod| selection::spec(pod)).flat_map(|spec| spec.ports.iter());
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
    let edit = Remedy::edit(row, &format!("spec.ports[{index}].targetPort"), Label("Edit the port", "修改端口"));
    let reachable = u16::try_from(number).ok().filter(|_| code == Code::TargetPortDiffers && protocol == "TCP");
    let test = reachable.map(|port| Remedy::TestPort(row.clone(), port));
    Some(
        Diagnosis::new(code, row, sends.then(why)).linking([context.link(&context.top(pods[0]))]).step(test).step(edit),
    )
}
