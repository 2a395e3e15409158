use std::collections::BTreeSet;

use super::{Action, ColumnSpec, Kind, Panel, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::measure::Measure;
use crate::kube::placement::PRESSURES;
use crate::kube::resources::NODES;
use crate::kube::taints::Taint;
use crate::kube::views::Node;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: NODES,
    title: Label("Nodes", "节点"),
    cluster_scoped: true,
    navigation: Some(NavigationGroup::Cluster),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(Node::of(object)) }),
    batch_actions: &[Action::Cordon, Action::Uncordon, Action::Drain, Action::Delete],
    detail_actions: &[
        Action::Cordon,
        Action::Uncordon,
        Action::Drain,
        Action::SetLabels,
        Action::SetTaints,
        Action::Edit,
        Action::Yaml,
        Action::Delete,
    ],
    panels: &[Panel::Usage, Panel::Sections, Panel::NodePods],
    delete_warning: Some(Label(
        "The machine keeps running, but the cluster forgets it and deletes its pods without regard to disruption budgets.",
        "机器本身继续运行，但集群将不再管理它，并且会在不考虑中断预算的情况下删除其上的容器组。",
    )),
    ..Kind::GENERIC
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("roles", "Roles", "角色"),
    ColumnSpec::new("taints", "Taints", "污点"),
    ColumnSpec::new("ip", "Internal IP", "内网 IP"),
    ColumnSpec::new("version", "Version", "版本"),
    ColumnSpec::new(Measure::Cpu.allocatable_column(), "Allocatable CPU (m)", "可分配 CPU (m)").hidden(),
    ColumnSpec::new(Measure::Memory.allocatable_column(), "Allocatable memory (Mi)", "可分配内存 (Mi)").hidden(),
];

/// The status is kubectl's, and then each trouble that the node reports.
fn summarize(node: Node) -> Summary {
    let ready = node.condition("Ready").status();
    let mut words = vec![match ready {
        "True" => "Ready",
        "" => "Unknown",
        _ => "NotReady",
    }];
    words.extend(node.spec().unschedulable().then_some("SchedulingDisabled"));
    words.extend(PRESSURES.into_iter().filter(|pressure| node.condition(pressure).is_true()));
    let health = match words[..] {
        ["Ready"] => Health::Healthy,
        ["Ready", ..] => Health::Warning,
        _ => Health::Failing,
    };
    let roles = node.metadata().labels().iter().filter_map(|(key, value)| match key {
        "kubernetes.io/role" => Some(value),
        _ => key.strip_prefix("node-role.kubernetes.io/"),
    });
    let roles: BTreeSet<_> = roles.filter(|role| !role.is_empty()).collect();
    let taints: Vec<_> = node.spec().taints().iter().map(|taint| Taint::of(taint).to_string()).collect();
    let address = node.status().addresses().iter().find(|address| address.type_() == "InternalIP");
    let cells = vec![
        Cell::Status(health, words.join(",").into()),
        Cell::list(roles.into_iter()),
        Cell::text(&taints.join(", ")),
        Cell::text(address.unwrap_or_default().address()),
        Cell::text(node.status().node_info().kubelet_version()),
        Measure::Cpu.allocatable(node).map_or(Cell::Empty, Cell::Number),
        Measure::Memory.allocatable(node).map_or(Cell::Empty, Cell::Number),
    ];
    Summary { health, cells, ..Summary::default() }
}
