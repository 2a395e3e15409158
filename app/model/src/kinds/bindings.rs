//! RoleBindings and ClusterRoleBindings.

use super::{ColumnSpec, Kind, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::features::access::facts::BindingFacts;
use crate::kube::resources;
use crate::kube::views::RoleBinding;
use crate::list::row::{Cell, Summary};

pub const ROLE_BINDINGS: Kind = Kind {
    resource: resources::ROLE_BINDINGS,
    title: Label("RoleBindings", "角色绑定"),
    navigation: Some(NavigationGroup::Access),
    table: Some(Table {
        columns: &[ColumnSpec::new("role", "Role", "角色"), ColumnSpec::new("subjects", "Subjects", "授予对象")],
        summarize: |object| summarize(RoleBinding::of(object)),
    }),
    ..Kind::GENERIC
};

pub const CLUSTER_ROLE_BINDINGS: Kind = Kind {
    resource: resources::CLUSTER_ROLE_BINDINGS,
    title: Label("ClusterRoleBindings", "集群角色绑定"),
    cluster_scoped: true,
    ..ROLE_BINDINGS
};

fn summarize(binding: RoleBinding) -> Summary {
    let role = binding.role_ref();
    let subjects: Vec<_> = BindingFacts::of(binding).subjects.iter().map(ToString::to_string).collect();
    let cells = vec![Cell::object(role.api_group(), role.kind(), "", role.name()), Cell::text(&subjects.join(", "))];
    Summary { cells, ..Summary::default() }
}
