//! What `kubectl describe` tells about a workload, as sections of facts.

use super::WorkloadKind;
use super::budget::Counts;
use super::history::Revision;
use super::snapshot::RolloutSnapshot;
use crate::base::text::{Label, Text};
use crate::detail::lines::{code, fact, line, link, optional, pairs};
use crate::detail::{Section, container};
use crate::kube::pod::containers;
use crate::kube::resources::{CONFIG_MAPS, SECRETS, SERVICE_ACCOUNTS, SERVICES, VOLUME_CLAIMS};
use crate::kube::selector::Selector;
use crate::kube::views::{
    NonEmpty, Object, PathVolumeSource, PersistentVolumeClaim, PodTemplateSpec, ReplicaSet, Toleration, Volume,
};
use crate::list::row::Cell;
use crate::text;

fn section(title: Text, facts: Vec<Vec<Cell>>) -> Section {
    Section { title, head: Vec::new(), rows: facts, note: None }
}

fn setting(value: Option<impl ToString>) -> Option<Cell> {
    value.map(|value| line(value.to_string()))
}

pub fn describe(snapshot: &RolloutSnapshot) -> Vec<Section> {
    let template = snapshot.object.spec().template();
    let mut sections = vec![settings(snapshot), conditions(**snapshot.object), pod_template(snapshot, template)];
    sections.extend(containers(template.spec()).iter().map(|one| {
        let (Label(en, zh), name) = (one.role.label(), one.name());
        let image = fact("Image", "镜像", one.image().non_empty().map(code));
        section(text!("{en} {name}", "{zh} {name}"), [vec![image], container::facts(snapshot.place, **one)].concat())
    }));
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
            set.service_name().non_empty().map(|name| link(snapshot.place, Text::verbatim(name), SERVICES, name)),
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
    link(snapshot.place, label, snapshot.workload.revisions(), name)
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
        .map(|name| link(snapshot.place, Text::verbatim(name), SERVICE_ACCOUNTS, name));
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
        (volume.config_map().name(), CONFIG_MAPS),
        (volume.secret().secret_name(), SECRETS),
        (volume.persistent_volume_claim().claim_name(), VOLUME_CLAIMS),
    ];
    match referred.into_iter().find(|(other, _)| !other.is_empty()) {
        Some((other, resource)) => {
            link(snapshot.place, Text::verbatim(&format!("{name}: {kind} {other}")), resource, other)
        }
        None => line(format!("{name}: {kind} {}", PathVolumeSource::of(source).path()).trim_end()),
    }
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
            Cell::Code(code) => code.to_string(),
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
            "Requests: As its limits",
            "Limits: cpu: 500m, memory: 128Mi",
            "Command: The image's own",
            "Readiness probe: http-get :web/up delay=0s timeout=0s period=5s #failure=0",
            "Environment: A=1, B ← Secret db url",
        ];
        assert_eq!(facts.map(spelt).collect::<Vec<_>>(), expected);
    }
}
