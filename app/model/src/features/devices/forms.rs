//! Claims, their templates and device classes. The API has two shapes of a request, so each kind has a form per version.

use serde_json::{Value, json};

use super::versions::{self, Version};
use crate::base::text::{Label, Text};
use crate::form::checks::{names_a_taint, unique};
use crate::form::metadata::{self, ANNOTATIONS, LABELS, NAME_LOCK};
use crate::form::schema::{
    Condition, Field, Form, Lock, Preview, Widget, Width, cards, choice, field, group, item, lock, map, one_of,
    preview, rows, section, text, titled,
};
use crate::form::suggest::Suggest;
use crate::form::{Context, Draft, Format};
use crate::kube::dra;
use crate::kube::views::{ResourceClaim, ResourceClaimTemplate};
use crate::text;

pub const RESOURCE_CLAIM: Form = Form { earlier_versions: &earlier_versions(CLAIM, FLAT_CLAIM), ..CLAIM };
pub const RESOURCE_CLAIM_TEMPLATE: Form =
    Form { earlier_versions: &earlier_versions(TEMPLATE, FLAT_TEMPLATE), ..TEMPLATE };
pub const DEVICE_CLASS: Form = Form { earlier_versions: &earlier_versions(CLASS, CLASS), ..CLASS };

/// Of a claim's request, or of one of its alternatives.
pub const REQUEST_PREVIEW: Preview = Preview("device request");
/// Of a DeviceClass's spec.
pub const CLASS_PREVIEW: Preview = Preview("device class");

/// A new template that asks for one device of a class.
pub fn requesting(draft: Draft, class: &str) -> Draft {
    let mut request = json!({"deviceClassName": class, "allocationMode": "ExactCount", "count": 1});
    if !Version::of(draft.form.api_version).is_some_and(Version::is_old) {
        request = json!({"exactly": request});
    }
    request["name"] = "device".into();
    draft.starting_with("spec", json!({"spec": {"devices": {"requests": [request]}}}))
}

const fn earlier_versions(nested: Form, flat: Form) -> [Form; 3] {
    [
        Form { api_version: "resource.k8s.io/v1beta2", ..nested },
        Form { api_version: "resource.k8s.io/v1beta1", ..flat },
        Form { api_version: "resource.k8s.io/v1alpha3", ..flat },
    ]
}

const CLAIM: Form = Form {
    title: Label("ResourceClaim", "资源声明"),
    api_version: "resource.k8s.io/v1",
    kind: "ResourceClaim",
    blank: "{}",
    root: group("", &[BASICS, titled("spec.devices", "Devices", "设备", NESTED)]),
    locks: &[NAME_LOCK, SPEC_LOCK],
    earlier_versions: &[],
    names_app: true,
};

const TEMPLATE: Form = Form {
    title: Label("ResourceClaimTemplate", "资源声明模板"),
    kind: "ResourceClaimTemplate",
    root: group("", &[BASICS, titled("spec.spec.devices", "Template spec", "模板规约", NESTED), CLAIM_METADATA]),
    ..CLAIM
};

const FLAT_CLAIM: Form =
    Form { root: group("", &[BASICS, titled("spec.devices", "Devices", "设备", FLAT)]), ..CLAIM };

const FLAT_TEMPLATE: Form = Form {
    root: group("", &[BASICS, titled("spec.spec.devices", "Template spec", "模板规约", FLAT), CLAIM_METADATA]),
    ..TEMPLATE
};

const CLASS: Form = Form {
    title: Label("DeviceClass", "设备类"),
    kind: "DeviceClass",
    root: group(
        "",
        &[
            group("metadata", &[metadata::name(Format::NAME), LABELS, ANNOTATIONS]),
            titled(
                "spec",
                "Devices",
                "设备",
                &[
                    SELECTORS.help(
                        "CEL expressions that a device must all satisfy, such as device.driver == \"gpu.example.com\".",
                        "设备必须满足全部 CEL 表达式，例如 device.driver == \"gpu.example.com\"。",
                    ),
                    preview(CLASS_PREVIEW),
                    section("", "Driver configuration", "驱动配置", &[cards("config", "", "", &config(&[OPAQUE]))]),
                ],
            ),
        ],
    ),
    locks: &[NAME_LOCK],
    ..CLAIM
};

const BASICS: Field = group("metadata", &metadata::fields(Format::NAME));

const CLAIM_METADATA: Field =
    section("spec.metadata", "Labels and annotations of its claims", "所生成声明的标签和注解", &[LABELS, ANNOTATIONS]);

const SPEC_LOCK: Lock = lock(
    "spec",
    Label(
        "Kubernetes does not let this change. Use “Duplicate” on its page to make a changed copy.",
        "Kubernetes 不允许修改这部分内容。请在其详情页通过“复制”创建一个修改后的副本。",
    ),
);

const NESTED: &[Field] = &[
    cards(
        "requests",
        "Requests",
        "设备请求",
        &item("Request", "请求", &[NAME, one_of("Takes", "选择方式", REQUEST_TYPES)]),
    )
    .adding(&[(Label("Request", "请求"), r#"{"exactly":{"allocationMode":"ExactCount","count":1}}"#)])
    .required(),
    CONSTRAINTS,
    CONFIG,
];

const FLAT: &[Field] = &[
    cards("requests", "Requests", "设备请求", &item("Request", "请求", &[NAME, DEVICE_REQUEST]))
        .adding(&[(Label("Request", "请求"), ONE_DEVICE)])
        .required(),
    CONSTRAINTS,
    CONFIG,
];

const ONE_DEVICE: &str = r#"{"allocationMode":"ExactCount","count":1}"#;
const NAME: Field = text("name", "Request name", "请求名", Format::ShortName).required().check(unique);

const REQUEST_TYPES: &[Field] = &[
    field("exactly", "Devices of one class", "同一类设备", Widget::Optional(&[DEVICE_REQUEST], ONE_DEVICE)),
    field(
        "firstAvailable",
        "The first alternative that fits",
        "第一个可满足的备选项",
        Widget::Optional(&[ALTERNATIVES], r#"[{"allocationMode":"ExactCount","count":1}]"#),
    ),
];

const ALTERNATIVES: Field = cards(
    "",
    "Alternatives",
    "备选项",
    &item("Alternative", "备选项", &[Field { label: Label("Alternative name", "备选项名称"), ..NAME }, DEVICE_REQUEST]),
)
.adding(&[(Label("Alternative", "备选项"), ONE_DEVICE)])
.help("They are tried from the top down.", "按从上到下的顺序尝试。");

const MODES: &[(&str, Label)] =
    &[("ExactCount", Label("A number of devices", "指定数量")), ("All", Label("All that match", "全部匹配的设备"))];

const DEVICE_REQUEST: Field = group(
    "",
    &[
        text("deviceClassName", "Device class", "设备类", Format::NAME)
            .suggest(Suggest::Names(dra::CLASSES))
            .required(),
        field("allocationMode", "How many", "分配方式", Widget::Named(MODES)),
        text("count", "Count", "数量", Format::AtLeast(1)).or("1").when("allocationMode", &["", "ExactCount"]),
        SELECTORS.help(
            "CEL expressions that narrow the class, such as device.attributes[\"gpu.example.com\"].model == \"a100\".",
            "用 CEL 表达式进一步筛选设备，例如 device.attributes[\"gpu.example.com\"].model == \"a100\"。",
        ),
        CAPACITY,
        TOLERATIONS,
        preview(REQUEST_PREVIEW),
    ],
);

const SELECTORS: Field = rows(
    "selectors",
    "Selectors",
    "选择器",
    &item("Selector", "选择器", &[text("cel.expression", "CEL expression", "CEL 表达式", Format::Verbatim).required()]),
);

const CAPACITY: Field = map(
    "capacity.requests",
    "Capacity",
    "容量",
    &item(
        "Capacity request",
        "容量请求",
        &[text("key", "Name", "名称", Format::Word).required(), text("value", "Amount", "数量", Format::Quantity).required()],
    ),
)
.help(
    "Its share of a device that several claims can hold, such as memory 10Gi. Any other device must have at least this much.",
    "在可由多个声明共享的设备上占用的份额，例如 memory 10Gi。其他设备则至少须具备这么多容量。",
)
.only(Condition::Kept(gated_fields));

const TOLERATIONS: Field = rows(
    "tolerations",
    "Tolerations",
    "容忍度",
    &item(
        "Toleration",
        "容忍度",
        &[
            text("key", "Taint key", "污点键", Format::LabelKey).width(Width::Half).check(names_a_taint),
            choice("operator", "Operator", "操作符", &["Equal", "Exists"]).or("Equal"),
            text("value", "Value", "值", Format::LabelValue).when("operator", &["", "Equal"]),
            choice("effect", "Effect", "效果", &["NoSchedule", "NoExecute"]),
            text("tolerationSeconds", "For (s)", "容忍时长（秒）", Format::INTEGER).when("effect", &["NoExecute"]),
        ],
    ),
)
.help("Device taints that do not keep a device from this request.", "此请求可以容忍的设备污点。")
.only(Condition::Kept(gated_fields));

fn gated_fields(form: &Form) -> Value {
    let exactly = json!({"deviceClassName": "any", "tolerations": [{"operator": "Exists"}], "capacity": {"requests": {"any": "1"}}});
    let spec = json!({"devices": {"requests": [{"name": "any", "exactly": exactly}]}});
    let claim = json!({"apiVersion": "resource.k8s.io/v1", "kind": "ResourceClaim", "spec": spec});
    let spec = versions::convert(&claim, form.api_version).unwrap_or(claim)["spec"].take();
    if form.kind == "ResourceClaim" { spec } else { json!({"spec": spec}) }
}

const REQUEST_NAMES: Field = rows(
    "requests",
    "Only these requests",
    "仅限这些请求",
    &text("", "Request", "请求", Format::Word).check(names_a_request),
)
.adding(&[(Label("Request name", "请求名"), r#""""#)]);

const CONSTRAINTS: Field = section(
    "",
    "Constraints",
    "约束",
    &[cards(
        "constraints",
        "",
        "",
        &item(
            "Constraint",
            "约束",
            &[
                text("matchAttribute", "Attribute that must be equal", "必须相同的属性", Format::Word)
                    .width(Width::Half)
                    .help("With its domain, as in gpu.example.com/numa.", "需带域名，例如 gpu.example.com/numa。"),
                REQUEST_NAMES,
            ],
        ),
    )],
);

const OPAQUE: Field = group(
    "opaque",
    &[
        text("driver", "Driver", "驱动", Format::Word).required().width(Width::Half),
        text("parameters", "Parameters (YAML)", "参数（YAML）", Format::Yaml).required().width(Width::Full),
    ],
);

const fn config(fields: &'static [Field]) -> Field {
    item("Configuration", "配置", fields)
}

const CONFIG: Field =
    section("", "Driver configuration", "驱动配置", &[cards("config", "", "", &config(&[OPAQUE, REQUEST_NAMES]))]);

fn names_a_request(field: &Context) -> Option<Text> {
    let name = field.value().as_str()?;
    let request = name.split('/').next().unwrap_or_default();
    let specs = [ResourceClaim::of(field.object()).spec(), ResourceClaimTemplate::of(field.object()).spec().spec()];
    let known = specs.iter().flat_map(|spec| spec.devices().requests()).any(|one| one.name() == request);
    (!known).then(|| text!("No request is named “{request}”.", "没有名为 “{request}” 的请求。"))
}
