use super::sources::{CONFIG_MAP, FIELD_PATH, OPTIONAL, RESOURCE_REFERENCE, SECRET};
use crate::form::Format;
use crate::form::checks::unique;
use crate::form::schema::{Field, cards, choice, entry, flag, item, map, one_of, optional, reference, rows, text};
use crate::form::suggest::Suggest;
use crate::kube::resources::{SECRETS, VOLUME_CLAIMS};

pub const LIST: Field = cards(
    "volumes",
    "",
    "",
    &item(
        "Volume",
        "卷",
        &[text("name", "Name", "名称", Format::ShortName).required().check(unique), one_of("Type", "类型", SOURCES)],
    ),
)
.help("A container sees a volume once it is listed under its Mounts.", "在容器的“挂载”中引用之后，容器才能看到卷。");

const READ_ONLY: Field = flag("readOnly", "Read-only", "只读").or("false");
const DEFAULT_MODE: Field = text("defaultMode", "File mode", "文件权限", Format::Mode).or("0644");
const FILE: Field = text("path", "File", "文件", Format::Plain).required();
const MODE: Field = text("mode", "Mode", "权限", Format::Mode);

const KEYS: Field =
    rows("items", "Keys", "键", &item("Key", "键", &[text("key", "Key", "键", Format::Word).required(), FILE, MODE]))
        .help("With none listed, every key becomes a file.", "不指定时，每个键各成为一个文件。");

const POD_FILES: Field = rows(
    "items",
    "Files",
    "文件",
    &item(
        "File",
        "文件",
        &[
            FILE,
            one_of(
                "Source",
                "来源",
                &[
                    optional(
                        "fieldRef",
                        "Pod field",
                        "容器组字段",
                        &[FIELD_PATH.suggest(Suggest::Values(&[
                            "metadata.labels",
                            "metadata.annotations",
                            "metadata.name",
                            "metadata.namespace",
                            "metadata.uid",
                        ]))],
                    ),
                    optional("resourceFieldRef", "Container resource", "容器资源", RESOURCE_REFERENCE),
                ],
            ),
            MODE,
        ],
    ),
);

const PROJECTION: Field = one_of(
    "Type",
    "类型",
    &[
        optional("configMap", "ConfigMap", "ConfigMap", &[CONFIG_MAP, OPTIONAL, KEYS]),
        optional("secret", "Secret", "Secret", &[SECRET, OPTIONAL, KEYS]),
        optional("downwardAPI", "Downward API", "Downward API", &[POD_FILES]),
        optional(
            "serviceAccountToken",
            "Service account token",
            "服务账号令牌",
            &[
                FILE,
                text("audience", "Audience", "受众", Format::Plain),
                text("expirationSeconds", "Lifetime (s)", "有效期（秒）", Format::LARGE).or("3600"),
            ],
        ),
    ],
);

const HOST_PATH_TYPES: &[&str] =
    &["Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice"];

const SOURCES: &[Field] = &[
    optional(
        "persistentVolumeClaim",
        "PersistentVolumeClaim",
        "存储卷声明（PVC）",
        &[reference("claimName", "Claim", "存储卷声明", VOLUME_CLAIMS).required(), READ_ONLY],
    ),
    optional("configMap", "ConfigMap", "ConfigMap", &[CONFIG_MAP, OPTIONAL, DEFAULT_MODE, KEYS]),
    optional("secret", "Secret", "Secret", &[Field { path: "secretName", ..SECRET }, OPTIONAL, DEFAULT_MODE, KEYS]),
    optional(
        "emptyDir",
        "Empty directory",
        "临时目录（emptyDir）",
        &[
            choice("medium", "Medium", "介质", &["Memory", "HugePages"]),
            text("sizeLimit", "Size limit", "容量上限", Format::Bytes),
        ],
    ),
    optional(
        "hostPath",
        "Host path",
        "主机路径（hostPath）",
        &[
            text("path", "Path", "路径", Format::Plain).required(),
            choice("type", "Must be", "路径类型", HOST_PATH_TYPES),
        ],
    ),
    optional(
        "nfs",
        "NFS",
        "NFS",
        &[
            text("server", "Server", "服务器", Format::Word).required(),
            text("path", "Path", "路径", Format::Plain).required(),
            READ_ONLY,
        ],
    ),
    optional(
        "projected",
        "Projected",
        "投射卷",
        &[DEFAULT_MODE, cards("sources", "Sources", "来源", &item("Source", "来源", &[PROJECTION]))],
    ),
    optional("downwardAPI", "Downward API", "Downward API", &[DEFAULT_MODE, POD_FILES]),
    optional(
        "csi",
        "CSI",
        "CSI",
        &[
            reference("driver", "Driver", "驱动", "csidrivers.storage.k8s.io").required(),
            text("fsType", "File system", "文件系统", Format::Word),
            READ_ONLY,
            reference("nodePublishSecretRef.name", "Secret for the driver", "驱动使用的 Secret", SECRETS),
            map(
                "volumeAttributes",
                "Attributes",
                "属性",
                &item("Attribute", "属性", &entry(Format::Plain, Suggest::Nothing, Format::Verbatim, Suggest::Nothing)),
            ),
        ],
    ),
];
