//! Label selectors: a workload's own, and those in affinities.

use super::metadata::LABEL;
use super::schema::*;
use super::{Draft, Format, Link, Node};
use crate::base::text::{Label, Text};
use crate::kube::json::Fields;
use crate::kube::selector::Selector;
use crate::text;

pub const LABELS: Field = map("matchLabels", "Match labels", "匹配标签", &LABEL);

pub const EXPRESSIONS: Field = rows(
    "matchExpressions",
    "Match expressions",
    "匹配表达式",
    &item(
        "Expression",
        "表达式",
        &[
            text("key", "Key", "键", Format::LabelKey).required(),
            choice("operator", "Operator", "操作符", &["In", "NotIn", "Exists", "DoesNotExist"]).required(),
            rows("values", "Values", "值", &text("", "Value", "值", Format::LabelValue))
                .required()
                .when("operator", &["", "In", "NotIn"]),
        ],
    ),
)
.adding(ADD_EXPRESSION);

pub const ADD_EXPRESSION: &[Button] = &[(Label("Expression", "表达式"), r#"{"operator":"In","values":[""]}"#)];

/// An empty selector matches everything and an absent one nothing, so these go in an optional group.
pub const FIELDS: &[Field] = &[LABELS, EXPRESSIONS];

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
            Widget::Link(Link::Metadata),
        )
        .only(Condition::Creating),
        field(
            "",
            "Also change .spec.template.metadata.labels",
            "同步修改 .spec.template.metadata.labels",
            Widget::Link(Link::Template),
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

fn selects_something(draft: &Draft, _: &Node) -> Option<Text> {
    let selector = Selector::from_json(draft.object().at("spec.selector"));
    selector.0.is_empty().then(|| text!("Add a label or an expression.", "请添加标签或表达式。"))
}

/// For the pod template's labels.
pub fn selects_template(draft: &Draft, labels: &Node) -> Option<Text> {
    let Selector(mut unmet) = Selector::from_json(draft.object().at("spec.selector"));
    unmet.retain(|term| !term.key.is_empty() && !term.matches(draft.value(labels)[&term.key].as_str()));
    let term = unmet.first()?;
    Some(text!(
        "These labels must match the selector, which asks for {term}.",
        "这些标签必须匹配选择器，它要求 {term}。"
    ))
}
