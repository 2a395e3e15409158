//! How a container is set up, for a pod's page and for a workload's description.

use super::lines::{code, fact, line, link, optional, pairs};
use crate::base::resource::ObjectRef;
use crate::base::text::Text;
use crate::kube::resources::{CONFIG_MAPS, SECRETS};
use crate::kube::views::{Container, ContainerPort, EnvFromSource, EnvVar, NonEmpty, Probe, VolumeMount};
use crate::list::row::Cell;
use crate::text;

/// Each is a name and its lines. Links lead to the namespace of `place`.
pub fn facts(place: &ObjectRef, container: Container) -> Vec<Vec<Cell>> {
    let or = |lines: Vec<Cell>, meaning: Text| if lines.is_empty() { vec![Cell::words(meaning)] } else { lines };
    let (requests, limits) =
        (pairs(container.resources().requests(), ": "), pairs(container.resources().limits(), ": "));
    let unrequested =
        if limits.is_empty() { text!("None", "未设置") } else { text!("As its limits", "与限制相同") };
    let sources = container.env_from().iter().map(|one| variable_source(place, one));
    let facts = [
        fact("Ports", "端口", container.ports().iter().map(port)),
        fact("Requests", "资源请求", or(requests, unrequested)),
        fact("Limits", "资源限制", or(limits, text!("None", "未设置"))),
        fact(
            "Command",
            "命令",
            or(container.command().iter().map(code).collect(), text!("The image's own", "镜像自带的命令")),
        ),
        fact("Arguments", "参数", container.args().iter().map(code)),
        fact("Startup probe", "启动探针", probe(container.startup_probe())),
        fact("Readiness probe", "就绪探针", probe(container.readiness_probe())),
        fact("Liveness probe", "存活探针", probe(container.liveness_probe())),
        fact("Environment", "环境变量", sources.chain(container.env().iter().map(|one| variable(place, one)))),
        fact("Mounts", "挂载", container.volume_mounts().iter().map(mount)),
    ];
    optional(facts).collect()
}

fn port(port: ContainerPort) -> Cell {
    let own = format!("{}/{}", port.container_port(), port.protocol().non_empty().unwrap_or("TCP"));
    match port.host_port() {
        0 => line(own),
        host => Cell::words(text!("{own}, and {host} on the node", "{own}，节点端口 {host}")),
    }
}

fn mount(mount: VolumeMount) -> Cell {
    let (path, name) = (mount.mount_path(), mount.name());
    let below = mount.sub_path().non_empty().map(|below| format!("/{below}")).unwrap_or_default();
    code(format!("{path} ← {name}{below} ({})", if mount.read_only() { "ro" } else { "rw" }))
}

/// Links to the ConfigMap or the Secret that `name` is read from.
fn read_from(place: &ObjectRef, name: &str, secret: bool, other: &str, key: &str) -> Cell {
    let (kind, resource) = if secret { ("Secret", SECRETS) } else { ("ConfigMap", CONFIG_MAPS) };
    link(place, Text::verbatim(format!("{name} ← {kind} {other} {key}").trim_end()), resource, other)
}

fn variable_source(place: &ObjectRef, source: EnvFromSource) -> Cell {
    let names = format!("{}*", source.prefix());
    match [(false, source.config_map_ref()), (true, source.secret_ref())].into_iter().find(|(_, one)| one.exists()) {
        Some((secret, other)) => read_from(place, &names, secret, other.name(), ""),
        None => code(format!("{names}=")),
    }
}

fn variable(place: &ObjectRef, variable: EnvVar) -> Cell {
    let (name, from) = (variable.name(), variable.value_from());
    let keys = [(false, from.config_map_key_ref()), (true, from.secret_key_ref())];
    if let Some((secret, other)) = keys.into_iter().find(|(_, one)| one.exists()) {
        return read_from(place, name, secret, other.name(), other.key());
    }
    match from.field_ref().field_path().non_empty().or(from.resource_field_ref().resource().non_empty()) {
        Some(field) => code(format!("{name} ← {field}")),
        None if from.exists() => code(format!("{name} ← {}", from.raw())),
        None => code(format!("{name}={}", variable.value())),
    }
}

fn probe(probe: Probe) -> Option<Cell> {
    let command = || probe.exec().command().iter().collect::<Vec<_>>().join(" ");
    let action = (probe.http_get().port().map(|port| format!("http-get :{port}{}", probe.http_get().path())))
        .or_else(|| probe.tcp_socket().port().map(|port| format!("tcp-socket :{port}")))
        .or_else(|| probe.grpc().port().map(|port| format!("grpc :{port}")))
        .or_else(|| probe.exists().then(|| format!("exec [{}]", command())))?;
    let (delay, timeout) = (probe.initial_delay_seconds(), probe.timeout_seconds());
    let (period, failures) = (probe.period_seconds(), probe.failure_threshold());
    Some(code(format!("{action} delay={delay}s timeout={timeout}s period={period}s #failure={failures}")))
}
