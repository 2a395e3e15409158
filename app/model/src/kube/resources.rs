//! The names of the built-in resources that rules read. Those of devices are in [`dra`](super::dra).

pub const API_SERVICES: &str = "apiservices.apiregistration.k8s.io";
pub const AUTOSCALERS: &str = "horizontalpodautoscalers.autoscaling";
pub const CLUSTER_ROLE_BINDINGS: &str = "clusterrolebindings.rbac.authorization.k8s.io";
pub const CLUSTER_ROLES: &str = "clusterroles.rbac.authorization.k8s.io";
pub const CONFIG_MAPS: &str = "configmaps";
pub const CONTROLLER_REVISIONS: &str = "controllerrevisions.apps";
pub const CRON_JOBS: &str = "cronjobs.batch";
pub const DAEMON_SETS: &str = "daemonsets.apps";
pub const DEPLOYMENTS: &str = "deployments.apps";
pub const DISRUPTION_BUDGETS: &str = "poddisruptionbudgets.policy";
pub const ENDPOINT_SLICES: &str = "endpointslices.discovery.k8s.io";
pub const EVENTS: &str = "events";
pub const GATEWAY_CLASSES: &str = "gatewayclasses.gateway.networking.k8s.io";
pub const GATEWAYS: &str = "gateways.gateway.networking.k8s.io";
pub const GRPC_ROUTES: &str = "grpcroutes.gateway.networking.k8s.io";
pub const HTTP_ROUTES: &str = "httproutes.gateway.networking.k8s.io";
pub const INGRESS_CLASSES: &str = "ingressclasses.networking.k8s.io";
pub const INGRESSES: &str = "ingresses.networking.k8s.io";
pub const JOBS: &str = "jobs.batch";
pub const LIMIT_RANGES: &str = "limitranges";
const MUTATING_WEBHOOKS: &str = "mutatingwebhookconfigurations.admissionregistration.k8s.io";
pub const NAMESPACES: &str = "namespaces";
pub const NETWORK_POLICIES: &str = "networkpolicies.networking.k8s.io";
pub const NODES: &str = "nodes";
pub const PODS: &str = "pods";
pub const QUOTAS: &str = "resourcequotas";
pub const REPLICA_SETS: &str = "replicasets.apps";
pub const ROLE_BINDINGS: &str = "rolebindings.rbac.authorization.k8s.io";
pub const ROLES: &str = "roles.rbac.authorization.k8s.io";
pub const SECRETS: &str = "secrets";
pub const SERVICE_ACCOUNTS: &str = "serviceaccounts";
pub const SERVICES: &str = "services";
pub const STATEFUL_SETS: &str = "statefulsets.apps";
pub const STORAGE_CLASSES: &str = "storageclasses.storage.k8s.io";
const VALIDATING_WEBHOOKS: &str = "validatingwebhookconfigurations.admissionregistration.k8s.io";
pub const VOLUME_CLAIMS: &str = "persistentvolumeclaims";
pub const VOLUMES: &str = "persistentvolumes";

pub const GATEWAY_GROUP: &str = "gateway.networking.k8s.io";

/// The kinds that make pods, themselves or through another of these.
pub const WORKLOADS: [&str; 6] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS, CRON_JOBS, JOBS, REPLICA_SETS];
/// The kinds that send requests on to Services.
pub const ROUTES: [&str; 3] = [INGRESSES, HTTP_ROUTES, GRPC_ROUTES];
pub const WEBHOOKS: [&str; 2] = [VALIDATING_WEBHOOKS, MUTATING_WEBHOOKS];
