//! Following the paths through one object.

use std::collections::BTreeMap;

use super::{Hop, Interruption, Path, Stage, Traffic};
use crate::base::natural::Natural;
use crate::base::text::{Text, some_of};
use crate::cache::analysis::{Analysis, Outcome, Scope};
use crate::cache::snapshot::Snapshot;
use crate::cache::verdicts::Verdicts;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::facts::{Backend, EndpointFacts, PodFacts, RouteFacts, ServiceFacts, TargetPort};
use crate::features::problems::rules::selection;
use crate::kube::health::Health;
use crate::kube::resources::{ENDPOINT_SLICES, ROUTES, SERVICES};
use crate::list::row::Cell;
use crate::text;

const MAX_PATHS: usize = 12;
const MAX_HOPS: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Trace {
    pub scope: Scope,
    pub resource: String,
    pub name: String,
}

impl Analysis for Trace {
    type Memo = ();
    type Part = Traffic;
    type Report = Traffic;

    fn scope(&self) -> &Scope {
        &self.scope
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> Traffic {
        let context = Context::new(snapshot, namespace);
        let Some(subject) = context.each(&self.resource).named(&self.name).cloned() else { return Traffic::default() };
        let Some(services) = context.list(SERVICES) else { return Traffic::default() };
        let routes: Vec<Row> = match subject.facts::<RouteFacts>() {
            Some(_) => vec![subject.clone()],
            None => ROUTES
                .iter()
                .filter(|one| snapshot.resource(one).is_some())
                .flat_map(|one| context.each(one).to_vec())
                .collect(),
        };
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (row, route) in routes.iter().filter_map(|row| Some((row, row.facts::<RouteFacts>()?))) {
            let local = route.backends.iter().filter(|one| one.namespace.is_empty() || one.namespace == namespace);
            local
                .for_each(|backend| entries.entry(Natural(backend.service.as_str())).or_default().push((row, backend)));
        }
        let selects = |service: &ServiceFacts| {
            !service.selector.is_empty() && service.selector.selects(selection::labels(&subject))
        };
        let names: Vec<&str> = match () {
            () if subject.is(SERVICES) => vec![&subject.name],
            () if subject.facts::<RouteFacts>().is_some() => entries.keys().map(|Natural(name)| *name).collect(),
            () => services.with().filter(|(_, service)| selects(service)).map(|(row, _)| &*row.name).collect(),
        };
        let path = |name: &&str| {
            path(&context, entries.get(&Natural(*name)).map_or(&[], Vec::as_slice), name, services.named(name))
        };
        Traffic {
            paths: names.iter().take(MAX_PATHS).map(path).collect(),
            more: names.len().saturating_sub(MAX_PATHS),
            gaps: Vec::new(),
        }
    }

    fn report(&self, parts: &[&Traffic]) -> Traffic {
        parts.first().map(|part| (*part).clone()).unwrap_or_default()
    }
}

/// Marks as broken the links whose object has a problem.
pub fn with_verdicts(outcome: &Outcome<Traffic>, verdicts: &Verdicts) -> Traffic {
    let mut traffic = Traffic::clone(&outcome.report);
    for interruption in
        traffic.paths.iter_mut().flat_map(|path| &mut path.stages).filter_map(|stage| stage.interruption.as_mut())
    {
        interruption.health = verdicts
            .get(&interruption.judged_by)
            .map(|verdict| verdict.health)
            .filter(|health| *health < Health::Converging);
    }
    Traffic { gaps: outcome.gaps.iter().map(|gap| gap.freshness.clone()).collect(), ..traffic }
}

fn stage(hops: impl ExactSizeIterator<Item = Hop>) -> Stage {
    Stage { more: hops.len().saturating_sub(MAX_HOPS), hops: hops.take(MAX_HOPS).collect(), interruption: None }
}

fn interruption(row: &Row, reason: Text) -> Option<Interruption> {
    Some(Interruption { reason, judged_by: row.uid.to_string(), health: None })
}

fn words(name: Text, detail: Cell) -> Stage {
    stage([Hop { name: Cell::words(name), detail }].into_iter())
}

fn path(context: &Context, entries: &[(&Row, &Backend)], name: &str, service: Option<&Row>) -> Path {
    let routes = stage(
        entries.iter().map(|(row, backend)| Hop { name: context.link(row), detail: Cell::text(&backend.address) }),
    );
    let Some((row, facts)) = service.and_then(|row| Some((row, row.facts::<ServiceFacts>()?))) else {
        let interruption =
            entries.first().and_then(|(route, _)| interruption(route, text!("No such Service", "服务不存在")));
        return Path {
            stages: [
                routes,
                Stage { interruption, ..words(Text::verbatim(name), Cell::Empty) },
                Stage::default(),
                Stage::default(),
            ],
        };
    };
    let ports = facts.ports.iter().map(|port| format!("{} → {}", port.number, port.target)).collect::<Vec<_>>();
    let mut service = stage([Hop { name: context.link(row), detail: Cell::text(&some_of(&ports)) }].into_iter());
    if let Some(external) = &facts.external_name {
        return Path {
            stages: [routes, service, words(Text::verbatim(external), Cell::text("ExternalName")), Stage::default()],
        };
    }
    service.interruption = entries.iter().find_map(|(route, backend)| {
        let port = backend.port.as_ref().filter(|port| !facts.has_port(port))?;
        interruption(route, text!("No port {port}", "没有端口 {port}"))
    });
    let pods = context.living_pods().filter(|_| !facts.selector.is_empty()).map(|pods| {
        let mut pods: Vec<_> = pods.iter().filter(|pod| facts.selector.selects(&pod.labels)).cloned().collect();
        pods.sort_by_key(|pod| selection::takes_requests(pod, facts));
        pods
    });
    let mut endpoints = endpoints(context, row);
    endpoints.interruption = pods.as_deref().and_then(|pods| interruption(row, why_no_endpoints(facts, pods)?));
    let pod = |pod: &Row| {
        let state = match pod.facts::<PodFacts>() {
            Some(facts) if facts.is_ready() && !pod.is_deleting() => text!("Ready", "就绪"),
            Some(facts) if &*facts.status != "Running" => Text::verbatim(&facts.status),
            _ => text!("Not ready", "未就绪"),
        };
        Hop { name: Cell::link(&pod.name, &pod.resource), detail: Cell::words(state) }
    };
    Path { stages: [routes, service, endpoints, stage(pods.unwrap_or_default().iter().map(pod))] }
}

fn endpoints(context: &Context, service: &Row) -> Stage {
    let Some(slices) = context.list(ENDPOINT_SLICES) else { return words(text!("Not known", "未知"), Cell::Empty) };
    let own = slices
        .with::<EndpointFacts>()
        .filter(|(slice, _)| slice.label("kubernetes.io/service-name") == Some(&service.name));
    // With two address families, each pod is an endpoint twice.
    let (ipv6, ipv4): (Vec<_>, Vec<_>) = own.map(|(_, slice)| slice).partition(|slice| slice.is_ipv6);
    let slices = if ipv4.iter().all(|slice| slice.total == 0) { ipv6 } else { ipv4 };
    let (ready, total) = slices.iter().fold((0, 0), |(ready, total), slice| (ready + slice.ready, total + slice.total));
    let ports: std::collections::BTreeSet<_> = slices.iter().flat_map(|slice| slice.ports.iter()).collect();
    let ports = some_of(&ports.into_iter().map(i64::to_string).collect::<Vec<_>>());
    let detail = if ports.is_empty() { Cell::Empty } else { Cell::words(text!("Port {ports}", "端口 {ports}")) };
    words(
        if total == 0 { text!("None", "无") } else { text!("{ready} of {total} ready", "{ready}/{total} 就绪") },
        detail,
    )
}

fn why_no_endpoints(service: &ServiceFacts, pods: &[Row]) -> Option<Text> {
    let selector = &service.selector;
    let is_declared = |name: &str, protocol: &str| {
        pods.iter()
            .filter_map(selection::spec)
            .flat_map(|spec| spec.ports.iter())
            .any(|own| *own.name == *name && *own.protocol == *protocol)
    };
    let undeclared = service
        .ports
        .iter()
        .find(|port| matches!(&port.target, TargetPort::Name(name) if !is_declared(name, &port.protocol)));
    match undeclared.map(|port| &port.target) {
        _ if pods.is_empty() => Some(text!("No pod has {selector}", "没有容器组带有 {selector}")),
        Some(name) => Some(text!("No container has a port {name}", "没有容器声明端口 {name}")),
        None => (!pods.iter().any(|pod| selection::takes_requests(pod, service)))
            .then(|| text!("No pod is ready", "没有就绪的容器组")),
    }
}
