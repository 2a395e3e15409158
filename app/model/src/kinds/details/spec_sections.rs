//! The lists that Ingresses, quotas and Roles mostly consist of.

use crate::base::text::Label;
use crate::detail::Section;
use crate::kube::quantity;
use crate::kube::resources::SERVICES;
use crate::kube::views::{Ingress, IngressBackend, NonEmpty, ResourceQuota, Role};
use crate::list::row::Cell;
use crate::text;

fn port_cell(port: Option<impl ToString>) -> Cell {
    port.map_or(Cell::Empty, |port| Cell::text(&port.to_string()))
}

pub fn routes(ingress: Ingress) -> Section {
    let row = |host: Cell, path: &str, backend: IngressBackend| {
        let (service, other) = (backend.service(), backend.resource());
        let target = match service.name().non_empty() {
            Some(name) => Cell::link(name, SERVICES),
            None => Cell::object(other.api_group(), other.kind(), "", other.name()),
        };
        let port = service.port().name().non_empty().map_or_else(|| port_cell(service.port().number()), Cell::text);
        vec![host, Cell::text(path), target, port]
    };
    let mut rows = Vec::new();
    for rule in ingress.spec().rules() {
        let host = Cell::text(rule.host().non_empty().unwrap_or("*"));
        rows.extend(rule.http().paths().iter().map(|one| row(host.clone(), one.path(), one.backend())));
    }
    let fallback = Some(ingress.spec().default_backend()).filter(|backend| backend.exists());
    rows.extend(fallback.map(|backend| row(Cell::words(text!("Anything else", "其他请求")), "", backend)));
    let head = [Label("Host", "域名"), Label("Path", "路径"), Label("Backend", "后端"), Label("Port", "端口")];
    Section::table(Label("Routes", "路由规则"), &head, rows)
}

pub fn quota(quota: ResourceQuota) -> Section {
    let rows = quota.spec().hard().iter().map(|(resource, limit)| {
        let used = quota.status().used().get(resource).unwrap_or_default();
        let amounts = quantity::read(used).zip(quantity::read(limit).filter(|limit| *limit > 0.0));
        let share = amounts.map_or(Cell::Empty, |(used, limit)| Cell::Percent((100.0 * used / limit) as i64));
        vec![Cell::text(resource), Cell::text(used), Cell::text(limit), share]
    });
    let head = [Label("Resource", "资源"), Label("Used", "已用"), Label("Limit", "上限"), Label("Share", "占比")];
    Section::table(Label("Use", "用量"), &head, rows.collect())
}

pub fn rights(role: Role) -> Section {
    let rows = role.rules().iter().map(|rule| {
        vec![
            Cell::list(rule.api_groups().iter().map(|group| if group.is_empty() { "core" } else { group })),
            Cell::list(rule.resources().iter().chain(rule.non_resource_urls().iter())),
            Cell::list(rule.resource_names().iter()),
            Cell::list(rule.verbs().iter()),
        ]
    });
    let head = [
        Label("API groups", "API 分组"),
        Label("Resources", "资源"),
        Label("Only these names", "限定名称"),
        Label("Verbs", "操作"),
    ];
    Section::table(Label("Rules", "规则"), &head, rows.collect())
}
