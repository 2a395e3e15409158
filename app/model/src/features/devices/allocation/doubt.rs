//! Why the scheduler gives a pod up, and why it cannot be told what it will do.

use crate::base::text::Text;
use crate::features::devices::pools::PoolFault;
use crate::text;

/// The most devices that Kubernetes gives to one claim.
pub const MAX_DEVICES: usize = 32;

/// The scheduler treats these as errors. One node is enough, whatever the others offer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AllocationError {
    /// A request for all devices meets this pool, even one of another driver.
    Pool(String, PoolFault),
    TooMany(usize),
    /// On this node, a request for all devices breaks a constraint.
    Constraint(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum UnknownReason {
    Pool(String, PoolFault),
    SplitPool(String),
    Rule(String),
    NodeSelector,
    Attribute(String),
    /// It fits this node, which the scheduler of 1.34 can miss.
    Missed(String),
    /// It does not fit this node, which the scheduler of 1.34 can take.
    Overlooked(String),
    /// On this node the scheduler of 1.34 would look at the capacity of the wrong device.
    Mistaken(String),
    /// A request for all devices matches this one, which is shared and has too little left.
    FullDevice(String),
    /// An alternative after the first asks for all devices.
    LaterAll,
    MayStop(String),
    TooCostly,
}

impl AllocationError {
    pub fn sentence(&self) -> Text {
        match self {
            Self::Pool(pool, fault) => fault.sentence(pool).then(text!(
                "While the pod could run on a node that reaches this pool, the scheduler refuses every request for all devices.",
                "只要容器组可以运行在能访问此设备池的节点上，调度器就会拒绝所有要求全部设备的请求。"
            )),
            Self::TooMany(least) => text!(
                "It comes to {least} devices, and Kubernetes gives one claim at most {MAX_DEVICES}. Split it into several.",
                "它共需要 {least} 个设备，而 Kubernetes 最多为一个声明分配 {MAX_DEVICES} 个。请拆分为多个声明。"
            ),
            Self::Constraint(node) => text!(
                "On {node}, a request for all devices breaks a constraint. The scheduler then gives the pod up, whatever other nodes offer.",
                "在 {node} 上，要求全部设备的请求违反了约束。此时无论其他节点如何，调度器都会放弃该容器组。"
            ),
        }
    }
}

impl UnknownReason {
    /// Whether it would explain why the scheduler has refused a pod.
    pub fn is_cause(&self) -> bool {
        matches!(
            self,
            Self::Pool(..)
                | Self::SplitPool(_)
                | Self::Rule(_)
                | Self::Missed(_)
                | Self::Mistaken(_)
                | Self::FullDevice(_)
                | Self::LaterAll
                | Self::MayStop(_)
        )
    }

    pub fn sentence(&self) -> Text {
        match self {
            Self::Pool(pool, fault @ PoolFault::Incomplete { .. }) => fault.sentence(pool).then(text!(
                "It needs that pool's devices, which Kubernetes hands out up to 1.34 and not later.",
                "它需要此设备池中的设备；Kubernetes 1.34 及更早版本会分配这些设备，之后的版本不会。"
            )),
            Self::Pool(pool, fault) => fault.sentence(pool).then(text!(
                "The scheduler may give the pod up when it meets that pool.",
                "调度器遇到此设备池时可能会放弃该容器组。"
            )),
            Self::SplitPool(pool) => text!(
                "A node may reach only a part of pool {pool}. Kubernetes 1.34 then refuses every request for all devices.",
                "节点可能只能访问设备池 {pool} 的一部分，此时 Kubernetes 1.34 会拒绝所有要求全部设备的请求。"
            ),
            Self::Rule(rule) => {
                text!(
                    "It needs devices that DeviceTaintRule {rule} may taint.",
                    "它需要的设备可能带有设备污点规则 {rule} 的污点。"
                )
            }
            Self::NodeSelector => text!(
                "It needs devices that have a node selector, and the nodes cannot be read.",
                "它需要的设备带有节点选择器，而节点无法读取。"
            ),
            Self::Attribute(name) => {
                text!("The console does not know the type of attribute {name}.", "控制台不认识属性 {name} 的类型。")
            }
            Self::Missed(node) => text!(
                "It fits {node}, but some schedulers miss that. That of Kubernetes 1.34 keeps the counters of partitions that it has tried.",
                "{node} 可以满足它，但部分调度器找不到。Kubernetes 1.34 的调度器不会归还已尝试过的分区所占的计数器。"
            ),
            Self::Overlooked(node) => text!(
                "By the API's rules it fits no node, but some schedulers can take {node}. That of Kubernetes 1.34 is laxer about shared devices and distinct attributes.",
                "按照 API 的规则没有节点能满足它，但部分调度器可能会选择 {node}。Kubernetes 1.34 的调度器对共享设备和互异属性的检查较宽松。"
            ),
            Self::Mistaken(node) => text!(
                "It fits {node}, but the scheduler of Kubernetes 1.34 can miss that, or crash: it also checks the capacity of the wrong device of a slice.",
                "{node} 可以满足它，但 Kubernetes 1.34 的调度器可能找不到，甚至崩溃：它还会检查切片中另一个设备的容量。"
            ),
            Self::FullDevice(name) => text!(
                "It asks for all devices, and {name} has too little capacity left. Some versions of Kubernetes leave that one out, and others wait for it.",
                "它要求全部设备，而 {name} 的剩余容量不足。部分 Kubernetes 版本会略过该设备，其他版本则会等待它。"
            ),
            Self::LaterAll => text!(
                "An alternative after the first asks for all devices. Some schedulers, such as that of Kubernetes 1.34, mix it up with the first.",
                "第一个之后的某个备选项要求全部设备。部分调度器（如 Kubernetes 1.34 的调度器）会将它与第一个备选项混淆。"
            ),
            Self::MayStop(node) => text!(
                "On {node}, a request for all devices can break a constraint, and the scheduler then gives the pod up.",
                "在 {node} 上，要求全部设备的请求可能违反约束，此时调度器会放弃该容器组。"
            ),
            Self::TooCostly => text!("There are too many combinations to try.", "需要尝试的组合过多。"),
        }
    }
}
