//! The Gateway API, which k8s-openapi lacks.

use super::{Condition, List, Object};

views! {
    Gateway: Object as [] {
        spec: GatewaySpec<'a>,
    }

    GatewaySpec as [] {
        gateway_class_name = "gatewayClassName": &'a str,
        listeners: List<'a, Listener<'a>>,
    }

    Listener as [] {
        tls: ListenerTls<'a>,
    }

    ListenerTls as [] {
        certificate_refs = "certificateRefs": List<'a, GatewayReference<'a>>,
    }

    /// An HTTPRoute, or a GRPCRoute, which has the same fields.
    HttpRoute: Object as [] {
        spec: HttpRouteSpec<'a>,
        status: RouteStatus<'a>,
    }

    HttpRouteSpec as [] {
        hostnames: List<'a, &'a str>,
        parent_refs = "parentRefs": List<'a, GatewayReference<'a>>,
        rules: List<'a, HttpRouteRule<'a>>,
    }

    HttpRouteRule as [] {
        backend_refs = "backendRefs": List<'a, GatewayReference<'a>>,
    }

    /// To a parent, a backend or a certificate. Each has its own default kind.
    GatewayReference as [] {
        kind: &'a str,
        namespace: &'a str,
        name: &'a str,
        port: Option<i64>,
    }

    RouteStatus as [] {
        parents: List<'a, RouteParentStatus<'a>>,
    }

    RouteParentStatus as [] {
        conditions: List<'a, Condition<'a>>,
    }
}
