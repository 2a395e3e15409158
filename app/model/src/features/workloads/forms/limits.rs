//! The forms of what limits workloads: quotas and disruption budgets.

use super::previews::SELECTED_PODS;
use crate::base::text::{Label, Text};
use crate::form::metadata::{ANY_NAME, FOLDED, NAME, NAME_LOCK};
use crate::form::schema::{Field, Form, Width, choice, group, item, lock, map, optional, preview, rows, section, text};
use crate::form::suggest::Suggest;
use crate::form::{Context, Format, selector};
use crate::kube::quantity;
use crate::kube::views::ResourceQuota;
use crate::text;

const LIMIT: Field = item(
    "Limit",
    "限额",
    &[
        text("key", "Resource", "资源", Format::LabelKey).required().suggest(Suggest::Values(&[
            "requests.cpu",
            "requests.memory",
            "limits.cpu",
            "limits.memory",
            "requests.storage",
            "requests.nvidia.com/gpu",
            "pods",
            "services",
            "services.loadbalancers",
            "persistentvolumeclaims",
            "configmaps",
            "secrets",
            "count/deployments.apps",
        ])),
        text("value", "Limit", "上限", Format::Quantity).required().remark(used),
    ],
);

const SCOPE: Field = choice(
    "",
    "Scope",
    "范围",
    &["Terminating", "NotTerminating", "BestEffort", "NotBestEffort", "PriorityClass", "CrossNamespacePodAffinity"],
)
.required();

pub const QUOTA: Form = Form {
    title: Label("Quota", "资源配额"),
    api_version: "v1",
    kind: "ResourceQuota",
    root: group(
        "",
        &[
            NAME,
            map("spec.hard", "Limits", "限额", &LIMIT).help(
                "With a limit on CPU or memory, each new pod must state its own.",
                "限制 CPU 或内存后，每个新容器组都必须声明对应的用量。",
            ),
            section("spec", "Only some pods", "仅限部分容器组", &[rows("scopes", "", "", &SCOPE)]),
            FOLDED,
        ],
    ),
    locks: &[NAME_LOCK, lock("spec.scopes", Label("A quota keeps its scopes.", "资源配额创建后不能修改范围。"))],
    ..Form::GENERATED
};

fn used(limit: &Context) -> Option<Text> {
    let (quota, resource) = (ResourceQuota::of(limit.object()), limit.map_key());
    let used = quota.status().used().get(resource)?;
    let amounts = quantity::read(used).zip(quota.spec().hard().get(resource).and_then(quantity::read));
    Some(match amounts {
        Some((amount, most)) if amount > most => {
            text!("{used} in use, which is more than this.", "已用 {used}，超过了此上限。")
        }
        _ => text!("{used} in use.", "已用 {used}。"),
    })
}

pub const DISRUPTION_BUDGET: Form = Form {
    title: Label("Disruption budget", "中断预算"),
    api_version: "policy/v1",
    kind: "PodDisruptionBudget",
    blank: r#"{"spec":{"selector":{}}}"#,
    root: group(
        "",
        &[
            ANY_NAME,
            group(
                "spec",
                &[
                    text("maxUnavailable", "Max unavailable", "最大不可用数", Format::CountOrPercent)
                        .help("Pods, or a percentage such as 25%.", "容器组个数，或 25% 这样的百分比。"),
                    text("minAvailable", "Or min available", "或最小可用数", Format::CountOrPercent).check(only_one),
                    choice(
                        "unhealthyPodEvictionPolicy",
                        "Evict unready pods",
                        "驱逐未就绪的容器组",
                        &["IfHealthyBudget", "AlwaysAllow"],
                    )
                    .or("IfHealthyBudget")
                    .width(Width::Third),
                    optional(
                        "selector",
                        "Protect pods",
                        "保护容器组",
                        &[group("", selector::OF_PODS), preview(SELECTED_PODS)],
                    ),
                ],
            ),
            FOLDED,
        ],
    ),
    locks: &[NAME_LOCK],
    ..Form::GENERATED
};

fn only_one(least: &Context) -> Option<Text> {
    (!least.value().is_null() && !least.sibling_text("maxUnavailable").is_empty())
        .then(|| text!("Fill in only one of the two.", "二者只能填写其一。"))
}
