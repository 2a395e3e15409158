use super::{Action, ColumnSpec, Kind, Panel, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::resources::NAMESPACES;
use crate::kube::views::Namespace;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: NAMESPACES,
    title: Label("Namespaces", "名称空间"),
    cluster_scoped: true,
    navigation: Some(NavigationGroup::Cluster),
    table: Some(Table {
        columns: &[ColumnSpec::new("status", "Status", "状态")],
        summarize: |object| summarize(Namespace::of(object)),
    }),
    detail_actions: &[Action::GrantAccess, Action::Edit, Action::Yaml, Action::Delete],
    panels: &[Panel::Sections, Panel::Overview],
    delete_warning: Some(Label(
        "Everything in the namespace is deleted with it, whichever option you pick below: workloads, Secrets and volume claims, often with their data. This cannot be undone.",
        "无论选择下面哪个选项，名称空间中的一切都会被一并删除：工作负载、密文、存储卷声明，通常还包括其中的数据。此操作无法撤销。",
    )),
    ..Kind::GENERIC
};

fn summarize(namespace: Namespace) -> Summary {
    let phase = namespace.status().phase();
    let health = if phase == "Terminating" { Health::Converging } else { Health::Healthy };
    Summary { health, cells: vec![Cell::Status(health, phase.into())], ..Summary::default() }
}
