//! The kinds of problem. A code's id is stable: docs/problems.md lists them, and people search for them.

use serde::{Deserialize, Serialize};

use crate::base::text::Label;
use crate::kube::health::Health;

/// The worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Severity {
    Failing,
    Warning,
    /// Suspicious, but it may be deliberate. It colours and counts nothing.
    Hint,
    /// Explains a normal state, on the object's own page alone.
    Note,
}

impl Severity {
    /// `None` for what colours nothing.
    pub fn health(self) -> Option<Health> {
        match self {
            Self::Failing => Some(Health::Failing),
            Self::Warning => Some(Health::Warning),
            Self::Hint | Self::Note => None,
        }
    }

    pub fn is_problem(self) -> bool {
        self.health().is_some()
    }
}

macro_rules! codes {
    ($($name:ident: $id:literal, $severity:ident, $en:literal, $zh:literal, $advice_en:literal, $advice_zh:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Code {
            $(#[serde(rename = $id)] $name,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn id(self) -> &'static str {
                [$($id,)*][self as usize]
            }

            /// Unless a rule says otherwise.
            pub fn severity(self) -> Severity {
                [$(Severity::$severity,)*][self as usize]
            }

            pub fn title(self) -> Label {
                [$(Label($en, $zh),)*][self as usize]
            }

            /// What to do next.
            pub fn advice(self) -> Label {
                [$(Label($advice_en, $advice_zh),)*][self as usize]
            }
        }
    };
}

codes! {
    Unschedulable: "unschedulable", Failing, "No node fits", "没有合适的节点",
        "Relax what excludes the nodes, or add a node that meets it.", "放宽排除这些节点的条件，或添加满足条件的节点。";
    NoScheduler: "no-scheduler", Failing, "No scheduler at work", "没有调度器在工作",
        "Correct the scheduler's name, or start that scheduler.", "更正调度器名称，或启动该调度器。";
    Gated: "gated", Hint, "Held by a scheduling gate", "被调度门拦住",
        "Release the gates when the pod may start.", "可以启动时请放行调度门。";
    NoNodeMatches: "no-node-matches", Hint, "Matches no node", "没有匹配的节点",
        "If it should run somewhere, compare its selector, affinity and tolerations with the nodes.", "如果它应当运行，请对照节点检查其选择器、亲和性与容忍。";
    ClaimMissing: "claim-missing", Failing, "Volume claim is missing", "存储卷声明不存在",
        "Create the claim, or correct its name.", "创建该声明，或更正名称。";
    ClassMissing: "class-missing", Failing, "Storage class is missing", "存储类不存在",
        "Create the class, or make the claim again with one that exists.", "创建该存储类，或改用已有的存储类重建声明。";
    NoDefaultClass: "no-default-class", Failing, "No default storage class", "没有默认存储类",
        "Mark a class as the default, or make the claim again with a class.", "将一个存储类设为默认，或指定存储类后重建声明。";
    NoProvisioner: "no-provisioner", Failing, "No volume is provisioned", "存储卷未被供应",
        "Check that the provisioner is installed and runs, and read its log.", "确认供应程序已安装并在运行，并查看其日志。";
    NoVolumeMatches: "no-volume-matches", Failing, "No volume matches", "没有匹配的存储卷",
        "Add a volume that matches, or make the claim again to fit one.", "添加匹配的存储卷，或按现有存储卷重建声明。";
    VolumeLost: "volume-lost", Failing, "Volume is lost", "存储卷已丢失",
        "Restore the volume under its name, or make the claim again.", "以原名恢复存储卷，或重建声明。";
    VolumeHeld: "volume-held", Failing, "Volume is held elsewhere", "存储卷被占用",
        "Stop the pod that holds it. A Deployment needs one replica, and the Recreate strategy.", "停止占用它的容器组。部署只能有一个副本，且需使用 Recreate 策略。";
    ImageNotFound: "image-not-found", Failing, "Image not found", "镜像不存在",
        "Correct the image's name or tag, or push it.", "更正镜像名称或标签，或推送该镜像。";
    ImageUnauthorized: "image-unauthorized", Failing, "Image not authorised", "无权拉取镜像",
        "Add a pull secret for this registry, or renew its credentials.", "为该镜像仓库添加拉取密文，或更新其凭据。";
    ImageUnreachable: "image-unreachable", Failing, "Registry unreachable", "无法连接镜像仓库",
        "Check the registry's name, and the node's way to it.", "检查镜像仓库的名称，以及节点到它的网络。";
    ImagePull: "image-pull", Failing, "Image cannot be pulled", "无法拉取镜像",
        "Check the image's name and its pull policy.", "检查镜像名称及拉取策略。";
    PullSecretMissing: "pull-secret-missing", Failing, "Pull secret is missing", "镜像拉取密文不存在",
        "Create the Secret, or correct its name.", "创建该密文，或更正名称。";
    ConfigMapMissing: "config-map-missing", Failing, "ConfigMap is missing", "配置字典不存在",
        "Create the ConfigMap, or correct its name.", "创建该配置字典，或更正名称。";
    SecretMissing: "secret-missing", Failing, "Secret is missing", "密文不存在",
        "Create the Secret, or correct its name.", "创建该密文，或更正名称。";
    KeyMissing: "key-missing", Failing, "Key is missing", "键不存在",
        "Add the key, or correct its name.", "添加该键，或更正名称。";
    StaleConfiguration: "stale-configuration", Hint, "Started before its configuration changed", "启动后配置发生了变化",
        "If they should have the new values, restart them.", "如需使用新的值，请重启它们。";
    AccountMissing: "account-missing", Failing, "Service account is missing", "服务账号不存在",
        "Create the account, or correct its name.", "创建该服务账号，或更正名称。";
    CannotStart: "cannot-start", Failing, "Container cannot start", "容器无法启动",
        "Check the container's command, mounts and security context.", "检查容器的命令、挂载与安全上下文。";
    SetUpFails: "set-up-fails", Warning, "Pod cannot be set up", "容器组无法就位",
        "Mend what the node names, in the pod's volumes or on the node.", "根据节点的说明，修正容器组的存储卷或节点本身。";
    Crash: "crash", Failing, "Container crashes", "容器崩溃",
        "Read the log of the run that failed.", "查看失败那次运行的日志。";
    PostStartHook: "post-start-hook", Failing, "Hook after start fails", "启动后钩子失败",
        "Correct the hook, or remove it.", "更正或移除该钩子。";
    OutOfMemory: "out-of-memory", Failing, "Out of memory", "内存不足",
        "Raise the memory limit, or have the program use less.", "调高内存限制，或减少程序的内存占用。";
    RecentOutOfMemory: "recent-out-of-memory", Hint, "Recently out of memory", "最近发生过内存不足",
        "If it happens again, raise the memory limit.", "如果再次发生，请调高内存限制。";
    ReadinessProbe: "readiness-probe", Warning, "Readiness probe fails", "就绪探针失败",
        "Correct the probe, or read the log for why the program does not answer.", "更正探针，或从日志中查找程序无响应的原因。";
    StartupProbe: "startup-probe", Failing, "Startup probe fails", "启动探针失败",
        "Correct the probe, or give the program longer to start.", "更正探针，或给程序更长的启动时间。";
    LivenessProbe: "liveness-probe", Failing, "Liveness probe fails", "存活探针失败",
        "Correct the probe, or read the log for why the program stops answering.", "更正探针，或从日志中查找程序停止响应的原因。";
    InitRunning: "init-running", Hint, "Init container does not finish", "初始化容器未结束",
        "Read its log for what it waits for.", "从日志中查看它在等待什么。";
    Evicted: "evicted", Warning, "Pod was evicted", "容器组被驱逐",
        "Request what the pod uses, or raise its limit. Then delete the evicted pod.", "按实际用量设置请求或调高限制，然后删除被驱逐的容器组。";
    PodEnded: "pod-ended", Failing, "The node ended the pod", "节点终止了容器组",
        "Mend what the node names. Then delete the pod.", "根据节点的说明修正后，删除该容器组。";
    NotReady: "not-ready", Warning, "Not ready, cause unknown", "未就绪，原因未知",
        "Read its events and its log.", "查看它的事件和日志。";
    NodeNotReady: "node-not-ready", Failing, "Node is not ready", "节点未就绪",
        "Check the machine, its kubelet and its container runtime.", "检查该机器及其 kubelet 和容器运行时。";
    NodeMissing: "node-missing", Failing, "Node does not exist", "节点不存在",
        "Correct the node's name, or leave the choice to the scheduler.", "更正节点名称，或交由调度器选择节点。";
    NodePressure: "node-pressure", Warning, "Node is under pressure", "节点资源紧张",
        "Free what the node lacks, or move pods off it.", "释放节点紧缺的资源，或迁走部分容器组。";
    NodeCordoned: "node-cordoned", Hint, "Node is cordoned", "节点已暂停调度",
        "Uncordon it when its maintenance is over.", "维护结束后请恢复调度。";
    Quota: "quota", Failing, "Quota refuses the pods", "资源配额拒绝了容器组",
        "Change what the pods ask for, or raise the quota.", "调整容器组的资源用量，或调高配额。";
    LimitRange: "limit-range", Failing, "LimitRange refuses the pods", "LimitRange 拒绝了容器组",
        "Bring the requests and limits within the range, or widen it.", "将请求与限制调整到范围之内，或放宽该范围。";
    PodSecurity: "pod-security", Failing, "Pod Security refuses the pods", "Pod 安全标准拒绝了容器组",
        "Change the security context, or the namespace's level.", "修改安全上下文，或调整名称空间的安全级别。";
    WebhookDown: "webhook-down", Failing, "Webhook does not answer", "Webhook 无响应",
        "Start the pods behind its Service, or remove the webhook if its program is gone.", "启动其服务背后的容器组；如果对应程序已卸载，请删除该 Webhook。";
    Refused: "refused", Failing, "The pods are refused", "容器组被拒绝创建",
        "Change the pod template as the refusal asks.", "根据拒绝原因修改容器组模板。";
    DeadlineExceeded: "deadline-exceeded", Failing, "Rollout makes no progress", "发布没有进展",
        "Find out why the new pods are not ready, or roll back.", "查明新容器组未就绪的原因，或回滚。";
    SelectsNoPod: "selects-no-pod", Failing, "Service selects no pod", "服务未选中任何容器组",
        "Correct the selector, or the pods' labels.", "更正选择器或容器组的标签。";
    NoReadyEndpoint: "no-ready-endpoint", Failing, "No ready endpoint", "没有就绪的端点",
        "Find out why its pods are not ready.", "查明其容器组未就绪的原因。";
    TargetPortMissing: "target-port-missing", Failing, "Target port does not exist", "目标端口不存在",
        "Correct the target port, or name the container's port so.", "更正目标端口，或为容器端口设置该名称。";
    TargetPortDiffers: "target-port-differs", Hint, "Target port is not declared", "目标端口未被声明",
        "Check which port and protocol the program listens on.", "确认程序实际监听的端口与协议。";
    AddressUnknown: "address-unknown", Hint, "Variable addresses nothing", "变量指向的地址不存在",
        "Correct the variable, or create the Service.", "更正该变量，或创建该服务。";
    TrafficDenied: "traffic-denied", Hint, "All traffic is denied", "所有流量均被拒绝",
        "If these pods need traffic, add a policy that allows it.", "如果这些容器组需要通信，请添加允许流量的策略。";
    BackendMissing: "backend-missing", Failing, "Backend Service is missing", "后端服务不存在",
        "Create the Service, or correct its name.", "创建该服务，或更正名称。";
    BackendPortMissing: "backend-port-missing", Failing, "Backend port is missing", "后端端口不存在",
        "Use a port that the Service has.", "改用该服务已有的端口。";
    RouteClassMissing: "route-class-missing", Failing, "Nothing serves the route", "路由无人处理",
        "Name a class or a Gateway that exists.", "改用已存在的类或 Gateway。";
    TlsSecretMissing: "tls-secret-missing", Failing, "TLS Secret is missing", "TLS 密文不存在",
        "Create the Secret, or correct its name.", "创建该密文，或更正名称。";
    JobFailed: "job-failed", Failing, "Job has failed", "任务失败",
        "Mend the cause, and run the Job again.", "排除原因后重新运行任务。";
    CronJobFails: "cron-job-fails", Failing, "Last run has failed", "最近一次执行失败",
        "Mend the cause, and run it now.", "排除原因后立即执行一次。";
    CronJobMissed: "cron-job-missed", Warning, "A run was missed", "错过了执行",
        "End the run that blocks it, or lengthen its starting deadline.", "结束阻塞它的任务，或延长启动期限。";
    AutoscalerTarget: "autoscaler-target", Failing, "Autoscaler has no target", "自动伸缩的对象不存在",
        "Correct the target's kind and name.", "更正伸缩对象的类型与名称。";
    AutoscalerRequests: "autoscaler-requests", Warning, "Autoscaler lacks requests", "自动伸缩缺少资源请求",
        "Give each container a request for that resource.", "为每个容器设置该资源的请求。";
    AutoscalerMetrics: "autoscaler-metrics", Warning, "Autoscaler has no metrics", "自动伸缩没有指标",
        "Install or mend the server of these metrics.", "安装或修复提供这些指标的服务。";
    Terminating: "terminating", Warning, "Stuck terminating", "删除受阻",
        "Have the finalizer's controller finish. Removing a finalizer by hand skips its clean-up.", "让 finalizer 的控制器完成工作。手动移除 finalizer 会跳过它的清理。";
    ApiServiceDown: "api-service-down", Failing, "API is unavailable", "API 不可用",
        "Start the pods behind its Service, or delete the APIService if its program is gone.", "启动其服务背后的容器组；如果对应程序已卸载，请删除该 APIService。";
    Condition: "condition", Warning, "Not ready", "未就绪",
        "Read its events, and its controller's log.", "查看它的事件及其控制器的日志。";
    HelmFailed: "helm-failed", Failing, "Helm release has failed", "Helm 发布失败",
        "Read Helm's message on the release's page. Then upgrade again, or roll back.", "在发布页面查看 Helm 的消息，然后再次升级或回滚。";
    HelmPending: "helm-pending", Warning, "Helm release is left pending", "Helm 发布迟迟未完成",
        "If no helm is at work on it, roll it back or uninstall it. Until then Helm refuses an upgrade.", "如果没有 helm 正在处理它，请回滚或卸载。在此之前 Helm 会拒绝升级。";
    DeviceClassMissing: "device-class-missing", Failing, "Device class is missing", "设备类不存在",
        "Install the driver, or make the claim again with a class that exists.", "安装驱动，或改用已有的设备类重建声明。";
    NoDevices: "no-devices", Failing, "No device is published", "没有已发布的设备",
        "Check that the driver is installed and runs.", "确认驱动已安装并在运行。";
    NoDeviceMatches: "no-device-matches", Failing, "No device matches", "没有匹配的设备",
        "Make the claim again with another selector.", "修改选择器后重建声明。";
    DeviceSelectorFails: "device-selector-fails", Failing, "Device selector fails", "设备选择器出错",
        "Make the claim again with a corrected selector.", "更正选择器后重建声明。";
    TooFewDevices: "too-few-devices", Warning, "Too few free devices", "空闲设备不足",
        "Free some devices, or ask for fewer.", "释放部分设备，或减少请求数量。";
    DevicesOutOfReach: "devices-out-of-reach", Warning, "Free devices are out of reach", "空闲设备不可达",
        "Let the pod run where the devices are, or free some where it can run.", "让容器组运行在设备所在的节点上，或在它可以运行的节点上释放设备。";
    DevicesPassedOver: "devices-passed-over", Warning, "Scheduler passes devices over", "调度器跳过了设备",
        "Mend the pool, the rule or the claim that is named, or keep the pod off that node.", "修正所述的设备池、规则或声明，或让容器组避开该节点。";
    TooManyDevices: "too-many-devices", Failing, "Too many devices", "请求的设备过多",
        "Split the claim.", "拆分该声明。";
    SchedulerBypassed: "scheduler-bypassed", Failing, "Pod bypasses the scheduler", "容器组绕过了调度器",
        "Replace nodeName with a node selector.", "将 nodeName 改为节点选择器。";
    DriverMissing: "driver-missing", Failing, "Driver is not registered", "驱动未注册",
        "Have the driver run on that node.", "让驱动在该节点上运行。";
    DriverFails: "driver-fails", Failing, "Driver fails", "驱动出错",
        "Read the driver's log on that node.", "查看该节点上驱动的日志。";
    Note: "note", Note, "Note", "说明",
        "", "";
}

#[test]
fn the_manual_lists_every_code_and_no_other() {
    let manual = include_str!("../../../../../docs/problems.md");
    let codes =
        manual.split("## Codes").nth(1).unwrap().lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next());
    let own = Code::ALL.iter().filter(|code| **code != Code::Note).map(|code| code.id());
    assert_eq!(codes.collect::<Vec<_>>(), own.collect::<Vec<_>>());
}
