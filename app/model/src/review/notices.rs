//! What the user should know before confirming a write.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::text::Text;
use crate::kube::resources::{DAEMON_SETS, DEPLOYMENTS, REPLICA_SETS, STATEFUL_SETS};
use crate::kube::views::{NonEmpty, Object, RollingWorkload};
use crate::kube::well_known::HELM_RELEASE_NAME;
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    Info(Text),
    Warning(Text),
}

/// The consequences of turning `live` into `next`. Both come from the server, so that defaults are no difference.
pub fn notices(resource: &str, live: &Value, next: &Value) -> Vec<Notice> {
    let (live, next) = (RollingWorkload::of(live), RollingWorkload::of(next));
    let pods = (live.spec().template().raw() != next.spec().template().raw()).then(|| pods(resource, next)).flatten();
    pods.into_iter().chain(managers(**live).into_iter().map(Notice::Warning)).collect()
}

fn pods(resource: &str, next: RollingWorkload) -> Option<Notice> {
    let update_strategy = next.as_stateful_set().spec().update_strategy();
    let notice = match resource {
        DEPLOYMENTS if next.is_paused() => Notice::Info(text!(
            "The pod template changes. The rollout is paused, so pods are replaced only once it resumes.",
            "容器组模板将改变。发布已暂停，恢复之后才会替换容器组。"
        )),
        DEPLOYMENTS if next.as_deployment().spec().strategy().type_() == "Recreate" => Notice::Warning(text!(
            "This change will replace the pods. With the Recreate strategy all of them stop before new ones start.",
            "此修改将替换容器组。更新策略为 Recreate，全部旧容器组停止后才会启动新的。"
        )),
        DAEMON_SETS | STATEFUL_SETS if update_strategy.type_() == "OnDelete" => Notice::Info(text!(
            "The pod template changes. With the OnDelete strategy a pod takes it up only when you delete the pod.",
            "容器组模板将改变。更新策略为 OnDelete，容器组被您删除后才会按新模板重建。"
        )),
        STATEFUL_SETS if update_strategy.partition() > 0 => {
            let partition = update_strategy.partition();
            Notice::Warning(text!(
                "This change will replace the pods numbered {partition} and up, by a rolling update.",
                "此修改将以滚动更新的方式替换序号不小于 {partition} 的容器组。"
            ))
        }
        DEPLOYMENTS | DAEMON_SETS | STATEFUL_SETS => Notice::Warning(text!(
            "This change will replace the pods, by a rolling update.",
            "此修改将以滚动更新的方式替换容器组。"
        )),
        REPLICA_SETS | "replicationcontrollers" => Notice::Info(text!(
            "The pod template changes. Running pods stay as they are, and only new ones use it.",
            "容器组模板将改变。运行中的容器组保持不变，只有新建的容器组使用新模板。"
        )),
        _ => return None,
    };
    Some(notice)
}

/// One sentence for each tool or owner that keeps the object in a state of its own.
pub fn managers(object: Object) -> Vec<Text> {
    let metadata = object.metadata();
    let label = |key: &str| metadata.labels().get(key);
    let annotation = |key: &str| metadata.annotations().get(key);
    let mut found = Vec::new();

    if let (Some(kind), Some(name)) =
        (metadata.controller().kind().non_empty(), metadata.controller().name().non_empty())
    {
        // Pods and ReplicaSets inherit their owners' labels and annotations, which say nothing about them.
        return vec![text!(
            "{kind} {name} owns this object and may undo the change. Change the owner instead.",
            "此对象属于 {kind} {name}，后者可能撤销此修改。建议改为修改所有者。"
        )];
    }

    let argo = annotation("argocd.argoproj.io/tracking-id").and_then(|id| id.split(':').next());
    let by_argo = metadata.managed_fields().iter().any(|entry| entry.manager() == "argocd-controller");
    // Before version 3, Argo CD tracks by a label that many charts set as well.
    let argo =
        argo.or(label("argocd.argoproj.io/instance")).or(label("app.kubernetes.io/instance").filter(|_| by_argo));
    if let Some(name) = argo {
        found.push(text!(
            "Argo CD manages this object (application {name}) and will undo the change at its next sync.",
            "此对象由 Argo CD 管理（应用 {name}），下次同步时会撤销此修改。"
        ));
    }
    if let Some(name) = label("kustomize.toolkit.fluxcd.io/name").or(label("helm.toolkit.fluxcd.io/name")) {
        found.push(text!(
            "Flux manages this object ({name}) and will undo the change when it next applies its source.",
            "此对象由 Flux 管理（{name}），下次应用其配置源时会撤销此修改。"
        ));
    }
    let by_helm = label("app.kubernetes.io/managed-by") == Some("Helm");
    if found.is_empty() && (by_helm || annotation(HELM_RELEASE_NAME).is_some()) {
        let release = annotation(HELM_RELEASE_NAME).map(|name| format!(" ({name})")).unwrap_or_default();
        found.push(text!(
            "Helm manages this object{release}, and its next upgrade or rollback can undo the change.",
            "此对象由 Helm 管理{release}，下次升级或回滚时可能撤销此修改。"
        ));
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn only_a_changed_template_replaces_pods_and_not_under_on_delete() {
        let set = |template: u8, strategy: &str| json!({"spec": {"template": template, "updateStrategy": {"type": strategy}}});
        let about = |next| notices("daemonsets.apps", &set(1, "RollingUpdate"), &next);
        assert_eq!(about(set(1, "OnDelete")), []);
        assert!(
            matches!(&about(set(2, "RollingUpdate"))[..], [Notice::Warning(text)] if text.en.contains("will replace"))
        );
        assert!(matches!(&about(set(2, "OnDelete"))[..], [Notice::Info(text)] if text.en.contains("OnDelete")));
    }

    #[test]
    fn each_manager_is_known_by_its_marks() {
        let cases = [
            (json!({"annotations": {"meta.helm.sh/release-name": "shop"}}), "Helm manages this object (shop)"),
            (json!({"labels": {"app.kubernetes.io/managed-by": "Helm"}}), "Helm manages"),
            (
                json!({"annotations": {"argocd.argoproj.io/tracking-id": "shop:apps/Deployment:a/b"}}),
                "(application shop)",
            ),
            (
                json!({"labels": {"helm.toolkit.fluxcd.io/name": "shop", "app.kubernetes.io/managed-by": "Helm"}}),
                "Flux",
            ),
            (json!({"ownerReferences": [{"controller": true, "kind": "Widget", "name": "w"}]}), "Widget w owns"),
        ];
        for (metadata, words) in cases {
            let found = managers(Object::of(&json!({"metadata": metadata})));
            assert!(matches!(&found[..], [text] if text.en.contains(words)), "{found:?}");
        }
        assert_eq!(managers(Object::of(&json!({"metadata": {"labels": {"app.kubernetes.io/instance": "shop"}}}))), []);
    }
}
