//! A node: what it is, what it keeps away, and how much of it is spoken for.

mod quantity;

use serde_json::Value;

use self::quantity::{show, thousandths};
use crate::base::text::Label;
use crate::detail::Section;
use crate::kube::json::Fields;
use crate::kube::pod;
use crate::kube::pod::ContainerRole;
use crate::list::row::Cell;
use crate::text;

pub const RESOURCES: Label = Label("Requests against capacity", "资源请求与容量");

/// `pods` are those bound to the node.
pub fn resources(node: &Value, pods: &[&Value]) -> Section {
    let running = pods.iter().filter(|pod| !matches!(pod.string("status.phase"), "Succeeded" | "Failed"));
    let specs: Vec<_> = running.map(|pod| pod.at("spec")).collect();
    let mut names: Vec<_> = node.pairs("status.allocatable").into_iter().map(|(name, _)| name).collect();
    names.sort_by_key(|name| ["cpu", "memory", "pods"].iter().position(|first| first == name).unwrap_or(usize::MAX));
    let rows = names.into_iter().filter_map(|name| {
        let [allocatable, capacity] =
            ["status.allocatable", "status.capacity"].map(|at| thousandths(&node.at(at)[name]));
        let sum = |bound| specs.iter().map(|spec| demand(spec, bound, name)).fold(0, i128::saturating_add);
        let requested = if name == "pods" { specs.len() as i128 * 1000 } else { sum("requests") };
        let amount = |amount| Cell::text(&show(name, amount));
        let share = Cell::Percent(requested.saturating_mul(100).checked_div(allocatable)?.try_into().ok()?);
        let limits = if name == "pods" { Cell::Empty } else { amount(sum("limits")) };
        Some(vec![Cell::text(name), share, amount(requested), limits, amount(allocatable), amount(capacity)])
    });
    let head = [
        Label("Resource", "资源"),
        Label("Share requested", "请求占比"),
        Label("Requests", "请求"),
        Label("Limits", "限制"),
        Label("Allocatable", "可分配"),
        Label("Capacity", "容量"),
    ];
    let rows: Vec<_> = rows.collect();
    let note = rows.is_empty().then(|| text!("The node reports no capacity.", "此节点没有上报容量。"));
    Section { note, ..Section::table(RESOURCES, &head, rows) }
}

/// What the scheduler reserves for a pod: the most that runs at any one time, and the runtime's overhead.
fn demand(spec: &Value, bound: &str, name: &str) -> i128 {
    let own = |holder: &Value| thousandths(&holder["resources"][bound][name]);
    let (mut lasting, mut peak) = (0_i128, 0);
    for container in pod::containers(spec) {
        let together = lasting.saturating_add(own(container.spec));
        peak = peak.max(together);
        if container.role != ContainerRole::Init {
            lasting = together;
        }
    }
    let total = if own(spec) > 0 { own(spec) } else { peak };
    // No limit stays no limit.
    if total == 0 && bound == "limits" { 0 } else { total.saturating_add(thousandths(&spec["overhead"][name])) }
}

pub(crate) fn taints(node: &Value) -> Section {
    let cells = |taint: &Value| ["key", "value", "effect"].map(|field| Cell::text(taint.string(field))).to_vec();
    let head = [Label("Key", "键"), Label("Value", "值"), Label("Effect", "效果")];
    Section::table(Label("Taints", "污点"), &head, node.items("spec.taints").iter().map(cells).collect())
}

pub(crate) fn system(node: &Value) -> Section {
    let info = |field| vec![Cell::text(node.at("status.nodeInfo").string(field))];
    let address = |one: &Value| Cell::text(&format!("{} ({})", one.string("address"), one.string("type")));
    let facts = vec![
        (Label("Addresses", "地址"), node.items("status.addresses").iter().map(address).collect()),
        (
            Label("Pod CIDR", "容器组网段"),
            vec![Cell::list(node.items("spec.podCIDRs").iter().filter_map(Value::as_str))],
        ),
        (Label("Operating system", "操作系统"), info("osImage")),
        (Label("Kernel", "内核"), info("kernelVersion")),
        (Label("Architecture", "架构"), info("architecture")),
        (Label("Container runtime", "容器运行时"), info("containerRuntimeVersion")),
    ];
    Section::facts(Label("System", "系统信息"), facts)
}
