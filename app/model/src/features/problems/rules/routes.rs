//! An Ingress, a route or a Gateway that names something that does not exist.

use crate::base::text::Label;
use crate::features::problems::context::{Context, Lookup, Row, suggest_or_list};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::facts::{Backend, RouteFacts, RouteReference, ServiceFacts};
use crate::features::problems::remedy::Remedy;
use crate::features::problems::{Code, Severity};
use crate::kube::resources::{GATEWAYS, INGRESS_CLASSES, ROUTES, SECRETS, SERVICES};
use crate::kube::views::Object;
use crate::text;

/// The rest of a manifest may still be on its way.
const SETTLING_SECONDS: i64 = 5;
const ISSUING_SECONDS: i64 = 300;
/// How long a controller may take to accept a new route.
const ACCEPTING_SECONDS: i64 = 30;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    let served = ROUTES.into_iter().chain([GATEWAYS]).filter(|resource| context.snapshot.resource(resource).is_some());
    for rows in served.map(|resource| context.each(resource)) {
        for (row, route) in
            rows.with::<RouteFacts>().filter(|(row, _)| context.has_lasted(row.created, SETTLING_SECONDS))
        {
            found.extend(route.backends.iter().filter_map(|backend| of_backend(context, row, backend)));
            found.extend(route.needs.iter().filter_map(|need| of_need(context, row, route, need)));
            found.extend(route.is_unclaimed.then(|| classless(context, row)).flatten());
            let refusal = route.refusal.as_ref().filter(|refusal| context.has_lasted(refusal.since, ACCEPTING_SECONDS));
            found
                .extend(refusal.map(|refusal| {
                    super::conditions::diagnose(context, row, refusal).caused_by(Role::Fallback, [row])
                }));
        }
    }
    found
}

fn qualified(namespace: &str, name: &str) -> String {
    if namespace.is_empty() { name.to_owned() } else { format!("{namespace}/{name}") }
}

fn of_backend(context: &Context, row: &Row, backend: &Backend) -> Option<Diagnosis> {
    let (route, name) = (context.name(row), qualified(&backend.namespace, &backend.service));
    let edit = Remedy::edit(row, &backend.field, Label("Edit the backend", "修改后端"));
    let service = match context.find_in(SERVICES, &backend.namespace, &backend.service) {
        Lookup::Found(service) => service,
        Lookup::Unreadable => return None,
        Lookup::Absent(suggestion) => {
            let sentence = text!(
                "{route} sends requests to Service {name}, which does not exist.",
                "{route} 将请求转发到服务 {name}，但该服务不存在。"
            );
            let quota = backend.namespace.is_empty().then(|| super::quotas::used_up(context, SERVICES)).flatten();
            return Some(Diagnosis::new(Code::BackendMissing, row, sentence.then(suggestion)).detail(quota).step(edit));
        }
    };
    let facts: &ServiceFacts = service.facts()?;
    if let Some(port) = backend.port.as_ref().filter(|port| facts.external_name.is_none() && !facts.has_port(port)) {
        let ports = facts.spell_ports();
        let sentence = text!(
            "{route} sends requests to port {port} of Service {name}, whose ports are {ports}.",
            "{route} 将请求转发到服务 {name} 的端口 {port}，但该服务的端口是 {ports}。"
        );
        return Some(
            Diagnosis::new(Code::BackendPortMissing, row, sentence).linking([context.link(&service)]).step(edit),
        );
    }
    let sentence = text!("{route} sends requests to Service {name}.", "{route} 将请求转发到服务 {name}。");
    Some(
        Diagnosis::new(Code::NoReadyEndpoint, row, sentence)
            .severity(Severity::Warning)
            .caused_by(Role::Symptom, [&service]),
    )
}

fn of_need(context: &Context, row: &Row, route: &RouteFacts, need: &RouteReference) -> Option<Diagnosis> {
    let Lookup::Absent(suggestion) = context.find_in(need.resource, &need.namespace, &need.name) else { return None };
    let (own, kind, name) = (context.name(row), context.kind(need.resource), qualified(&need.namespace, &need.name));
    let edit = Remedy::edit(row, &need.field, Label("Edit the reference", "修改引用"));
    if need.resource == SECRETS {
        let sentence = text!("The TLS Secret {name} of {own} does not exist.", "{own} 的 TLS 密文 {name} 不存在。");
        let is_due = !route.awaits_certificates || context.has_lasted(row.created, ISSUING_SECONDS);
        return is_due.then(|| Diagnosis::new(Code::TlsSecretMissing, row, sentence.then(suggestion)).step(edit));
    }
    let others = if need.resource == GATEWAYS {
        suggestion
    } else {
        suggest_or_list(&need.name, context.each(need.resource).names())
    };
    let sentence = text!("{own} names {kind} {name}, which does not exist.", "{own} 指定的 {kind} {name} 不存在。");
    Some(Diagnosis::new(Code::RouteClassMissing, row, sentence.then(others)).step(edit))
}

/// A controller can be set to take Ingresses without a class, so this is only a hint.
fn classless(context: &Context, row: &Row) -> Option<Diagnosis> {
    let classes = context.snapshot.peek(INGRESS_CLASSES, None).filter(|classes| !classes.is_empty())?;
    let is_default = |class: &Row| {
        Object::of(&context.object(class)).metadata().annotations().get("ingressclass.kubernetes.io/is-default-class")
            == Some("true")
    };
    let own = context.name(row);
    let sentence = text!(
        "{own} names no class and has no address, and no class is the default.",
        "{own} 未指定类，也没有地址，且集群没有默认类。"
    );
    let found = Diagnosis::new(Code::RouteClassMissing, row, sentence.then(suggest_or_list("", classes.names())))
        .severity(Severity::Hint);
    (!classes.iter().any(is_default))
        .then(|| found.step(Remedy::edit(row, "spec.ingressClassName", Label("Edit the class", "修改类"))))
}
