//! Where a pod may run.

use crate::base::text::Text;
use crate::form::checks::names_a_taint;
use crate::form::schema::{
    Field, Width, cards, choice, entry, group, item, map, optional, reference, rows, section, text,
};
use crate::form::suggest::{Suggest, SuggestionQuery, Suggestions};
use crate::form::{Context, Format, selector};
use crate::kube::resources::{NAMESPACES, NODES};
use crate::kube::views::{SelectorRequirement, Toleration};

const NODE_LABEL_KEYS: Suggest = Suggest::With(|_| Suggestions::Ask(SuggestionQuery::NodeLabels { key: None }));
const NODE_LABEL_VALUES: Suggest =
    Suggest::With(|value| Suggestions::Ask(SuggestionQuery::NodeLabels { key: Some(value.sibling_text("key")) }));
/// The values are a list of their own, so the key is in the row around them.
const EXPRESSION_VALUES: Suggest = Suggest::With(|value| {
    Suggestions::Ask(SuggestionQuery::NodeLabels { key: Some(SelectorRequirement::of(value.row()).key().to_owned()) })
});
const TAINT_KEYS: Suggest = Suggest::With(|_| Suggestions::Ask(SuggestionQuery::Taints { key: None }));
const TAINT_VALUES: Suggest =
    Suggest::With(|value| Suggestions::Ask(SuggestionQuery::Taints { key: Some(value.sibling_text("key")) }));

pub const NODE_SELECTOR: Field = map(
    "nodeSelector",
    "Node selector",
    "节点选择器",
    &item("Node label", "节点标签", &entry(Format::LabelKey, NODE_LABEL_KEYS, Format::LabelValue, NODE_LABEL_VALUES)),
)
.help("Only nodes that have all of these labels.", "只调度到具有全部这些标签的节点。");

pub const TOLERATIONS: Field = rows(
    "tolerations",
    "Tolerations",
    "容忍度",
    &item(
        "Toleration",
        "容忍度",
        &[
            text("key", "Taint key", "污点键", Format::LabelKey)
                .width(Width::Half)
                .suggest(TAINT_KEYS)
                .check(names_a_taint),
            choice("operator", "Operator", "操作符", &["Equal", "Exists", "Gt", "Lt"]).or("Equal"),
            text("value", "Value", "值", Format::Word)
                .suggest(TAINT_VALUES)
                .check(could_equal_a_taint)
                .when("operator", &["", "Equal", "Gt", "Lt"]),
            choice("effect", "Effect", "效果", &["NoSchedule", "PreferNoSchedule", "NoExecute"]),
            text("tolerationSeconds", "For (s)", "容忍时长（秒）", Format::INTEGER).when("effect", &["NoExecute"]),
        ],
    ),
)
.help(
    "Taints that do not keep the pod off a node. With no effect set, any effect is tolerated.",
    "容器组可以容忍的节点污点。不设置效果时容忍所有效果。",
);

/// The other operators take numbers, which may be negative.
fn could_equal_a_taint(value: &Context) -> Option<Text> {
    let equal = matches!(Toleration::of(value.row()).operator(), "" | "Equal");
    Format::LabelValue.parse(value.value().as_str().filter(|_| equal)?).err()
}

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const WEIGHT: Field = text("weight", "Weight (1–100)", "权重（1–100）", Format::Range(1, 100)).required();

const NODE_TERM: &[Field] = &[
    rows(
        "matchExpressions",
        "Node labels",
        "节点标签",
        &item(
            "Expression",
            "表达式",
            &[
                text("key", "Key", "键", Format::LabelKey).required().suggest(NODE_LABEL_KEYS),
                choice("operator", "Operator", "操作符", &["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
                    .required(),
                rows("values", "Values", "值", &text("", "Value", "值", Format::LabelValue).suggest(EXPRESSION_VALUES))
                    .required()
                    .when("operator", &["", "In", "NotIn", "Gt", "Lt"]),
            ],
        ),
    )
    .adding(selector::ADD_EXPRESSION),
    rows(
        "matchFields",
        "Node fields",
        "节点字段",
        &item(
            "Field",
            "字段",
            &[
                choice("key", "Field", "字段", &["metadata.name"]).required(),
                choice("operator", "Operator", "操作符", &["In", "NotIn"]).required(),
                rows("values", "Values", "值", &reference("", "Node", "节点", NODES)).required(),
            ],
        ),
    ),
];

pub const NODE_AFFINITY: Field = section(
    "affinity.nodeAffinity",
    "Node affinity",
    "节点亲和性",
    &[
        group(
            REQUIRED,
            &[cards("nodeSelectorTerms", "Required", "必须满足", &item("Required rule", "必须满足的规则", NODE_TERM))
                .help(
                    "A node must meet one rule, and all that is in that rule.",
                    "节点须满足其中一条规则的全部条件。",
                )],
        ),
        cards(
            PREFERRED,
            "Preferred",
            "尽量满足",
            &item("Preferred rule", "尽量满足的规则", &[WEIGHT, group("preference", NODE_TERM)]),
        ),
    ],
);

const TOPOLOGY_KEY: Field = text("topologyKey", "Topology key", "拓扑键", Format::LabelKey)
    .required()
    .suggest(NODE_LABEL_KEYS)
    .help("Nodes with the same value of this label count as one place.", "该标签取值相同的节点视为同一拓扑域。");

const PODS: Field = optional("labelSelector", "Select pods by label", "按标签选择容器组", selector::FIELDS);

const POD_TERM: &[Field] = &[
    TOPOLOGY_KEY,
    PODS,
    rows("namespaces", "Namespaces", "名称空间", &reference("", "Namespace", "名称空间", NAMESPACES))
        .help("With none listed or selected, the pod's own.", "未列出也未选择时，为容器组所在的名称空间。"),
    optional("namespaceSelector", "Select namespaces by label", "按标签选择名称空间", selector::FIELDS),
];

const POD_RULES: &[Field] = &[
    cards(REQUIRED, "Required", "必须满足", &item("Required rule", "必须满足的规则", POD_TERM)),
    cards(
        PREFERRED,
        "Preferred",
        "尽量满足",
        &item("Preferred rule", "尽量满足的规则", &[WEIGHT, group("podAffinityTerm", POD_TERM)]),
    ),
];

pub const POD_AFFINITY: Field = section("affinity.podAffinity", "Pod affinity", "容器组亲和性", POD_RULES)
    .help("Run near these pods.", "与这些容器组调度到一起。");

pub const POD_ANTI_AFFINITY: Field =
    section("affinity.podAntiAffinity", "Pod anti-affinity", "容器组反亲和性", POD_RULES)
        .help("Run away from these pods.", "避开这些容器组。");

const POLICIES: &[&str] = &["Honor", "Ignore"];

const CONSTRAINT: Field = item(
    "Constraint",
    "约束",
    &[
        TOPOLOGY_KEY,
        text("maxSkew", "Largest skew", "最大偏差", Format::POSITIVE).required(),
        choice("whenUnsatisfiable", "When it cannot be met", "无法满足时", &["DoNotSchedule", "ScheduleAnyway"])
            .required(),
        text("minDomains", "Fewest places", "最少拓扑域", Format::POSITIVE)
            .when("whenUnsatisfiable", &["DoNotSchedule"]),
        choice("nodeAffinityPolicy", "Node affinity policy", "节点亲和性策略", POLICIES).or("Honor"),
        choice("nodeTaintsPolicy", "Node taints policy", "节点污点策略", POLICIES).or("Ignore"),
        PODS,
    ],
);

pub const SPREAD: Field =
    section("", "Topology spread", "拓扑分布约束", &[cards("topologySpreadConstraints", "", "", &CONSTRAINT)]);
