//! What `kubectl describe` tells about a workload, as sections of facts.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Workload;
use super::budget::Counts;
use super::history::Revision;
use super::scene::{Link, Scene};
use crate::base::text::{Label, Text};
use crate::kube::json::Fields;
use crate::kube::pod::{Container, containers};
use crate::kube::selector::Selector;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Section {
    pub title: Text,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fact {
    pub name: Text,
    /// One a line. A line with an empty path links nowhere, and no line at all reads as "none".
    pub lines: Vec<Link>,
}

fn line(words: impl AsRef<str>) -> Link {
    Link { label: Text::verbatim(words.as_ref()), path: String::new() }
}

fn fact(en: &'static str, zh: &'static str, lines: impl IntoIterator<Item = Link>) -> Fact {
    Fact { name: Label(en, zh).into(), lines: lines.into_iter().collect() }
}

fn worded(label: Text) -> [Link; 1] {
    [Link { label, path: String::new() }]
}

/// A scalar without JSON's quotes; `None` for a missing one.
fn scalar(value: &Value) -> Option<String> {
    (!value.is_null()).then(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
}

fn setting(object: &Value, path: &str) -> Option<Link> {
    scalar(object.at(path)).map(line)
}

fn pairs(object: &Value, path: &str, between: &str) -> Vec<Link> {
    object.pairs(path).into_iter().map(|(key, value)| line(format!("{key}{between}{value}"))).collect()
}

/// Leaves out facts that are not set, of those that most workloads do without.
fn optional(facts: impl IntoIterator<Item = Fact>) -> impl Iterator<Item = Fact> {
    facts.into_iter().filter(|fact| !fact.lines.is_empty())
}

pub fn describe(scene: &Scene) -> Vec<Section> {
    let template = scene.object.at("spec.template");
    let mut sections = vec![settings(scene), conditions(scene.object), pod_template(scene, template)];
    sections.extend(containers(template.at("spec")).iter().map(|one| container(scene, one)));
    sections.retain(|section| !section.facts.is_empty());
    sections
}

fn settings(scene: &Scene) -> Section {
    let Scene { workload, object, .. } = *scene;
    let Counts { desired, updated, total, available, unavailable } = Counts::of(workload, object);
    let replicas = text!(
        "{desired} desired | {updated} updated | {total} total | {available} available | {unavailable} unavailable",
        "期望 {desired} | 已更新 {updated} | 总计 {total} | 可用 {available} | 不可用 {unavailable}"
    );
    let strategy = workload.strategy(object);
    let limit = |field| scalar(&strategy["rollingUpdate"][field]);
    let limits = [
        limit("maxUnavailable").map(|limit| text!("{limit} max unavailable", "最大不可用 {limit}")),
        limit("maxSurge").map(|limit| text!("{limit} max surge", "最大超出 {limit}")),
        limit("partition").map(|limit| text!("partition {limit}", "分区 {limit}")),
    ];
    let mut facts = vec![
        fact("Selector", "选择器", [line(Selector::from_json(object.at("spec.selector")).to_string())]),
        fact("Replicas", "副本数", worded(replicas)),
        fact(
            "Strategy",
            "更新策略",
            setting(strategy, "type").into_iter().chain(limits.into_iter().flatten().flat_map(worded)),
        ),
        fact("Min ready seconds", "最短就绪秒数", [line(object.integer("spec.minReadySeconds").to_string())]),
    ];
    let claim = |claim: &Value| {
        let (size, modes) = (claim.string("spec.resources.requests.storage"), words(claim, "spec.accessModes"));
        line(
            format!(
                "{}: {size} {} {}",
                claim.string("metadata.name"),
                modes.join(","),
                claim.string("spec.storageClassName")
            )
            .trim_end(),
        )
    };
    facts.extend(optional([
        fact("Progress deadline seconds", "进度期限秒数", setting(object, "spec.progressDeadlineSeconds")),
        fact("Revisions kept", "保留的版本数", setting(object, "spec.revisionHistoryLimit")),
        fact("Misscheduled pods", "调度错误的容器组", setting(object, "status.numberMisscheduled")),
        fact("Service", "服务", object.filled("spec.serviceName").map(|name| scene.named_link("services", name))),
        fact("Pod management", "容器组管理策略", setting(object, "spec.podManagementPolicy")),
        fact("Claim templates", "存储卷声明模板", object.items("spec.volumeClaimTemplates").iter().map(claim)),
    ]));
    if workload == Workload::Deployment && scene.revisions.is_some() {
        let sets = |current| scene.revisions().iter().filter(move |set| set.current == current);
        facts.push(fact("New ReplicaSet", "新副本集", sets(true).map(|set| replica_set(scene, set))));
        facts.push(fact("Old ReplicaSets", "旧副本集", sets(false).map(|set| replica_set(scene, set))));
    }
    Section { title: text!("Settings", "配置"), facts }
}

fn replica_set(scene: &Scene, set: &Revision) -> Link {
    let (name, created, desired) =
        (set.name(), set.object.integer("status.replicas"), set.object.integer("spec.replicas"));
    let label = text!("{name} ({created}/{desired} replicas created)", "{name}（已创建 {created}/{desired} 个副本）");
    Link { label, ..scene.named_link(scene.workload.revisions(), name) }
}

fn conditions(object: &Value) -> Section {
    let facts = object.items("status.conditions").iter().map(|condition| {
        let state: Vec<_> = ["status", "reason"].iter().filter_map(|field| condition.filled(field)).collect();
        let lines = [line(state.join(" · "))].into_iter().chain(condition.filled("message").map(line)).collect();
        Fact { name: Text::verbatim(condition.string("type")), lines }
    });
    Section { title: text!("Conditions", "状况"), facts: facts.collect() }
}

fn pod_template(scene: &Scene, template: &Value) -> Section {
    let spec = template.at("spec");
    let toleration = |toleration: &Value| {
        let part = |before, field| toleration.filled(field).map(|found| format!("{before}{found}")).unwrap_or_default();
        let (sign, operator) = match toleration.string("operator") {
            "" | "Equal" => ("=", String::new()),
            "Gt" => (">", String::new()),
            "Lt" => ("<", String::new()),
            other => ("=", format!(" op={other}")),
        };
        let seconds =
            scalar(toleration.at("tolerationSeconds")).map(|found| format!(" for {found}s")).unwrap_or_default();
        line(format!("{}{}{}{operator}{seconds}", part("", "key"), part(sign, "value"), part(":", "effect")).trim())
    };
    let account = spec.filled("serviceAccountName").map(|name| scene.named_link("serviceaccounts", name));
    let mut facts = vec![
        fact("Labels", "标签", pairs(template, "metadata.labels", "=")),
        fact("Volumes", "卷", spec.items("volumes").iter().map(|one| volume(scene, one))),
    ];
    facts.extend(optional([
        fact("Annotations", "注解", pairs(template, "metadata.annotations", ": ")),
        fact("Service account", "服务账号", account),
        fact("Node selector", "节点选择器", pairs(spec, "nodeSelector", "=")),
        fact("Tolerations", "容忍度", spec.items("tolerations").iter().map(toleration)),
        fact("Priority class", "优先级类", setting(spec, "priorityClassName")),
    ]));
    Section { title: text!("Pod template", "容器组模板"), facts }
}

fn volume(scene: &Scene, volume: &Value) -> Link {
    let name = volume.string("name");
    let source = volume.as_object().into_iter().flatten().find(|(key, _)| *key != "name");
    let Some((kind, source)) = source else { return line(name) };
    let referred = [
        ("configMap.name", "configmaps"),
        ("secret.secretName", "secrets"),
        ("persistentVolumeClaim.claimName", "persistentvolumeclaims"),
    ];
    match referred.into_iter().find_map(|(path, resource)| Some((volume.filled(path)?, resource))) {
        Some((other, resource)) => reference(scene, format!("{name}: {kind} {other}"), resource, other),
        None => line(format!("{name}: {kind} {}", source.string("path")).trim_end()),
    }
}

fn reference(scene: &Scene, words: String, resource: &str, name: &str) -> Link {
    Link { label: Text::verbatim(&words), ..scene.named_link(resource, name) }
}

fn words<'a>(object: &'a Value, path: &str) -> Vec<&'a str> {
    object.items(path).iter().filter_map(Value::as_str).collect()
}

fn container(scene: &Scene, container: &Container) -> Section {
    let spec = container.spec;
    let ports = |field| {
        let spelt = move |port: &Value| format!("{}/{}", port.integer(field), port.filled("protocol").unwrap_or("TCP"));
        spec.items("ports").iter().map(spelt).map(line)
    };
    let mount = |mount: &Value| {
        let (path, name) = (mount.string("mountPath"), mount.string("name"));
        let below = mount.filled("subPath").map(|below| format!("/{below}")).unwrap_or_default();
        line(format!("{path} ← {name}{below} ({})", if mount.flag("readOnly") { "ro" } else { "rw" }))
    };
    let mut facts = vec![fact("Image", "镜像", setting(spec, "image")), fact("Ports", "端口", ports("containerPort"))];
    facts.extend(optional([
        fact("Host ports", "主机端口", ports("hostPort")),
        fact("Command", "命令", words(spec, "command").into_iter().map(line)),
        fact("Arguments", "参数", words(spec, "args").into_iter().map(line)),
        fact("Limits", "资源限制", pairs(spec, "resources.limits", ": ")),
        fact("Requests", "资源请求", pairs(spec, "resources.requests", ": ")),
        fact("Startup probe", "启动探针", probe(spec.at("startupProbe"))),
        fact("Readiness probe", "就绪探针", probe(spec.at("readinessProbe"))),
        fact("Liveness probe", "存活探针", probe(spec.at("livenessProbe"))),
    ]));
    let environment = spec.items("envFrom").iter().chain(spec.items("env")).map(|one| variable(scene, one));
    facts.push(fact("Environment", "环境变量", environment));
    facts.push(fact("Mounts", "挂载", spec.items("volumeMounts").iter().map(mount)));
    let (Label(en, zh), name) = (container.role.label(), container.name());
    Section { title: text!("{en} {name}", "{zh} {name}"), facts }
}

/// An item of `env` or of `envFrom`.
fn variable(scene: &Scene, item: &Value) -> Link {
    let name = item.filled("name").map_or_else(|| format!("{}*", item.string("prefix")), str::to_owned);
    let sources = [
        ("valueFrom.configMapKeyRef", "ConfigMap", "configmaps"),
        ("valueFrom.secretKeyRef", "Secret", "secrets"),
        ("configMapRef", "ConfigMap", "configmaps"),
        ("secretRef", "Secret", "secrets"),
    ];
    if let Some((path, kind, resource)) = sources.into_iter().find(|(path, ..)| !item.at(path).is_null()) {
        let (other, key) = (item.at(path).string("name"), item.at(path).string("key"));
        return reference(scene, format!("{name} ← {kind} {other} {key}").trim_end().to_owned(), resource, other);
    }
    let from = item.at("valueFrom");
    match from.filled("fieldRef.fieldPath").or(from.filled("resourceFieldRef.resource")) {
        Some(field) => line(format!("{name} ← {field}")),
        None if from.is_null() => line(format!("{name}={}", item.string("value"))),
        None => line(format!("{name} ← {from}")),
    }
}

fn probe(probe: &Value) -> Option<Link> {
    let port = |handler: &str| scalar(&probe[handler]["port"]);
    let action = (port("httpGet").map(|port| format!("http-get :{port}{}", probe.string("httpGet.path"))))
        .or_else(|| port("tcpSocket").map(|port| format!("tcp-socket :{port}")))
        .or_else(|| port("grpc").map(|port| format!("grpc :{port}")))
        .or_else(|| probe.is_object().then(|| format!("exec [{}]", words(probe, "exec.command").join(" "))))?;
    let [delay, timeout, period, failures] =
        ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "failureThreshold"]
            .map(|field| probe.integer(field));
    Some(line(format!("{action} delay={delay}s timeout={timeout}s period={period}s #failure={failures}")))
}

#[cfg(test)]
mod tests {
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
        let scene = Scene::new(Workload::Deployment, &place, &object).with_revisions(Some(&revisions));
        let facts = describe(&scene).into_iter().flat_map(|section| section.facts);
        let spelt = |fact: Fact| {
            let lines: Vec<_> = fact.lines.into_iter().map(|line| line.label.en).collect();
            format!("{}: {}", fact.name.en, lines.join(", "))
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
