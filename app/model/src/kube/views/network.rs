//! Services and Ingresses.

use super::{IntOrString, List, Object, StringMap, TypedReference};

views! {
    Service: Object as [core::Service] {
        spec: ServiceSpec<'a>,
    }

    ServiceSpec as [core::ServiceSpec] {
        selector: StringMap<'a>,
        ports: List<'a, ServicePort<'a>>,
    }

    ServicePort as [core::ServicePort] {
        name: &'a str,
        protocol: &'a str,
        port: Option<i64>,
        target_port = "targetPort": Option<IntOrString<'a>>,
        node_port = "nodePort": Option<i64>,
    }

    Ingress: Object as [networking::Ingress] {
        spec: IngressSpec<'a>,
    }

    IngressSpec as [networking::IngressSpec] {
        rules: List<'a, IngressRule<'a>>,
        default_backend = "defaultBackend": IngressBackend<'a>,
    }

    IngressRule as [networking::IngressRule] {
        host: &'a str,
        http: HttpIngressRuleValue<'a>,
    }

    HttpIngressRuleValue as [networking::HTTPIngressRuleValue] {
        paths: List<'a, HttpIngressPath<'a>>,
    }

    HttpIngressPath as [networking::HTTPIngressPath] {
        path: &'a str,
        backend: IngressBackend<'a>,
    }

    IngressBackend as [networking::IngressBackend] {
        service: IngressServiceBackend<'a>,
        resource: TypedReference<'a>,
    }

    IngressServiceBackend as [networking::IngressServiceBackend] {
        name: &'a str,
        port: ServiceBackendPort<'a>,
    }

    ServiceBackendPort as [networking::ServiceBackendPort] {
        name: &'a str,
        number: Option<i64>,
    }
}
