//! A workload's own selector, and the labels that must agree with it.

use crate::base::text::{Label, Text};
use crate::form::Context;
use crate::form::schema::{Condition, Field, LabelSync, Lock, Widget, field, lock, titled};
use crate::form::selector::{EXPRESSIONS, LABELS};
use crate::kube::selector::Selector;
use crate::kube::views::Workload;
use crate::text;

const WITH_METADATA: LabelSync =
    LabelSync { from: "spec.selector.matchLabels", to: "metadata.labels", both_ways: true };
const WITH_TEMPLATE: LabelSync = LabelSync { to: "spec.template.metadata.labels", both_ways: false, ..WITH_METADATA };

pub const WORKLOAD: Field = titled(
    "selector",
    "Selector",
    "标签选择器",
    &[
        LABELS.check(selects_something),
        field(
            "",
            "Keep in step with .metadata.labels",
            "始终与 .metadata.labels 保持一致",
            Widget::LabelSync(&WITH_METADATA),
        )
        .only(Condition::Creating),
        field(
            "",
            "Also change .spec.template.metadata.labels",
            "同步修改 .spec.template.metadata.labels",
            Widget::LabelSync(&WITH_TEMPLATE),
        )
        .only(Condition::Creating),
        EXPRESSIONS,
    ],
)
.help("The pods that match belong to this workload.", "匹配此选择器的容器组都由该工作负载管理。");

pub const LOCK: Lock = lock(
    "spec.selector",
    Label(
        "Kubernetes refuses to change a selector, as that would orphan the pods. Create a new workload to use another.",
        "Kubernetes 不允许修改选择器，否则现有容器组将无人管理。如需更换，请创建新的工作负载。",
    ),
);

fn selector(field: &Context) -> Selector {
    Selector::of(Workload::of(field.object()).spec().selector())
}

fn selects_something(field: &Context) -> Option<Text> {
    selector(field).0.is_empty().then(|| text!("Add a label or an expression.", "请添加标签或表达式。"))
}

/// For the pod template's labels.
pub fn selects_template(labels: &Context) -> Option<Text> {
    let Selector(mut unmet) = selector(labels);
    unmet.retain(|term| !term.key.is_empty() && !term.matches(labels.value()[&term.key].as_str()));
    let term = unmet.first()?;
    Some(text!(
        "These labels must match the selector, which asks for {term}.",
        "这些标签必须匹配选择器，它要求 {term}。"
    ))
}
