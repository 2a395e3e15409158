//! The forms of ConfigMaps, Secrets and volume claims.

use serde_json::Value;

use crate::base::text::{Label, Text};
use crate::form::metadata::{FOLDED, NAME, NAME_LOCK};
use crate::form::schema::{
    Condition, Field, Form, Lock, Preview, Widget, Width, choice, field, flag, group, item, lock, preview, reference,
    rows, section, text, titled,
};
use crate::form::suggest::Suggest;
use crate::form::{Context, Format};
use crate::kube::resources::{STORAGE_CLASSES, VOLUMES};
use crate::kube::views::{PersistentVolumeClaim, Secret};
use crate::text;

/// The buttons that add keys from files and from `.env` text.
pub const DATA_TOOLS: Preview = Preview("data tools");
/// Of a Secret's `tls.crt`.
pub const CERTIFICATE: Preview = Preview("certificate");
/// Of a Secret's `.dockerconfigjson`.
pub const LOGINS: Preview = Preview("registry logins");

pub const TLS: &str = "kubernetes.io/tls";
const REGISTRY: &str = "kubernetes.io/dockerconfigjson";

const fn halves(value: Format) -> [Field; 2] {
    [text("key", "Key", "键", Format::DataKey).required(), text("value", "Value", "值", value).width(Width::Half)]
}

const TEXT_KEY: Field = item("Key", "键", &halves(Format::Content));
const BINARY_KEY: Field = item("Binary key", "二进制键", &halves(Format::Base64));
const SECRET_KEY: Field = item("Key", "键", &halves(Format::Base64));

const IMMUTABLE: Field = flag("immutable", "Immutable", "不可变")
    .or("false")
    .help("Once saved, the data can never be changed.", "保存后，数据将永远不能修改。");

const fn frozen(path: &'static str) -> Lock {
    let reason = Label("It is immutable. Delete it and create it anew.", "它是不可变的。请删除后重新创建。");
    Lock { applies: |object| object["immutable"] == true, ..lock(path, reason) }
}

pub const CONFIG_MAP: Form = Form {
    title: Label("ConfigMap", "配置字典"),
    api_version: "v1",
    kind: "ConfigMap",
    root: group(
        "",
        &[
            NAME,
            field("data", "Data", "数据", Widget::Map(&TEXT_KEY, &[])),
            preview(DATA_TOOLS),
            section("", "Binary data", "二进制数据", &[field("binaryData", "", "", Widget::Map(&BINARY_KEY, &[]))]),
            section("", "Protection", "保护", &[IMMUTABLE]),
            FOLDED,
        ],
    ),
    locks: &[NAME_LOCK, frozen("data"), frozen("binaryData"), frozen("immutable")],
    ..Form::GENERATED
};

const TYPE: Field = field(
    "type",
    "Type",
    "类型",
    Widget::Named(&[
        ("Opaque", Label("Keys and values", "键值对")),
        (TLS, Label("TLS certificate", "TLS 证书")),
        (REGISTRY, Label("Registry login", "镜像仓库登录信息")),
        ("kubernetes.io/basic-auth", Label("Basic auth (username, password)", "基本认证（username、password）")),
        ("kubernetes.io/ssh-auth", Label("SSH key (ssh-privatekey)", "SSH 密钥（ssh-privatekey）")),
    ]),
)
.width(Width::Half);

fn type_of(secret: &Value) -> &str {
    Secret::of(secret).type_()
}

const TLS_FIELDS: &[Field] = &[
    text("tls~1crt", "Certificate", "证书", Format::Base64)
        .required()
        .width(Width::Half)
        .help("In PEM, followed by its intermediates.", "PEM 格式，其后可跟中间证书。"),
    text("tls~1key", "Private key", "私钥", Format::Base64).required().width(Width::Half).help("In PEM.", "PEM 格式。"),
    Field { path: "tls~1crt", ..preview(CERTIFICATE) },
    field("", "Other keys", "其他键", Widget::Map(&SECRET_KEY, &["tls.crt", "tls.key"])),
];

const REGISTRY_FIELDS: &[Field] = &[
    Field { path: "~1dockerconfigjson", ..preview(LOGINS) },
    text("~1dockerconfigjson", "Docker configuration", "Docker 配置", Format::Base64)
        .required()
        .width(Width::Full)
        .help(
            "Made from the logins above, or a whole config.json.",
            "由上方的登录信息生成，也可以是完整的 config.json。",
        ),
    field("", "Other keys", "其他键", Widget::Map(&SECRET_KEY, &[".dockerconfigjson"])),
];

pub const SECRET: Form = Form {
    title: Label("Secret", "密文"),
    api_version: "v1",
    kind: "Secret",
    blank: r#"{"type":"Opaque"}"#,
    root: group(
        "",
        &[
            NAME,
            TYPE,
            titled("data", "Data", "数据", TLS_FIELDS).only(Condition::Object(|secret| type_of(secret) == TLS)),
            group("data", REGISTRY_FIELDS).only(Condition::Object(|secret| type_of(secret) == REGISTRY)),
            field("data", "Data", "数据", Widget::Map(&SECRET_KEY, &[]))
                .help("Type plain text. It is encoded for you.", "请填写明文，保存时会自动编码。")
                .only(Condition::Object(|secret| ![TLS, REGISTRY].contains(&type_of(secret)))),
            preview(DATA_TOOLS),
            // The API server would let it overwrite the data unseen.
            group("stringData", &[]),
            section("", "Protection", "保护", &[IMMUTABLE]),
            FOLDED,
        ],
    ),
    locks: &[
        NAME_LOCK,
        lock("type", Label("A Secret keeps its type.", "密文创建后不能修改类型。")),
        frozen("data"),
        frozen("immutable"),
    ],
    ..Form::GENERATED
};

pub const CLAIM_SIZE: &str = "spec.resources.requests.storage";

const ACCESS_MODE: Field =
    choice("", "Access mode", "访问模式", &["ReadWriteOnce", "ReadWriteOncePod", "ReadOnlyMany", "ReadWriteMany"])
        .required();

pub const ACCESS_MODES: Field =
    rows("spec.accessModes", "Access modes", "访问模式", &ACCESS_MODE).required().width(Width::Half);

pub const VOLUME_CLAIM: Form = Form {
    title: Label("Volume claim", "存储卷声明"),
    api_version: "v1",
    kind: "PersistentVolumeClaim",
    blank: r#"{"spec":{"accessModes":["ReadWriteOnce"]}}"#,
    root: group(
        "",
        &[
            NAME,
            text(CLAIM_SIZE, "Size", "容量", Format::Bytes).required().width(Width::Half).remark(capacity),
            text("spec.storageClassName", "Storage class", "存储类", Format::PlainOrEmpty)
                .suggest(Suggest::Names(STORAGE_CLASSES))
                .width(Width::Half)
                .help(
                    "Left empty, the default class. \"\" asks for a volume with no class.",
                    "留空则使用默认存储类。填写 \"\" 表示不属于任何存储类的卷。",
                ),
            ACCESS_MODES,
            choice("spec.volumeMode", "Volume mode", "卷模式", &["Filesystem", "Block"])
                .or("Filesystem")
                .width(Width::Half),
            section(
                "spec",
                "A certain volume",
                "指定存储卷",
                &[reference("volumeName", "Volume", "存储卷", VOLUMES).width(Width::Half)],
            ),
            FOLDED,
        ],
    ),
    locks: &[
        NAME_LOCK,
        Lock {
            path: "spec.storageClassName",
            applies: |claim| !claim["spec"]["storageClassName"].is_null(),
            ..CLAIM_LOCK
        },
        Lock { path: "spec.volumeName", applies: |claim| !claim["spec"]["volumeName"].is_null(), ..CLAIM_LOCK },
        Lock {
            except: &[CLAIM_SIZE, "spec.volumeAttributesClassName", "spec.storageClassName", "spec.volumeName"],
            ..CLAIM_LOCK
        },
    ],
    ..Form::GENERATED
};

const CLAIM_LOCK: Lock = lock("spec", Label("Fixed once the claim exists.", "声明创建后不能修改。"));

fn capacity(size: &Context) -> Option<Text> {
    let status = PersistentVolumeClaim::of(size.object()).status();
    match status.capacity().get("storage") {
        Some(now) => Some(text!(
            "The volume has {now}. It can grow if its storage class allows that, and never shrinks.",
            "存储卷当前为 {now}。存储类允许时可以扩容，但不能缩小。"
        )),
        None => status.exists().then(|| text!("Only a bound claim can be expanded.", "只有已绑定的声明才能扩容。")),
    }
}
