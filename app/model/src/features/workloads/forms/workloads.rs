use super::{pod, selector};
use crate::base::text::Label;
use crate::features::configuration::forms::ACCESS_MODES;
use crate::form::Format;
use crate::form::checks::unique;
use crate::form::metadata::{self, NAME_LOCK};
use crate::form::schema::{
    Field, Form, Lock, Widget, Width, choice, field, group, item, lock, reference, section, tabs, text, titled,
};
use crate::kube::resources::{SERVICES, STORAGE_CLASSES};

const BLANK: &str = r#"{"spec":{"selector":{"matchLabels":{}},"template":{"spec":{"containers":[{}]}}}}"#;

const TEMPLATE: Field = pod::template("spec.template");

const REPLICAS: Field = text("replicas", "Replicas", "副本数", Format::COUNT)
    .or("1")
    .help("An autoscaler, if there is one, overrides this.", "如果配置了自动伸缩，将以它为准。");

const MIN_READY: Field = text("minReadySeconds", "Minimum ready time (s)", "最短就绪时间（秒）", Format::COUNT)
    .or("0")
    .help("How long a new pod must stay ready to count as available.", "新容器组须保持就绪多久才视为可用。");

const HISTORY: Field = text("revisionHistoryLimit", "Revisions to keep", "保留的历史版本数", Format::COUNT).or("10");

const UNAVAILABLE: Field = text("maxUnavailable", "Max unavailable", "最大不可用数", Format::CountOrPercent)
    .help("Pods, or a percentage such as 25%.", "容器组个数，或 25% 这样的百分比。");

const SURGE: Field = text("maxSurge", "Max surge", "最大超出数", Format::CountOrPercent);

/// With another strategy the whole object must go, including what the form has no field for.
const fn rolling_update(fields: &'static [Field]) -> Field {
    group("rollingUpdate", fields).when("type", &["", "RollingUpdate"])
}

const ROLLING_OR_ON_DELETE: Field = choice("type", "Update strategy", "更新策略", &["RollingUpdate", "OnDelete"])
    .or("RollingUpdate")
    .help("OnDelete replaces a pod only when you delete it.", "OnDelete 仅在您删除容器组后才替换它。");

pub const DAEMON_SET: Form = Form {
    title: Label("DaemonSet", "守护进程集"),
    api_version: "apps/v1",
    kind: "DaemonSet",
    blank: BLANK,
    root: tabs(&[
        metadata::TAB,
        titled("spec", "DaemonSet", "守护进程集", &[selector::WORKLOAD, DAEMON_SET_UPDATES]),
        TEMPLATE,
    ]),
    locks: &[NAME_LOCK, selector::LOCK],
    earlier_versions: &[],
    names_app: true,
};

const DAEMON_SET_UPDATES: Field = titled(
    "",
    "Updates",
    "更新",
    &[
        group(
            "updateStrategy",
            &[
                ROLLING_OR_ON_DELETE,
                rolling_update(&[
                    UNAVAILABLE.or("1"),
                    SURGE.or("0").help("Above 0, max unavailable must be 0.", "大于 0 时，最大不可用数须为 0。"),
                ]),
            ],
        ),
        MIN_READY,
        HISTORY,
    ],
);

pub const DEPLOYMENT: Form = Form {
    title: Label("Deployment", "部署"),
    api_version: "apps/v1",
    kind: "Deployment",
    blank: BLANK,
    root: tabs(&[
        metadata::TAB,
        titled("spec", "Deployment", "部署", &[REPLICAS, selector::WORKLOAD, DEPLOYMENT_UPDATES]),
        TEMPLATE,
    ]),
    locks: &[NAME_LOCK, selector::LOCK],
    earlier_versions: &[],
    names_app: true,
};

const DEPLOYMENT_UPDATES: Field = titled(
    "",
    "Updates",
    "更新",
    &[
        group(
            "strategy",
            &[
                choice("type", "Update strategy", "更新策略", &["RollingUpdate", "Recreate"])
                    .or("RollingUpdate")
                    .help("Recreate stops all old pods first.", "Recreate 会先停止全部旧容器组。"),
                rolling_update(&[UNAVAILABLE.or("25%"), SURGE.or("25%")]),
            ],
        ),
        MIN_READY,
        text("progressDeadlineSeconds", "Progress deadline (s)", "进度期限（秒）", Format::POSITIVE)
            .or("600")
            .help("With no progress for so long, a rollout counts as failed.", "超过此时间没有进展，更新即视为失败。"),
        HISTORY,
    ],
);

const fn fixed(path: &'static str) -> Lock {
    let reason = Label(
        "Kubernetes refuses to change this on an existing StatefulSet.",
        "Kubernetes 不允许修改已有有状态副本集的此项。",
    );
    lock(path, reason)
}

pub const STATEFUL_SET: Form = Form {
    title: Label("StatefulSet", "有状态副本集"),
    api_version: "apps/v1",
    kind: "StatefulSet",
    blank: BLANK,
    root: tabs(&[
        // Each pod has a label that holds this name and a hash of up to 11 more characters.
        metadata::tab(&metadata::fields(Format::Name(52))),
        titled("spec", "StatefulSet", "有状态副本集", STATEFUL_SET_FIELDS),
        titled("spec", "Claim templates", "存储卷声明模板", CLAIMS),
        TEMPLATE,
    ]),
    locks: &[
        NAME_LOCK,
        selector::LOCK,
        fixed("spec.serviceName"),
        fixed("spec.podManagementPolicy"),
        fixed("spec.volumeClaimTemplates"),
    ],
    earlier_versions: &[],
    names_app: true,
};

const PARTITION: Field = text("partition", "Partition", "分区", Format::COUNT)
    .or("0")
    .help("Pods with a lower ordinal keep the old revision.", "序号小于此值的容器组保持旧版本。");

const STATEFUL_SET_FIELDS: &[Field] = &[
    REPLICAS,
    reference("serviceName", "Service name", "服务名称", SERVICES)
        .help("The headless Service that gives each pod a DNS name.", "为每个容器组提供 DNS 名称的无头服务。"),
    choice("podManagementPolicy", "Pod management", "容器组管理策略", &["OrderedReady", "Parallel"]).or("OrderedReady"),
    selector::WORKLOAD,
    titled(
        "",
        "Updates",
        "更新",
        &[
            group("updateStrategy", &[ROLLING_OR_ON_DELETE, rolling_update(&[PARTITION])]),
            MIN_READY,
            // A negative limit keeps them all.
            Field { widget: Widget::Text(Format::Range(i32::MIN, i32::MAX)), ..HISTORY },
            text("ordinals.start", "First ordinal", "起始序号", Format::COUNT).or("0"),
        ],
    ),
];

const RETENTION: &[&str] = &["Retain", "Delete"];

const CLAIM: Field = item(
    "Claim template",
    "声明模板",
    &[
        text("metadata.name", "Name", "名称", Format::ShortName).required().check(unique),
        text("spec.resources.requests.storage", "Size", "容量", Format::Bytes).required(),
        reference("spec.storageClassName", "Storage class", "存储类", STORAGE_CLASSES),
        ACCESS_MODES,
        choice("spec.volumeMode", "Volume mode", "卷模式", &["Filesystem", "Block"])
            .or("Filesystem")
            .width(Width::Half),
        section("metadata", "Labels and annotations", "标签与注解", &[metadata::LABELS, metadata::ANNOTATIONS]),
    ],
);

const CLAIMS: &[Field] = &[
    field(
        "volumeClaimTemplates",
        "",
        "",
        Widget::Cards(&CLAIM, &[(CLAIM.label, r#"{"spec":{"accessModes":["ReadWriteOnce"]}}"#)]),
    )
    .help(
        "Each pod gets a claim of its own from each template. Containers mount it by the template's name.",
        "每个容器组按每个模板各得到一个存储卷声明。容器通过模板名称挂载它。",
    ),
    titled(
        "persistentVolumeClaimRetentionPolicy",
        "What becomes of the claims",
        "声明的保留策略",
        &[
            choice("whenDeleted", "When the StatefulSet is deleted", "删除有状态副本集时", RETENTION).or("Retain"),
            choice("whenScaled", "When it is scaled down", "缩容时", RETENTION).or("Retain"),
        ],
    ),
];
