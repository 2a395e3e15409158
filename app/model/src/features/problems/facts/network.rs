//! What is kept of Services, of what sends requests to them, and of their endpoints.

use std::fmt;
use std::sync::Arc;

use crate::cache::interner::{Interner, Labels};
use crate::kube::conditions::KeptCondition;
use crate::kube::resources::{GATEWAY_CLASSES, GATEWAYS, INGRESS_CLASSES, SECRETS};
use crate::kube::views::{
    EndpointSlice, Gateway, GatewayReference, HttpRoute, Ingress, IngressBackend, IntOrString, NonEmpty, Service,
    WebhookConfiguration,
};

use super::readiness::NotReady;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServiceFacts {
    /// Empty if its endpoints do not come from pods.
    pub selector: Labels,
    pub ports: Arc<Vec<ServicePort>>,
    pub is_headless: bool,
    pub sends_to_unready: bool,
    pub external_name: Option<Box<str>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ServicePort {
    pub name: String,
    pub number: i64,
    pub protocol: String,
    pub target: TargetPort,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TargetPort {
    Number(i64),
    Name(String),
}

impl fmt::Display for TargetPort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(out),
            Self::Name(name) => name.fmt(out),
        }
    }
}

impl ServiceFacts {
    pub fn of(service: Service, interner: &mut Interner) -> Self {
        let (spec, is_external) = (service.spec(), service.spec().type_() == "ExternalName");
        let ports = spec.ports().iter().map(|port| ServicePort {
            name: port.name().to_owned(),
            number: port.port().unwrap_or_default(),
            protocol: port.protocol().non_empty().unwrap_or("TCP").to_owned(),
            target: match port.target_port() {
                Some(IntOrString::String(name)) => TargetPort::Name(name.to_owned()),
                Some(IntOrString::Int(number)) => TargetPort::Number(number),
                None => TargetPort::Number(port.port().unwrap_or_default()),
            },
        });
        Self {
            selector: interner.pairs(spec.selector().iter().filter(|_| !is_external)),
            ports: interner.value(ports.collect()),
            is_headless: spec.cluster_ip() == "None",
            sends_to_unready: spec.publish_not_ready_addresses(),
            external_name: is_external.then(|| spec.external_name().into()),
        }
    }

    pub fn has_port(&self, port: &TargetPort) -> bool {
        self.ports.iter().any(|own| match port {
            TargetPort::Number(number) => own.number == *number,
            TargetPort::Name(name) => own.name == *name,
        })
    }

    /// Like `http 80, 443`.
    pub fn spell_ports(&self) -> String {
        let ports = self.ports.iter().map(|port| format!("{} {}", port.name, port.number).trim_start().to_owned());
        ports.collect::<Vec<_>>().join(", ")
    }
}

/// Of an Ingress, of a route of the Gateway API, or of a Gateway.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RouteFacts {
    pub backends: Vec<Backend>,
    /// Its class, its Gateways and its TLS Secrets.
    pub needs: Vec<RouteReference>,
    /// An Ingress that names no class, and that no controller has given an address.
    pub is_unclaimed: bool,
    /// cert-manager makes its Secrets.
    pub awaits_certificates: bool,
    pub refusal: Option<KeptCondition>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Backend {
    /// The host and the path that lead to it, as far as they are given.
    pub address: String,
    /// Empty for the route's own.
    pub namespace: String,
    pub service: String,
    pub port: Option<TargetPort>,
    pub field: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RouteReference {
    pub resource: &'static str,
    /// Empty for the route's own, or for none.
    pub namespace: String,
    pub name: String,
    pub field: String,
}

impl RouteReference {
    fn new(resource: &'static str, namespace: &str, name: &str, field: String) -> Option<Self> {
        Some(Self { resource, namespace: namespace.to_owned(), name: name.non_empty()?.to_owned(), field })
    }
}

fn is_kind(reference: GatewayReference, default: &str) -> bool {
    reference.kind().is_empty() || reference.kind() == default
}

fn awaits_certificates(object: crate::kube::views::Object) -> bool {
    object.metadata().annotations().iter().any(|(key, _)| key.starts_with("cert-manager.io/"))
}

impl RouteFacts {
    pub fn of_ingress(ingress: Ingress) -> Self {
        let (spec, has_address) = (ingress.spec(), !ingress.status().load_balancer().ingress().is_empty());
        let backend = |address: String, backend: IngressBackend, field: String| {
            let port = backend.service().port();
            // The AWS controller's word for an action that an annotation describes.
            let service = backend.service().name().non_empty().filter(|_| port.name() != "use-annotation")?.to_owned();
            let port = port
                .number()
                .map(TargetPort::Number)
                .or(port.name().non_empty().map(|name| TargetPort::Name(name.into())));
            Some(Backend { address, namespace: String::new(), service, port, field })
        };
        let mut backends = Vec::from_iter(backend(String::new(), spec.default_backend(), "spec.defaultBackend".into()));
        for (rule_index, rule) in spec.rules().iter().enumerate() {
            backends.extend(rule.http().paths().iter().enumerate().filter_map(|(index, path)| {
                let field = format!("spec.rules[{rule_index}].http.paths[{index}].backend");
                backend(format!("{}{}", rule.host(), path.path()), path.backend(), field)
            }));
        }
        // A controller may serve a class that has no IngressClass. The address shows that one does.
        let class = RouteReference::new(INGRESS_CLASSES, "", spec.ingress_class_name(), "spec.ingressClassName".into());
        let secrets = spec.tls().iter().enumerate();
        let secrets = secrets.filter_map(|(index, tls)| {
            RouteReference::new(SECRETS, "", tls.secret_name(), format!("spec.tls[{index}]"))
        });
        let names_class =
            class.is_some() || ingress.metadata().annotations().get("kubernetes.io/ingress.class").is_some();
        Self {
            backends,
            needs: class.filter(|_| !has_address).into_iter().chain(secrets).collect(),
            is_unclaimed: !names_class && !has_address,
            awaits_certificates: awaits_certificates(*ingress),
            refusal: None,
        }
    }

    pub fn of_http_route(route: HttpRoute) -> Self {
        let mut backends = Vec::new();
        for (rule_index, rule) in route.spec().rules().iter().enumerate() {
            let services = rule.backend_refs().iter().enumerate().filter(|(_, one)| is_kind(*one, "Service"));
            backends.extend(services.map(|(index, one)| Backend {
                address: route.spec().hostnames().first().unwrap_or_default().to_owned(),
                namespace: one.namespace().to_owned(),
                service: one.name().to_owned(),
                port: one.port().map(TargetPort::Number),
                field: format!("spec.rules[{rule_index}].backendRefs[{index}]"),
            }));
        }
        let gateways = route.spec().parent_refs().iter().enumerate().filter(|(_, one)| is_kind(*one, "Gateway"));
        let needs = gateways.filter_map(|(index, one)| {
            RouteReference::new(GATEWAYS, one.namespace(), one.name(), format!("spec.parentRefs[{index}]"))
        });
        let mut conditions = route.status().parents().iter().flat_map(|parent| parent.conditions());
        let refusal = conditions.find(|one| matches!(one.type_(), "Accepted" | "ResolvedRefs") && one.is_false());
        Self { backends, needs: needs.collect(), refusal: refusal.map(KeptCondition::of), ..Self::default() }
    }

    pub fn of_gateway(gateway: Gateway) -> Self {
        let class = RouteReference::new(
            GATEWAY_CLASSES,
            "",
            gateway.spec().gateway_class_name(),
            "spec.gatewayClassName".into(),
        );
        let secrets = gateway.spec().listeners().iter().enumerate().flat_map(|(index, listener)| {
            let secrets = listener.tls().certificate_refs().iter().filter(|one| is_kind(*one, "Secret"));
            secrets.filter_map(move |one| {
                RouteReference::new(SECRETS, one.namespace(), one.name(), format!("spec.listeners[{index}].tls"))
            })
        });
        Self {
            needs: class.into_iter().chain(secrets).collect(),
            awaits_certificates: awaits_certificates(*gateway),
            refusal: NotReady::of(*gateway).map(|NotReady(condition)| condition),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EndpointFacts {
    pub ready: usize,
    pub total: usize,
    pub ports: Vec<i64>,
    pub is_ipv6: bool,
}

impl EndpointFacts {
    pub fn of(slice: EndpointSlice) -> Self {
        let first_address = slice.endpoints().first().and_then(|endpoint| endpoint.addresses().first());
        Self {
            ready: slice.endpoints().iter().filter(|endpoint| endpoint.conditions().ready() != Some(false)).count(),
            total: slice.endpoints().len(),
            ports: slice.ports().iter().filter_map(|port| port.port()).collect(),
            is_ipv6: first_address.is_some_and(|address| address.contains(':')),
        }
    }
}

/// A webhook that is called through a Service.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WebhookFacts {
    pub name: String,
    pub namespace: String,
    pub service: String,
    /// A request is refused when the webhook does not answer.
    pub is_required: bool,
}

impl WebhookFacts {
    pub fn all_of(configuration: WebhookConfiguration) -> Vec<Self> {
        let webhooks = configuration.webhooks().iter().filter(|webhook| webhook.client_config().service().exists());
        let facts = webhooks.map(|webhook| {
            let service = webhook.client_config().service();
            let [name, namespace, service] = [webhook.name(), service.namespace(), service.name()].map(str::to_owned);
            Self { name, namespace, service, is_required: webhook.failure_policy() != "Ignore" }
        });
        facts.collect()
    }
}
