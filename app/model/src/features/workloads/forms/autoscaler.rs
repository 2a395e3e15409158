use crate::base::text::{Label, Text};
use crate::form::metadata::{self, NAME_LOCK};
use crate::form::schema::{Field, Form, Widget, choice, field, group, item, optional, rows, tabs, text, titled};
use crate::form::suggest::{Suggest, SuggestionQuery, Suggestions};
use crate::form::{Context, Format, selector};
use crate::kube::views::HorizontalPodAutoscaler;
use crate::text;

pub const HORIZONTAL_POD_AUTOSCALER: Form = Form {
    title: Label("HorizontalPodAutoscaler", "自动伸缩"),
    api_version: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    blank: r#"{"spec":{"scaleTargetRef":{"apiVersion":"apps/v1","kind":"Deployment"}}}"#,
    root: tabs(&[
        metadata::TAB,
        titled("spec", "Scaling", "伸缩", SCALING),
        titled("spec.behavior", "Behaviour", "伸缩行为", BEHAVIOUR),
    ]),
    locks: &[NAME_LOCK],
    earlier_versions: &[],
    names_app: true,
};

const KIND: Field = text("kind", "Kind", "类型", Format::Word).required();
const API_VERSION: Field = text("apiVersion", "API version", "API 版本", Format::Word);

const SCALING: &[Field] = &[
    titled(
        "scaleTargetRef",
        "Workload",
        "工作负载",
        &[
            KIND.suggest(Suggest::Values(&["Deployment", "StatefulSet", "ReplicaSet"])),
            text("name", "Workload name", "工作负载名称", Format::Word)
                .required()
                .suggest(Suggest::With(workloads_of_the_kind)),
            API_VERSION,
        ],
    ),
    text("minReplicas", "Fewest replicas", "最少副本数", Format::COUNT).or("1"),
    text("maxReplicas", "Most replicas", "最多副本数", Format::POSITIVE).required().check(not_below_fewest),
    field(
        "metrics",
        "Metrics",
        "指标",
        Widget::Cards(
            &METRIC,
            &[(METRIC.label, r#"{"type":"Resource","resource":{"name":"cpu","target":{"type":"Utilization"}}}"#)],
        ),
    )
    .help(
        "The metric that asks for the most replicas wins. With none, the target is 80% of the CPU request.",
        "以所需副本数最多的指标为准。不设指标时，目标为 CPU 请求的 80%。",
    ),
];

fn workloads_of_the_kind(name: &Context) -> Suggestions {
    let kind = name.sibling_text("kind").to_ascii_lowercase();
    Suggestions::Ask(SuggestionQuery::Names { resource: format!("{kind}s.apps") })
}

fn not_below_fewest(most: &Context) -> Option<Text> {
    let fewest = HorizontalPodAutoscaler::of(most.object()).spec().min_replicas().unwrap_or_default();
    (most.value().as_i64()? < fewest).then(|| text!("Use {fewest} or more.", "不能小于 {fewest}。"))
}

const RESOURCE: Field =
    text("name", "Resource", "资源", Format::Word).required().suggest(Suggest::Values(&["cpu", "memory"]));

const NAMED_METRIC: Field = group(
    "metric",
    &[
        text("name", "Metric name", "指标名称", Format::Word).required(),
        optional("selector", "Select series by label", "按标签选择序列", selector::FIELDS),
    ],
);

/// Each type of metric takes only some types of target.
const fn target(types: &'static [&'static str]) -> [Field; 4] {
    [
        choice("type", "Target type", "目标类型", types).required(),
        text("averageUtilization", "Percent of the request", "占请求的百分比", Format::POSITIVE)
            .required()
            .when("type", &["Utilization"]),
        text("averageValue", "Average per pod", "每个容器组的平均值", Format::Quantity)
            .required()
            .when("type", &["AverageValue"]),
        text("value", "Total", "总值", Format::Quantity).required().when("type", &["Value"]),
    ]
}

const RESOURCE_TARGET: Field = group("target", &target(&["Utilization", "AverageValue"]));
const VALUE_TARGET: Field = group("target", &target(&["Value", "AverageValue"]));

const METRIC: Field = item(
    "Metric",
    "指标",
    &[
        choice("type", "Type", "类型", &["Resource", "ContainerResource", "Pods", "Object", "External"]).required(),
        group("resource", &[RESOURCE, RESOURCE_TARGET]).when("type", &["Resource"]),
        group(
            "containerResource",
            &[text("container", "Container", "容器", Format::Word).required(), RESOURCE, RESOURCE_TARGET],
        )
        .when("type", &["ContainerResource"]),
        group("pods", &[NAMED_METRIC, group("target", &target(&["AverageValue"]))]).when("type", &["Pods"]),
        group(
            "object",
            &[
                group(
                    "describedObject",
                    &[KIND, text("name", "Object name", "对象名称", Format::Word).required(), API_VERSION],
                ),
                NAMED_METRIC,
                VALUE_TARGET,
            ],
        )
        .when("type", &["Object"]),
        group("external", &[NAMED_METRIC, VALUE_TARGET]).when("type", &["External"]),
    ],
);

const WINDOW: Field =
    text("stabilizationWindowSeconds", "Stabilization window (s)", "稳定窗口（秒）", Format::Range(0, 3600));

const SELECT: Field = choice("selectPolicy", "Policy that applies", "策略选择", &["Max", "Min", "Disabled"]).or("Max");

const POLICIES: Field = rows(
    "policies",
    "Policies",
    "策略",
    &item(
        "Policy",
        "策略",
        &[
            text("value", "At most", "最多变动", Format::POSITIVE).required(),
            choice("type", "Unit", "单位", &["Pods", "Percent"]).required(),
            text("periodSeconds", "Within (s)", "周期（秒）", Format::Range(1, 1800)).required(),
        ],
    ),
);

const BEHAVIOUR: &[Field] = &[
    titled("scaleUp", "Scaling up", "扩容", &[WINDOW.or("0"), SELECT, POLICIES]),
    titled("scaleDown", "Scaling down", "缩容", &[WINDOW.or("300"), SELECT, POLICIES]),
];
