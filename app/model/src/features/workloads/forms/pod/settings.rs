use super::{claims, scheduling, security};
use crate::features::workloads::forms::previews;
use crate::form::Format;
use crate::form::checks::unique;
use crate::form::schema::{Condition, Field, Width, choice, flag, item, preview, reference, rows, section, text};
use crate::kube::resources::{SECRETS, SERVICE_ACCOUNTS};

pub const FIELDS: &[Field] = &[
    preview(previews::NODE_COVERAGE).only(Condition::Kinds(&["DaemonSet"])),
    scheduling::NODE_SELECTOR,
    scheduling::TOLERATIONS,
    scheduling::NODE_AFFINITY,
    scheduling::POD_AFFINITY,
    scheduling::POD_ANTI_AFFINITY,
    scheduling::SPREAD,
    section("", "Scheduling gates", "调度门", &[GATES]),
    claims::OF_POD,
    section("", "Priority and lifetime", "优先级与生命周期", LIFETIME),
    section("", "Service account and pull secrets", "服务账号与镜像拉取凭据", IDENTITY),
    section("", "Host namespaces", "主机命名空间", HOST),
    section("", "DNS and host aliases", "DNS 与主机别名", DNS),
    section("securityContext", "Pod security context", "容器组安全上下文", security::POD),
];

/// A workload's pods always restart, and a Job has this choice on its own tab.
const BARE_POD: Condition = Condition::Kinds(&["Pod"]);

const GATES: Field = rows(
    "schedulingGates",
    "",
    "",
    &item(
        "Gate",
        "调度门",
        &[text("name", "Name", "名称", Format::LabelKey).width(Width::Half).required().check(unique)],
    ),
)
.help(
    "A new pod is not scheduled until each gate is removed, by a controller or with Release.",
    "在每个调度门被控制器移除或被手动放行之前，新的容器组不会被调度。",
);

const LIFETIME: &[Field] = &[
    reference("priorityClassName", "Priority class", "优先级类", "priorityclasses.scheduling.k8s.io"),
    text("schedulerName", "Scheduler", "调度器", Format::Word).or("default-scheduler"),
    reference("runtimeClassName", "Runtime class", "运行时类", "runtimeclasses.node.k8s.io"),
    text("terminationGracePeriodSeconds", "Grace period (s)", "终止宽限期（秒）", Format::INTEGER)
        .or("30")
        .help("From SIGTERM to SIGKILL.", "从 SIGTERM 到 SIGKILL 的时间。"),
    choice("restartPolicy", "Restart policy", "重启策略", &["Always", "OnFailure", "Never"])
        .or("Always")
        .only(BARE_POD),
    text("activeDeadlineSeconds", "Deadline (s)", "最长运行时间（秒）", Format::LARGE).only(BARE_POD),
];

const IDENTITY: &[Field] = &[
    reference("serviceAccountName", "Service account", "服务账号", SERVICE_ACCOUNTS)
        .or("default")
        .alias("serviceAccount"),
    flag("automountServiceAccountToken", "Mount its token", "挂载其令牌"),
    rows(
        "imagePullSecrets",
        "Image pull secrets",
        "镜像拉取凭据",
        &item("Pull secret", "拉取凭据", &[reference("name", "Secret", "Secret", SECRETS)]),
    ),
];

const HOST: &[Field] = &[
    flag("hostNetwork", "Host network", "主机网络").or("false"),
    flag("hostPID", "Host PID", "主机 PID").or("false"),
    flag("hostIPC", "Host IPC", "主机 IPC").or("false"),
    flag("shareProcessNamespace", "Containers share processes", "容器间共享进程").or("false"),
];

const DNS: &[Field] = &[
    choice("dnsPolicy", "DNS policy", "DNS 策略", &["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"])
        .or("ClusterFirst"),
    text("hostname", "Host name", "主机名", Format::ShortName),
    text("subdomain", "Subdomain", "子域名", Format::ShortName),
    rows("dnsConfig.nameservers", "Name servers", "域名服务器", &text("", "Name server", "域名服务器", Format::Word))
        .width(Width::Half),
    rows("dnsConfig.searches", "Search domains", "搜索域", &text("", "Search domain", "搜索域", Format::Word))
        .width(Width::Half),
    rows(
        "dnsConfig.options",
        "Resolver options",
        "解析选项",
        &item(
            "Option",
            "选项",
            &[text("name", "Name", "名称", Format::Word).required(), text("value", "Value", "值", Format::Word)],
        ),
    ),
    rows(
        "hostAliases",
        "Host aliases",
        "主机别名",
        &item(
            "Host alias",
            "主机别名",
            &[
                text("ip", "IP address", "IP 地址", Format::Word).required(),
                rows("hostnames", "Host names", "主机名", &text("", "Host name", "主机名", Format::NAME)),
            ],
        ),
    )
    .help("Lines for the pod's /etc/hosts.", "写入容器组的 /etc/hosts。"),
];
