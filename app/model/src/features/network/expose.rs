//! A Service for a workload, and an Ingress for a Service.

use serde_json::{Value, json};

use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::pod::{ContainerRole, containers};
use crate::kube::resources::{INGRESSES, SERVICES};
use crate::kube::views::{NonEmpty, Object, Service, Workload};

/// Opens the create form of the next link towards the object's users, filled in.
pub struct Expose;

impl ActionSpec for Expose {
    const LABEL: Label = Label("Expose", "对外暴露");
    const ICON: Icon = Icon("M7 3H3v10h10V9M9.5 2.5h4v4M13.5 2.5L7.5 8.5");

    fn rights(object: &ObjectRef) -> Rights {
        Rights::to(Verb::Create, &object.sibling(exposer(&object.resource), ""))
    }
}

/// The resource that exposes an object of this one.
pub fn exposer(resource: &str) -> &'static str {
    if resource == SERVICES { INGRESSES } else { SERVICES }
}

/// The name and the spec of what exposes an object.
pub fn exposing(resource: &str, object: &Value) -> (String, Value) {
    let name = Object::of(object).metadata().name();
    (
        name.replace('.', "-"),
        if resource == SERVICES { ingress(Service::of(object)) } else { service(Workload::of(object)) },
    )
}

fn service(workload: Workload) -> Value {
    let (spec, mut ports) = (workload.spec(), Vec::<Value>::new());
    let lasting = containers(spec.template().spec()).into_iter().filter(|one| one.role != ContainerRole::Init);
    for port in lasting.flat_map(|container| container.ports()) {
        let (number, protocol) = (port.container_port(), port.protocol().non_empty().unwrap_or("TCP"));
        let is_free = |name: &&str| ports.iter().all(|other| other["name"] != *name);
        let own = port.name().non_empty().filter(is_free);
        let name = own.map_or_else(|| format!("{}-{number}", protocol.to_lowercase()), str::to_owned);
        if ports.iter().all(|other| other["port"] != number || other["protocol"] != protocol) {
            let target = own.map_or(json!(number), |name| json!(name));
            ports.push(json!({"name": name, "port": number, "protocol": protocol, "targetPort": target}));
        }
    }
    // A Service has no expressions. The template's labels satisfy them.
    let is_plain = spec.selector().match_expressions().is_empty();
    let labels = if is_plain { spec.selector().match_labels() } else { spec.template().metadata().labels() };
    json!({"selector": labels.raw(), "ports": if ports.is_empty() { vec![json!({})] } else { ports }})
}

fn ingress(service: Service) -> Value {
    let mut backend = json!({"name": service.metadata().name()});
    if let Some(port) = service.spec().ports().iter().find(|port| ["", "TCP"].contains(&port.protocol())) {
        backend["port"] = json!({"number": port.port()});
    }
    json!({"rules": [{"http": {"paths": [{"path": "/", "pathType": "Prefix", "backend": {"service": backend}}]}}]})
}
