//! Kinds that have a place in the navigation and show the API server's own columns.

use super::{Action, Kind, Panel};
use crate::base::navigation::NavigationGroup::{self, Access, Cluster, Configuration, Gateway, Network, Workloads};
use crate::base::text::Label;
use crate::kube::resources;

const fn entry(group: NavigationGroup, resource: &'static str, en: &'static str, zh: &'static str) -> Kind {
    Kind { resource, title: Label(en, zh), navigation: Some(group), ..Kind::GENERIC }
}

const fn data(resource: &'static str, en: &'static str, zh: &'static str) -> Kind {
    Kind {
        panels: &[Panel::Readers, Panel::Certificate, Panel::Data, Panel::Sections],
        ..entry(Configuration, resource, en, zh)
    }
}

pub const SERVICES: Kind = Kind {
    detail_actions: &[Action::Expose, Action::Edit, Action::Yaml, Action::Delete],
    panels: &[Panel::Traffic, Panel::Ports, Panel::Sections],
    ..entry(Network, resources::SERVICES, "Services", "服务")
};
pub const INGRESSES: Kind = Kind {
    panels: &[Panel::Traffic, Panel::Sections],
    ..entry(Network, resources::INGRESSES, "Ingresses", "应用路由")
};
pub const NETWORK_POLICIES: Kind = entry(Network, resources::NETWORK_POLICIES, "NetworkPolicies", "网络策略");
pub const GATEWAY_CLASSES: Kind =
    Kind { cluster_scoped: true, ..entry(Gateway, resources::GATEWAY_CLASSES, "GatewayClasses", "网关类") };
pub const GATEWAYS: Kind = entry(Gateway, resources::GATEWAYS, "Gateways", "网关");
pub const HTTP_ROUTES: Kind = entry(Gateway, resources::HTTP_ROUTES, "HTTPRoutes", "HTTP 路由");
pub const GRPC_ROUTES: Kind = entry(Gateway, resources::GRPC_ROUTES, "GRPCRoutes", "gRPC 路由");
pub const REFERENCE_GRANTS: Kind =
    entry(Gateway, "referencegrants.gateway.networking.k8s.io", "ReferenceGrants", "引用授权");
pub const DISRUPTION_BUDGETS: Kind = entry(Workloads, resources::DISRUPTION_BUDGETS, "Disruption budgets", "中断预算");
pub const QUOTAS: Kind = entry(Cluster, resources::QUOTAS, "Quotas", "资源配额");
pub const CONFIG_MAPS: Kind = data(resources::CONFIG_MAPS, "ConfigMaps", "配置字典");
/// It must never get a `table`: the API server's Table keeps a Secret's values out of the watch.
pub const SECRETS: Kind = data(resources::SECRETS, "Secrets", "密文");
pub const VOLUME_CLAIMS: Kind = Kind {
    detail_actions: &[Action::Expand, Action::Edit, Action::Yaml, Action::Delete],
    delete_warning: Some(Label(
        "If its volume's reclaim policy is Delete, the data is deleted too.",
        "如果其存储卷的回收策略为 Delete，数据也会被一并删除。",
    )),
    ..entry(Configuration, resources::VOLUME_CLAIMS, "Volume claims", "存储卷声明")
};
pub const VOLUMES: Kind =
    Kind { cluster_scoped: true, ..entry(Configuration, resources::VOLUMES, "Volumes", "存储卷") };
pub const STORAGE_CLASSES: Kind =
    Kind { cluster_scoped: true, ..entry(Configuration, resources::STORAGE_CLASSES, "Storage classes", "存储类") };
pub const SERVICE_ACCOUNTS: Kind = entry(Access, resources::SERVICE_ACCOUNTS, "ServiceAccounts", "服务账号");
pub const ROLES: Kind = entry(Access, resources::ROLES, "Roles", "角色");
pub const CLUSTER_ROLES: Kind =
    Kind { cluster_scoped: true, ..entry(Access, resources::CLUSTER_ROLES, "ClusterRoles", "集群角色") };
