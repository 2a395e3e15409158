//! A node: what it is, what it keeps away, and how much of it is spoken for.

pub mod actions;
pub mod consequences;
pub mod drain;

use crate::base::error::Error;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::pod::has_ended;
use crate::kube::requests::{Bound, amount_of, demand, show};
use crate::kube::views::{Node, NodeAddress, Pod, Taint};
use crate::list::Freshness;
use crate::list::row::Cell;
use crate::text;

pub const RESOURCES: Label = Label("Requests against capacity", "资源请求与容量");

/// `pods` are those bound to the node.
pub fn resources(node: Node, pods: &[Pod]) -> Section {
    let status = node.status();
    let running = pods.iter().filter(|pod| !has_ended(**pod));
    let specs: Vec<_> = running.map(|pod| pod.spec()).collect();
    let mut names: Vec<_> = status.allocatable().iter().map(|(name, _)| name).collect();
    names.sort_by_key(|name| ["cpu", "memory", "pods"].iter().position(|first| first == name).unwrap_or(usize::MAX));
    let rows = names.into_iter().filter_map(|name| {
        let [allocatable, capacity] = [status.allocatable(), status.capacity()].map(|amounts| amount_of(amounts, name));
        let sum = |bound| specs.iter().map(|spec| demand(*spec, bound, name)).fold(0, i128::saturating_add);
        let requested = if name == "pods" { specs.len() as i128 * 1000 } else { sum(Bound::Requests) };
        let amount = |amount| Cell::text(&show(name, amount));
        let share = Cell::Percent(requested.saturating_mul(100).checked_div(allocatable)?.try_into().ok()?);
        let limits = if name == "pods" { Cell::Empty } else { amount(sum(Bound::Limits)) };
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

/// The section of [`resources`], as far as the list of the node's pods can be trusted.
pub fn note_freshness(section: Section, pods: &Freshness) -> Section {
    match pods {
        Freshness::Failed(Error { message: Text { en, zh }, .. }) => {
            let note = text!("The requests are summed over its pods. {en}", "资源请求需要汇总此节点上的容器组。{zh}");
            Section { rows: Vec::new(), note: Some(note), ..section }
        }
        Freshness::Stale { error: Error { message: Text { en, zh }, .. }, .. } => Section {
            note: Some(text!("These sums may be out of date. {en}", "这些数字可能已过时。{zh}")),
            ..section
        },
        _ => section,
    }
}

pub(crate) fn taints(node: Node) -> Section {
    let cells = |taint: Taint| [taint.key(), taint.value(), taint.effect()].map(Cell::text).to_vec();
    let head = [Label("Key", "键"), Label("Value", "值"), Label("Effect", "效果")];
    Section::table(Label("Taints", "污点"), &head, node.spec().taints().iter().map(cells).collect())
}

pub(crate) fn system(node: Node) -> Section {
    let (info, one) = (node.status().node_info(), |text| vec![Cell::text(text)]);
    let address = |one: NodeAddress| Cell::text(&format!("{} ({})", one.address(), one.type_()));
    let facts = vec![
        (Label("Addresses", "地址"), node.status().addresses().iter().map(address).collect()),
        (Label("Pod CIDR", "容器组网段"), vec![Cell::list(node.spec().pod_cidrs().iter())]),
        (Label("Operating system", "操作系统"), one(info.os_image())),
        (Label("Kernel", "内核"), one(info.kernel_version())),
        (Label("Architecture", "架构"), one(info.architecture())),
        (Label("Container runtime", "容器运行时"), one(info.container_runtime_version())),
    ];
    Section::facts(Label("System", "系统信息"), facts)
}
