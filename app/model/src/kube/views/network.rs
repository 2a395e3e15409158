//! Services, their endpoints, Ingresses and NetworkPolicies.

use super::{IntOrString, Json, LabelSelector, List, Object, StringMap, TypedReference};

views! {
    Service: Object as [core::Service] {
        spec: ServiceSpec<'a>,
    }

    ServiceSpec as [core::ServiceSpec] {
        type_ = "type": &'a str,
        cluster_ip = "clusterIP": &'a str,
        external_name = "externalName": &'a str,
        publish_not_ready_addresses = "publishNotReadyAddresses": bool,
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

    EndpointSlice: Object as [discovery::EndpointSlice] {
        endpoints: List<'a, Endpoint<'a>>,
        ports: List<'a, EndpointPort<'a>>,
    }

    Endpoint as [discovery::Endpoint] {
        addresses: List<'a, &'a str>,
        conditions: EndpointConditions<'a>,
    }

    EndpointConditions as [discovery::EndpointConditions] {
        /// Without it, the endpoint counts as ready.
        ready: Option<bool>,
    }

    EndpointPort as [discovery::EndpointPort] {
        port: Option<i64>,
    }

    NetworkPolicy: Object as [networking::NetworkPolicy] {
        spec: NetworkPolicySpec<'a>,
    }

    NetworkPolicySpec as [networking::NetworkPolicySpec] {
        pod_selector = "podSelector": LabelSelector<'a>,
        policy_types = "policyTypes": List<'a, &'a str>,
        ingress: List<'a, NetworkPolicyRule<'a>>,
        egress: List<'a, NetworkPolicyRule<'a>>,
    }

    /// Only one of `from` and `to` exists.
    NetworkPolicyRule as [networking::NetworkPolicyIngressRule, networking::NetworkPolicyEgressRule] {
        from: List<'a, NetworkPolicyPeer<'a>>,
        to: List<'a, NetworkPolicyPeer<'a>>,
        ports: List<'a, NetworkPolicyPort<'a>>,
    }

    NetworkPolicyPeer as [networking::NetworkPolicyPeer] {
        ip_block = "ipBlock": IpBlock<'a>,
        namespace_selector = "namespaceSelector": LabelSelector<'a>,
        pod_selector = "podSelector": LabelSelector<'a>,
    }

    IpBlock as [networking::IPBlock] {
        cidr: &'a str,
        except: List<'a, &'a str>,
    }

    NetworkPolicyPort as [networking::NetworkPolicyPort] {
        protocol: &'a str,
        port: Option<IntOrString<'a>>,
        end_port = "endPort": Option<i64>,
    }

    Ingress: Object as [networking::Ingress] {
        spec: IngressSpec<'a>,
        status: IngressStatus<'a>,
    }

    IngressStatus as [networking::IngressStatus] {
        load_balancer = "loadBalancer": IngressLoadBalancerStatus<'a>,
    }

    IngressLoadBalancerStatus as [networking::IngressLoadBalancerStatus] {
        ingress: List<'a, Json<'a>>,
    }

    IngressTls as [networking::IngressTLS] {
        secret_name = "secretName": &'a str,
    }

    IngressSpec as [networking::IngressSpec] {
        ingress_class_name = "ingressClassName": &'a str,
        tls: List<'a, IngressTls<'a>>,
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
