use crate::form::Format;
use crate::form::schema::{Field, Width, choice, flag, group, item, rows, section, text};
use crate::form::suggest::Suggest;

const IDENTITY: Field = group(
    "",
    &[
        text("runAsUser", "Run as user", "运行用户 ID", Format::LARGE),
        text("runAsGroup", "Run as group", "运行组 ID", Format::LARGE),
        flag("runAsNonRoot", "Must not run as root", "禁止以 root 运行"),
    ],
);

const PROFILE_TYPES: &[&str] = &["RuntimeDefault", "Localhost", "Unconfined"];

const PROFILES: Field = section(
    "",
    "Seccomp, AppArmor and SELinux",
    "Seccomp、AppArmor 与 SELinux",
    &[
        group("seccompProfile", &[choice("type", "Seccomp profile", "Seccomp 配置", PROFILE_TYPES), LOCAL_PROFILE]),
        group("appArmorProfile", &[choice("type", "AppArmor profile", "AppArmor 配置", PROFILE_TYPES), LOCAL_PROFILE]),
        group(
            "seLinuxOptions",
            &[
                text("user", "SELinux user", "SELinux 用户", Format::Word).width(Width::Half),
                text("role", "SELinux role", "SELinux 角色", Format::Word).width(Width::Half),
                text("type", "SELinux type", "SELinux 类型", Format::Word).width(Width::Half),
                text("level", "SELinux level", "SELinux 级别", Format::Word).width(Width::Half),
            ],
        ),
    ],
);

const LOCAL_PROFILE: Field = text("localhostProfile", "Profile on the node", "节点上的配置", Format::Plain)
    .required()
    .when("type", &["Localhost"]);

const CAPABILITY: Field = text("", "Capability", "权能", Format::Word).suggest(Suggest::Values(&[
    "ALL",
    "BPF",
    "CHOWN",
    "DAC_OVERRIDE",
    "IPC_LOCK",
    "NET_ADMIN",
    "NET_BIND_SERVICE",
    "NET_RAW",
    "SETGID",
    "SETUID",
    "SYS_ADMIN",
    "SYS_PTRACE",
    "SYS_TIME",
]));

pub const CONTAINER: &[Field] = &[
    IDENTITY,
    flag("privileged", "Privileged", "特权模式").or("false"),
    flag("allowPrivilegeEscalation", "Allow privilege escalation", "允许提权").or("true"),
    flag("readOnlyRootFilesystem", "Read-only root file system", "只读根文件系统").or("false"),
    rows("capabilities.add", "Added capabilities", "增加的权能", &CAPABILITY).width(Width::Half),
    rows("capabilities.drop", "Dropped capabilities", "去除的权能", &CAPABILITY).width(Width::Half),
    PROFILES,
];

pub const POD: &[Field] = &[
    IDENTITY,
    text("fsGroup", "Group of the volumes", "卷的属组 ID", Format::LARGE),
    choice("fsGroupChangePolicy", "Change their ownership", "修改卷属组的时机", &["Always", "OnRootMismatch"])
        .or("Always"),
    rows("supplementalGroups", "Supplemental groups", "附加组", &text("", "Group", "组 ID", Format::LARGE)),
    rows(
        "sysctls",
        "Sysctls",
        "内核参数",
        &item(
            "Sysctl",
            "内核参数",
            &[text("name", "Name", "名称", Format::Word).required(), text("value", "Value", "值", Format::Plain)],
        ),
    ),
    PROFILES,
];
