use super::sources::{CONFIG_MAP, FIELD_PATH, OPTIONAL, RESOURCE_REFERENCE, SECRET};
use super::{claims, health, security};
use crate::base::text::{Label, Text};
use crate::form::checks::{unique, used_twice};
use crate::form::schema::{
    Field, Widget, Width, cards, choice, field, flag, group, item, one_of, optional, rows, section, text,
};
use crate::form::suggest::{Suggest, SuggestionQuery, Suggestions};
use crate::form::{Context, Format};
use crate::kube::resources::{CONFIG_MAPS, SECRETS};
use crate::kube::views::{PodSpec, StatefulSet};
use crate::text;

pub const LISTS: &[Field] = &[
    cards("containers", "Work containers", "工作容器", &item("Container", "容器", &[IDENTITY, RUNNING, HEALTH, SECURITY]))
        .required(),
    field(
        "initContainers",
        "Init and sidecar containers",
        "初始化容器与边车容器",
        Widget::Cards(
            &item("Init container", "初始化容器", &[IDENTITY, ROLE, RUNNING, HEALTH.when("restartPolicy", &["Always"]), SECURITY]),
            &[(Label("Init container", "初始化容器"), "{}"), (Label("Sidecar", "边车容器"), r#"{"restartPolicy":"Always"}"#)],
        ),
    )
    .help(
        "They start in this order, before the work containers. An init container runs to its end; a sidecar keeps running.",
        "它们按此顺序先于工作容器启动。初始化容器运行到结束，边车容器则持续运行。",
    ),
];

const IDENTITY: Field = group(
    "",
    &[
        text("name", "Name", "名称", Format::ShortName).required().check(unique_container),
        text("image", "Image", "镜像", Format::Image).required(),
        choice("imagePullPolicy", "Pull policy", "拉取策略", &["Always", "IfNotPresent", "Never"]),
    ],
);

const ROLE: Field = field(
    "restartPolicy",
    "Role",
    "类型",
    Widget::Named(&[("", Label("Init container", "初始化容器")), ("Always", Label("Sidecar", "边车容器"))]),
);

const RUNNING: Field = group(
    "",
    &[
        section("", "Command and arguments", "启动命令与参数", COMMAND),
        section("", "Ports", "端口", &[rows("ports", "", "", &PORT)]),
        section("", "Environment", "环境变量", ENVIRONMENT),
        section("resources", "Resources", "资源", RESOURCES),
        section("", "Mounts", "挂载", &[rows("volumeMounts", "", "", &MOUNT)]),
    ],
);

const HEALTH: Field = group("", &[health::PROBES, health::HOOKS]);

const SECURITY: Field = section("securityContext", "Security context", "安全上下文", security::CONTAINER);

const COMMAND: &[Field] = &[
    health::COMMAND.help(
        "Replaces the image's entry point. One word to a row: no shell splits or unquotes them.",
        "替换镜像的入口命令。每行一个词，不会经 Shell 拆分或去除引号。",
    ),
    rows("args", "Arguments", "参数", &text("", "Argument", "参数", Format::Verbatim)),
    text("workingDir", "Working directory", "工作目录", Format::Plain).width(Width::Half),
];

const PORT: Field = item(
    "Port",
    "端口",
    &[
        text("containerPort", "Container port", "容器端口", Format::PORT_NUMBER).required(),
        text("name", "Name", "名称", Format::PortName).check(unique),
        choice("protocol", "Protocol", "协议", &["TCP", "UDP", "SCTP"]).or("TCP"),
        text("hostPort", "Host port", "主机端口", Format::Range(0, 65535)),
    ],
);

const KEY: Field = text("key", "Key", "键", Format::Word).required();

const VARIABLE: Field = item(
    "Variable",
    "变量",
    &[
        text("name", "Name", "名称", Format::Plain).required(),
        one_of(
            "Source",
            "来源",
            &[
                text("value", "Value", "值", Format::Verbatim),
                optional(
                    "valueFrom.configMapKeyRef",
                    "ConfigMap key",
                    "ConfigMap 的键",
                    &[CONFIG_MAP, KEY.suggest(Suggest::With(|key| keys_of(CONFIG_MAPS, key))), OPTIONAL],
                ),
                optional(
                    "valueFrom.secretKeyRef",
                    "Secret key",
                    "Secret 的键",
                    &[SECRET, KEY.suggest(Suggest::With(|key| keys_of(SECRETS, key))), OPTIONAL],
                ),
                optional("valueFrom.fieldRef", "Pod field", "容器组字段", &[FIELD_PATH]),
                optional("valueFrom.resourceFieldRef", "Container resource", "容器资源", RESOURCE_REFERENCE),
            ],
        ),
    ],
);

const ENVIRONMENT: &[Field] = &[
    rows("env", "Variables", "变量", &VARIABLE),
    rows(
        "envFrom",
        "Every key of a ConfigMap or Secret",
        "引入 ConfigMap 或 Secret 的全部键",
        &item(
            "Source",
            "来源",
            &[
                one_of(
                    "Type",
                    "类型",
                    &[
                        optional("configMapRef", "ConfigMap", "ConfigMap", &[CONFIG_MAP, OPTIONAL]),
                        optional("secretRef", "Secret", "Secret", &[SECRET, OPTIONAL]),
                    ],
                ),
                text("prefix", "Prefix", "前缀", Format::Plain),
            ],
        ),
    ),
];

const EXTENDED: Widget = Widget::Map(
    &item(
        "Resource",
        "资源",
        &[
            text("key", "Resource", "资源", Format::LabelKey).required().suggest(Suggest::Values(&[
                "ephemeral-storage",
                "hugepages-2Mi",
                "hugepages-1Gi",
                "nvidia.com/gpu",
            ])),
            text("value", "Amount", "数量", Format::Quantity).required(),
        ],
    ),
    &["cpu", "memory"],
);

const RESOURCES: &[Field] = &[
    text("requests.cpu", "CPU request", "CPU 请求", Format::Quantity)
        .width(Width::Half)
        .help("In cores: 0.5 and 500m are the same.", "单位为核，0.5 即 500m。"),
    text("limits.cpu", "CPU limit", "CPU 限制", Format::Quantity).width(Width::Half),
    text("requests.memory", "Memory request", "内存请求", Format::Bytes)
        .width(Width::Half)
        .help("Such as 128Mi or 1.5Gi.", "例如 128Mi 或 1.5Gi。"),
    text("limits.memory", "Memory limit", "内存限制", Format::Bytes).width(Width::Half),
    field("requests", "Other requests", "其他资源请求", EXTENDED).width(Width::Half),
    field("limits", "Other limits", "其他资源限制", EXTENDED).width(Width::Half),
    claims::OF_CONTAINER,
];

const MOUNT: Field = item(
    "Mount",
    "挂载",
    &[
        text("name", "Volume", "卷", Format::ShortName)
            .required()
            .suggest(Suggest::With(|name| Suggestions::Known(volume_names(name))))
            .check(names_a_volume),
        text("mountPath", "Mount path", "挂载路径", Format::Plain).width(Width::Half).required().check(unique),
        text("subPath", "Sub-path", "子路径", Format::Plain),
        flag("readOnly", "Read-only", "只读").or("false"),
        choice("mountPropagation", "Propagation", "挂载传播", &["None", "HostToContainer", "Bidirectional"]).or("None"),
    ],
);

/// Containers of all roles share one set of names.
fn unique_container(field: &Context) -> Option<Text> {
    let (name, (pod, list)) = (field.value().as_str()?, field.outermost_list());
    let taken = list == "initContainers" && PodSpec::of(pod).containers().iter().any(|other| other.name() == name);
    if taken { Some(used_twice(name)) } else { unique(field) }
}

/// The keys of the ConfigMap or Secret that the sibling `name` names.
fn keys_of(resource: &str, key: &Context) -> Suggestions {
    match key.sibling_text("name") {
        name if name.is_empty() => Suggestions::Known(Vec::new()),
        name => Suggestions::Ask(SuggestionQuery::Keys { resource: resource.to_owned(), name }),
    }
}

/// A StatefulSet's claim templates are volumes too.
fn volume_names(field: &Context) -> Vec<String> {
    let volumes = PodSpec::of(field.outermost_list().0).volumes().iter().map(|volume| volume.name());
    let claims = StatefulSet::of(field.object()).spec().volume_claim_templates();
    let names = volumes.chain(claims.iter().map(|claim| claim.metadata().name()));
    names.filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

fn names_a_volume(field: &Context) -> Option<Text> {
    let name = field.value().as_str()?;
    let known = volume_names(field).iter().any(|volume| volume == name);
    (!known).then(|| {
        text!("There is no volume “{name}”. Add it under Volumes.", "没有名为 “{name}” 的卷，请在“卷”中添加。")
    })
}
