//! The lists that Services, Ingresses and Roles mostly consist of.

use serde_json::Value;

use crate::base::text::Label;
use crate::detail::{Section, scalar};
use crate::kube::json::Fields;
use crate::list::row::Cell;
use crate::text;

pub fn ports(service: &Value) -> Section {
    let fields = ["name", "protocol", "port", "targetPort", "nodePort"];
    let rows = service.items("spec.ports").iter().map(|port| fields.map(|field| scalar(&port[field])).to_vec());
    let head = [
        Label("Name", "名称"),
        Label("Protocol", "协议"),
        Label("Port", "端口"),
        Label("Target port", "目标端口"),
        Label("Node port", "节点端口"),
    ];
    Section::table(Label("Ports", "端口"), &head, rows.collect())
}

pub fn routes(ingress: &Value) -> Section {
    let row = |host: Cell, path: &str, backend: &Value| {
        let (service, other) = (backend.at("service"), backend.at("resource"));
        let target = match service.filled("name") {
            Some(name) => Cell::link(name, "services"),
            None => Cell::object(other.string("apiGroup"), other.string("kind"), "", other.string("name")),
        };
        let port = service.filled("port.name").map_or_else(|| scalar(service.at("port.number")), Cell::text);
        vec![host, Cell::text(path), target, port]
    };
    let mut rows = Vec::new();
    for rule in ingress.items("spec.rules") {
        let host = Cell::text(rule.filled("host").unwrap_or("*"));
        rows.extend(rule.items("http.paths").iter().map(|one| row(host.clone(), one.string("path"), &one["backend"])));
    }
    let fallback = Some(ingress.at("spec.defaultBackend")).filter(|backend| !backend.is_null());
    rows.extend(fallback.map(|backend| row(Cell::words(text!("Anything else", "其他请求")), "", backend)));
    let head = [Label("Host", "域名"), Label("Path", "路径"), Label("Backend", "后端"), Label("Port", "端口")];
    Section::table(Label("Routes", "路由规则"), &head, rows)
}

pub fn rights(role: &Value) -> Section {
    let rows = role.items("rules").iter().map(|rule| {
        let words = |field| rule.items(field).iter().filter_map(Value::as_str);
        vec![
            Cell::list(words("apiGroups").map(|group| if group.is_empty() { "core" } else { group })),
            Cell::list(words("resources").chain(words("nonResourceURLs"))),
            Cell::list(words("resourceNames")),
            Cell::list(words("verbs")),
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
