use super::pod;
use crate::base::text::Label;
use crate::form::Format;
use crate::form::metadata::{self, ANNOTATIONS, NAME_LOCK};
use crate::form::schema::{Field, Form, Lock, entry, group, item, lock, map, tabs};
use crate::form::suggest::Suggest;
use crate::kube::views::Pod;

pub const POD: Form = Form {
    title: Label("Pod", "容器组"),
    api_version: "v1",
    kind: "Pod",
    blank: r#"{"spec":{"containers":[{}]}}"#,
    root: tabs(&[metadata::TAB, pod::CONTAINERS, pod::VOLUMES, pod::SETTINGS]),
    locks: &[NAME_LOCK, GATED_SPEC, SPEC],
    earlier_versions: &[],
    names_app: true,
};

const SPEC: Lock = Lock {
    except: &["spec.containers.image", "spec.initContainers.image", "spec.tolerations", "spec.activeDeadlineSeconds"],
    ..lock(
        "spec",
        Label(
            "An existing pod takes only new images, more tolerations and a shorter deadline. For the rest, edit its workload.",
            "已有的容器组只能更换镜像、增加容忍度或缩短最长运行时间。其余内容请修改它的工作负载。",
        ),
    )
};

const GATED_SPEC: Lock = Lock {
    path: "spec",
    except: &[
        "spec.containers.image",
        "spec.initContainers.image",
        "spec.tolerations",
        "spec.activeDeadlineSeconds",
        "spec.nodeSelector",
        "spec.affinity.nodeAffinity",
        "spec.schedulingGates",
    ],
    reason: Label(
        "A gated pod takes only new images, more tolerations, a shorter deadline, a narrower choice of nodes and fewer gates.",
        "带调度门的容器组只能更换镜像、增加容忍度、缩短最长运行时间、缩小节点范围或移除调度门。",
    ),
    applies: |pod| !Pod::of(pod).spec().scheduling_gates().is_empty(),
};

const NAMESPACE_LABEL: Field = item(
    "Label",
    "标签",
    &entry(
        Format::LabelKey,
        Suggest::Values(&["pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/warn"]),
        Format::LabelValue,
        Suggest::Nothing,
    ),
);

pub const NAMESPACE: Form = Form {
    title: Label("Namespace", "名称空间"),
    api_version: "v1",
    kind: "Namespace",
    blank: "{}",
    root: group(
        "",
        &[group(
            "metadata",
            &[metadata::name(Format::ShortName), map("labels", "Labels", "标签", &NAMESPACE_LABEL), ANNOTATIONS],
        )],
    ),
    locks: &[NAME_LOCK],
    ..Form::GENERATED
};
