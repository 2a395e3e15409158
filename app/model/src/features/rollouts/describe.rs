//! What `kubectl describe` tells about a workload, as sections of facts.

use super::WorkloadKind;
use super::budget::Counts;
use super::history::Revision;
use super::snapshot::RolloutSnapshot;
use crate::base::route::Link;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::pod::{Container, containers};
use crate::kube::selector::Selector;
use crate::kube::views::{
    ContainerPort, EnvFromSource, EnvVar, NonEmpty, Object, PathVolumeSource, PersistentVolumeClaim, PodTemplateSpec,
    Probe, ReplicaSet, StringMap, Toleration, Volume, VolumeMount,
};
use crate::list::row::Cell;
use crate::text;

fn line(words: impl AsRef<str>) -> Cell {
    Cell::words(Text::verbatim(words.as_ref()))
}

/// A name, and then one cell a line. No line at all reads as "none".
fn fact(en: &'static str, zh: &'static str, lines: impl IntoIterator<Item = Cell>) -> Vec<Cell> {
    [Cell::words(Label(en, zh).into())].into_iter().chain(lines).collect()
}

fn section(title: Text, facts: Vec<Vec<Cell>>) -> Section {
    Section { title, head: Vec::new(), rows: facts, note: None }
}

fn link(snapshot: &RolloutSnapshot, label: Text, resource: &str, name: &str) -> Cell {
    Cell::PageLink(Box::new(Link { label, ..snapshot.named_link(resource, name) }))
}

fn setting(value: Option<impl ToString>) -> Option<Cell> {
    value.map(|value| line(value.to_string()))
}

fn pairs(map: StringMap, between: &str) -> Vec<Cell> {
    map.iter().map(|(key, value)| line(format!("{key}{between}{value}"))).collect()
}

/// Leaves out facts that are not set, of those that most workloads do without.
fn optional(facts: impl IntoIterator<Item = Vec<Cell>>) -> impl Iterator<Item = Vec<Cell>> {
    facts.into_iter().filter(|fact| fact.len() > 1)
}

pub fn describe(snapshot: &RolloutSnapshot) -> Vec<Section> {
    let template = snapshot.object.spec().template();
    let mut sections = vec![settings(snapshot), conditions(**snapshot.object), pod_template(snapshot, template)];
    sections.extend(containers(template.spec()).iter().map(|one| container(snapshot, one)));
    sections.retain(|section| !section.rows.is_empty());
    sections
}

fn settings(snapshot: &RolloutSnapshot) -> Section {
    let RolloutSnapshot { workload, object, .. } = *snapshot;
    let Counts { desired, updated, total, available, unavailable } = Counts::of(workload, object);
    let replicas = text!(
        "{desired} desired | {updated} updated | {total} total | {available} available | {unavailable} unavailable",
        "期望 {desired} | 已更新 {updated} | 总计 {total} | 可用 {available} | 不可用 {unavailable}"
    );
    let strategy = workload.strategy(object);
    let rolling = strategy.rolling_update();
    let limits = [
        rolling.max_unavailable().map(|limit| text!("{limit} max unavailable", "最大不可用 {limit}")),
        rolling.max_surge().map(|limit| text!("{limit} max surge", "最大超出 {limit}")),
        rolling.partition().map(|limit| text!("partition {limit}", "分区 {limit}")),
    ];
    let mut facts = vec![
        fact("Selector", "选择器", [line(Selector::of(object.spec().selector()).to_string())]),
        fact("Replicas", "副本数", [Cell::words(replicas)]),
        fact(
            "Strategy",
            "更新策略",
            strategy.type_().non_empty().map(line).into_iter().chain(limits.into_iter().flatten().map(Cell::words)),
        ),
        fact("Min ready seconds", "最短就绪秒数", [line(object.spec().min_ready_seconds().to_string())]),
    ];
    let set = object.as_stateful_set().spec();
    let claim = |claim: PersistentVolumeClaim| {
        let (size, modes) =
            (claim.spec().resources().requests().get("storage").unwrap_or_default(), claim.spec().access_modes());
        line(
            format!(
                "{}: {size} {} {}",
                claim.metadata().name(),
                modes.iter().collect::<Vec<_>>().join(","),
                claim.spec().storage_class_name().unwrap_or_default()
            )
            .trim_end(),
        )
    };
    facts.extend(optional([
        fact(
            "Progress deadline seconds",
            "进度期限秒数",
            setting(object.as_deployment().spec().progress_deadline_seconds()),
        ),
        fact("Revisions kept", "保留的版本数", setting(object.spec().revision_history_limit())),
        fact("Misscheduled pods", "调度错误的容器组", setting(object.as_daemon_set().status().number_misscheduled())),
        fact(
            "Service",
            "服务",
            set.service_name().non_empty().map(|name| link(snapshot, Text::verbatim(name), "services", name)),
        ),
        fact("Pod management", "容器组管理策略", set.pod_management_policy().non_empty().map(line)),
        fact("Claim templates", "存储卷声明模板", set.volume_claim_templates().iter().map(claim)),
    ]));
    if workload == WorkloadKind::Deployment && snapshot.revisions.is_some() {
        let sets = |current| snapshot.revisions().iter().filter(move |set| set.current == current);
        facts.push(fact("New ReplicaSet", "新副本集", sets(true).map(|set| replica_set(snapshot, set))));
        facts.push(fact("Old ReplicaSets", "旧副本集", sets(false).map(|set| replica_set(snapshot, set))));
    }
    section(text!("Settings", "配置"), facts)
}

fn replica_set(snapshot: &RolloutSnapshot, set: &Revision) -> Cell {
    let object = ReplicaSet::of(set.object.raw());
    let (name, created, desired) = (set.name(), object.status().replicas(), object.spec().replicas());
    let label = text!("{name} ({created}/{desired} replicas created)", "{name}（已创建 {created}/{desired} 个副本）");
    link(snapshot, label, snapshot.workload.revisions(), name)
}

fn conditions(object: Object) -> Section {
    let facts = object.conditions().iter().map(|condition| {
        let state: Vec<_> = [condition.status(), condition.reason()].into_iter().filter_map(str::non_empty).collect();
        [line(condition.type_()), line(state.join(" · "))]
            .into_iter()
            .chain(condition.message().non_empty().map(line))
            .collect()
    });
    section(text!("Conditions", "状况"), facts.collect())
}

fn pod_template(snapshot: &RolloutSnapshot, template: PodTemplateSpec) -> Section {
    let spec = template.spec();
    let toleration = |toleration: Toleration| {
        let part = |before, text: &str| text.non_empty().map(|found| format!("{before}{found}")).unwrap_or_default();
        let (sign, operator) = match toleration.operator() {
            "" | "Equal" => ("=", String::new()),
            "Gt" => (">", String::new()),
            "Lt" => ("<", String::new()),
            other => ("=", format!(" op={other}")),
        };
        let seconds = toleration.toleration_seconds().map(|found| format!(" for {found}s")).unwrap_or_default();
        line(
            format!(
                "{}{}{}{operator}{seconds}",
                part("", toleration.key()),
                part(sign, toleration.value()),
                part(":", toleration.effect())
            )
            .trim(),
        )
    };
    let account = spec
        .service_account_name()
        .non_empty()
        .map(|name| link(snapshot, Text::verbatim(name), "serviceaccounts", name));
    let mut facts = vec![
        fact("Labels", "标签", pairs(template.metadata().labels(), "=")),
        fact("Volumes", "卷", spec.volumes().iter().map(|one| volume(snapshot, one))),
    ];
    facts.extend(optional([
        fact("Annotations", "注解", pairs(template.metadata().annotations(), ": ")),
        fact("Service account", "服务账号", account),
        fact("Node selector", "节点选择器", pairs(spec.node_selector(), "=")),
        fact("Tolerations", "容忍度", spec.tolerations().iter().map(toleration)),
        fact("Priority class", "优先级类", spec.priority_class_name().non_empty().map(line)),
    ]));
    section(text!("Pod template", "容器组模板"), facts)
}

fn volume(snapshot: &RolloutSnapshot, volume: Volume) -> Cell {
    let name = volume.name();
    let source = volume.raw().as_object().into_iter().flatten().find(|(key, _)| *key != "name");
    let Some((kind, source)) = source else { return line(name) };
    let referred = [
        (volume.config_map().name(), "configmaps"),
        (volume.secret().secret_name(), "secrets"),
        (volume.persistent_volume_claim().claim_name(), "persistentvolumeclaims"),
    ];
    match referred.into_iter().find(|(other, _)| !other.is_empty()) {
        Some((other, resource)) => reference(snapshot, format!("{name}: {kind} {other}"), resource, other),
        None => line(format!("{name}: {kind} {}", PathVolumeSource::of(source).path()).trim_end()),
    }
}

fn reference(snapshot: &RolloutSnapshot, words: String, resource: &str, name: &str) -> Cell {
    link(snapshot, Text::verbatim(&words), resource, name)
}

fn container<'a>(snapshot: &RolloutSnapshot, container: &Container<'a>) -> Section {
    let spec = **container;
    let ports = |number: fn(ContainerPort<'a>) -> i64| {
        let spelt =
            move |port: ContainerPort<'a>| format!("{}/{}", number(port), port.protocol().non_empty().unwrap_or("TCP"));
        spec.ports().iter().map(spelt).map(line)
    };
    let mount = |mount: VolumeMount| {
        let (path, name) = (mount.mount_path(), mount.name());
        let below = mount.sub_path().non_empty().map(|below| format!("/{below}")).unwrap_or_default();
        line(format!("{path} ← {name}{below} ({})", if mount.read_only() { "ro" } else { "rw" }))
    };
    let mut facts = vec![
        fact("Image", "镜像", spec.image().non_empty().map(line)),
        fact("Ports", "端口", ports(ContainerPort::container_port)),
    ];
    facts.extend(optional([
        fact("Host ports", "主机端口", ports(ContainerPort::host_port)),
        fact("Command", "命令", spec.command().iter().map(line)),
        fact("Arguments", "参数", spec.args().iter().map(line)),
        fact("Limits", "资源限制", pairs(spec.resources().limits(), ": ")),
        fact("Requests", "资源请求", pairs(spec.resources().requests(), ": ")),
        fact("Startup probe", "启动探针", probe(spec.startup_probe())),
        fact("Readiness probe", "就绪探针", probe(spec.readiness_probe())),
        fact("Liveness probe", "存活探针", probe(spec.liveness_probe())),
    ]));
    let sources = spec.env_from().iter().map(|one| variable_source(snapshot, one));
    let environment = sources.chain(spec.env().iter().map(|one| variable(snapshot, one)));
    facts.push(fact("Environment", "环境变量", environment));
    facts.push(fact("Mounts", "挂载", spec.volume_mounts().iter().map(mount)));
    let (Label(en, zh), name) = (container.role.label(), container.name());
    section(text!("{en} {name}", "{zh} {name}"), facts)
}

/// Links to the ConfigMap or the Secret that `name` is read from.
fn read_from(snapshot: &RolloutSnapshot, name: &str, secret: bool, other: &str, key: &str) -> Cell {
    let (kind, resource) = if secret { ("Secret", "secrets") } else { ("ConfigMap", "configmaps") };
    reference(snapshot, format!("{name} ← {kind} {other} {key}").trim_end().to_owned(), resource, other)
}

fn variable_source(snapshot: &RolloutSnapshot, source: EnvFromSource) -> Cell {
    let names = format!("{}*", source.prefix());
    match [(false, source.config_map_ref()), (true, source.secret_ref())].into_iter().find(|(_, one)| one.exists()) {
        Some((secret, other)) => read_from(snapshot, &names, secret, other.name(), ""),
        None => line(format!("{names}=")),
    }
}

fn variable(snapshot: &RolloutSnapshot, variable: EnvVar) -> Cell {
    let (name, from) = (variable.name(), variable.value_from());
    let keys = [(false, from.config_map_key_ref()), (true, from.secret_key_ref())];
    if let Some((secret, other)) = keys.into_iter().find(|(_, one)| one.exists()) {
        return read_from(snapshot, name, secret, other.name(), other.key());
    }
    match from.field_ref().field_path().non_empty().or(from.resource_field_ref().resource().non_empty()) {
        Some(field) => line(format!("{name} ← {field}")),
        None if from.exists() => line(format!("{name} ← {}", from.raw())),
        None => line(format!("{name}={}", variable.value())),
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
    Some(line(format!("{action} delay={delay}s timeout={timeout}s period={period}s #failure={failures}")))
}

#[cfg(test)]
mod tests {
    use crate::kube::views::RollingWorkload;

    use super::*;
    use crate::features::rollouts::samples::{place, replica_set, workload};
    use serde_json::json;

    #[test]
    fn a_deployment_is_described_with_all_that_kubectl_tells() {
        let (place, mut object) = (place(), workload("box:2"));
        let mut revisions = [replica_set(1, "box:1"), replica_set(2, "box:2")];
        let container = json!({
            "name": "app", "image": "box:2", "ports": [{"containerPort": 80, "protocol": "TCP"}],
            "resources": {"limits": {"cpu": "500m", "memory": "128Mi"}},
            "env": [{"name": "A", "value": "1"}, {"name": "B", "valueFrom": {"secretKeyRef": {"name": "db", "key": "url"}}}],
            "readinessProbe": {"httpGet": {"port": "web", "path": "/up"}, "periodSeconds": 5},
        });
        object["spec"]["template"]["spec"]["containers"][0] = container.clone();
        revisions[1]["spec"]["template"]["spec"]["containers"][0] = container;
        object["status"]["conditions"] =
            json!([{"type": "Available", "status": "True", "reason": "MinimumReplicasAvailable"}]);
        let snapshot = RolloutSnapshot::new(WorkloadKind::Deployment, &place, RollingWorkload::of(&object))
            .with_revisions(Some(&revisions));
        let facts = describe(&snapshot).into_iter().flat_map(|section| section.rows);
        let words = |cell| match cell {
            Cell::Words(words) => words.en,
            Cell::PageLink(link) => link.label.en,
            other => panic!("{other:?} is no line"),
        };
        let spelt = |fact: Vec<Cell>| {
            let cells: Vec<_> = fact.into_iter().map(words).collect();
            format!("{}: {}", cells[0], cells[1..].join(", "))
        };
        let expected = [
            "Selector: app=web",
            "Replicas: 2 desired | 1 updated | 2 total | 0 available | 0 unavailable",
            "Strategy: RollingUpdate, 25% max unavailable, 25% max surge",
            "Min ready seconds: 0",
            "New ReplicaSet: web-2 (0/0 replicas created)",
            "Old ReplicaSets: web-1 (0/0 replicas created)",
            "Available: True · MinimumReplicasAvailable",
            "Labels: app=web",
            "Volumes: ",
            "Image: box:2",
            "Ports: 80/TCP",
            "Host ports: 0/TCP",
            "Limits: cpu: 500m, memory: 128Mi",
            "Readiness probe: http-get :web/up delay=0s timeout=0s period=5s #failure=0",
            "Environment: A=1, B ← Secret db url",
            "Mounts: ",
        ];
        assert_eq!(facts.map(spelt).collect::<Vec<_>>(), expected);
    }
}
