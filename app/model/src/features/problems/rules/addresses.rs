//! A variable that seems to address a Service or a port that does not exist. A name may resolve in other ways, so it is a hint.

use super::{quotas, selection};
use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Lookup, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{Address, ServiceFacts, TargetPort};
use crate::kube::resources::SERVICES;
use crate::text;

const SETTLING_SECONDS: i64 = 10;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let alone = context.living_pods().into_iter().flatten().filter(|pod| pod.owner.is_none()).cloned();
    let users: Vec<_> = selection::templates(context).into_iter().chain(alone).collect();
    let addresses = users.iter().filter_map(|row| Some((row, &selection::spec(row)?.addresses)));
    addresses.flat_map(|(row, all)| all.iter().filter_map(move |address| diagnose(context, row, address))).collect()
}

fn diagnose(context: &Context, row: &Row, address: &Address) -> Option<Diagnosis> {
    let Address { container, variable, index, service, namespace, port } = address;
    let is_local = namespace.is_empty() || **namespace == *context.namespace;
    if !is_local {
        context.snapshot.peek(SERVICES, Some(namespace))?;
    }
    let name = if is_local { service.to_string() } else { format!("{namespace}/{service}") };
    let sentence = match context.find_in(SERVICES, namespace, service) {
        Lookup::Unreadable => return None,
        Lookup::Absent(suggestion) => text!(
            "Variable {variable} of container {container} addresses {name}, and there is no such Service.",
            "容器 {container} 的变量 {variable} 指向 {name}，但没有这个服务。"
        )
        .then(suggestion)
        .then(is_local.then(|| quotas::used_up(context, SERVICES)).flatten()),
        Lookup::Found(found) => {
            // These two pass on any port.
            let facts =
                found.facts::<ServiceFacts>().filter(|facts| !facts.is_headless && facts.external_name.is_none())?;
            let (port, ports) =
                (port.filter(|port| !facts.has_port(&TargetPort::Number((*port).into())))?, facts.spell_ports());
            text!(
                "Variable {variable} of container {container} addresses port {port} of Service {name}, whose ports are {ports}.",
                "容器 {container} 的变量 {variable} 指向服务 {name} 的端口 {port}，但该服务的端口是 {ports}。"
            )
        }
    };
    let edit = context.edit_container(row, container, &format!("env[{index}]"), Label("Edit the variable", "修改变量"));
    context
        .has_lasted(row.created, SETTLING_SECONDS)
        .then(|| Diagnosis::new(Code::AddressUnknown, row, sentence).step(edit))
}
