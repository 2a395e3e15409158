//! The pod template, which every workload shares, and the rules that tie its parts together.

pub mod claims;
mod container;
mod health;
mod scheduling;
mod security;
mod settings;
mod volume;

use serde_json::Value;

use crate::base::text::Text;
use crate::form::document::{Document, join, row_id, shown, split};
use crate::form::metadata::{ANNOTATIONS, LABELS};
use crate::form::schema::*;
use crate::form::{Draft, Node, selector};
use crate::kube::json::Fields;
use crate::text;

pub const CONTAINERS: Field = titled("spec", "Containers", "容器", container::LISTS);
pub const VOLUMES: Field = titled("spec", "Volumes", "卷", &[volume::LIST]);
pub const SETTINGS: Field = titled("spec", "Settings", "容器组设置", settings::FIELDS);

const BASICS: Field =
    titled("metadata", "Basic info", "基本信息", &[LABELS.check(selector::selects_template), ANNOTATIONS]);

pub const fn template(path: &'static str) -> Field {
    const TABS: &[Field] = &[tabs(&[BASICS, CONTAINERS, VOLUMES, SETTINGS])];
    titled(path, "Pod template", "容器组模板", TABS)
}

/// The pod spec that a node lies in.
fn spec<'a>(draft: &'a Draft, node: &Node) -> &'a Value {
    let list = node.place.split(".#").next().unwrap_or_default();
    draft.document.get(split(list).0)
}

fn names(items: &[Value], path: &str) -> Vec<String> {
    items.iter().filter_map(|item| item.filled(path)).map(str::to_owned).collect()
}

/// A StatefulSet's claim templates are volumes too.
pub fn volume_names(draft: &Draft, node: &Node) -> Vec<String> {
    let claims = names(draft.object().items("spec.volumeClaimTemplates"), "metadata.name");
    [names(spec(draft, node).items("volumes"), "name"), claims].concat()
}

/// The names and numbers of the ports of the container that a node lies in.
pub fn ports(draft: &Draft, node: &Node) -> Vec<String> {
    let mut container = node.place.as_str();
    while !container.is_empty() && row_id(split(container).1).is_none() {
        container = split(container).0;
    }
    let ports = draft.document.get(container).items("ports");
    let mut found = names(ports, "name");
    found.extend(ports.iter().map(|port| shown(port.at("containerPort"))).filter(|number| !number.is_empty()));
    found
}

fn names_a_volume(draft: &Draft, node: &Node) -> Option<Text> {
    let name = draft.value(node).as_str()?;
    let known = volume_names(draft, node).iter().any(|volume| volume == name);
    (!known).then(|| {
        text!("There is no volume “{name}”. Add it under Volumes.", "没有名为 “{name}” 的卷，请在“卷”中添加。")
    })
}

fn used_twice(value: &str) -> Text {
    text!("“{value}” is used twice.", "“{value}” 重复了。")
}

/// For a field of a row that no earlier row may share.
pub fn unique(draft: &Draft, node: &Node) -> Option<Text> {
    let value = draft.value(node).as_str()?;
    let (list, step) = split(&node.scope);
    let mut earlier = draft.document.ids(list).into_iter().take_while(|id| Some(*id) != row_id(step));
    let field = |id| draft.document.get(&join(&format!("{list}.#{id}"), node.field.path));
    earlier.any(|id| field(id) == value).then(|| used_twice(value))
}

/// Containers of all roles share one set of names.
fn unique_container(draft: &Draft, node: &Node) -> Option<Text> {
    let name = draft.value(node).as_str()?;
    let is_init = split(&node.scope).0.ends_with("initContainers");
    let taken = is_init && spec(draft, node).items("containers").iter().any(|other| other.string("name") == name);
    if taken { Some(used_twice(name)) } else { unique(draft, node) }
}

/// The API server keeps the old field `serviceAccount` beside `serviceAccountName`, and would refill an emptied name
/// from it.
pub fn mirror_service_account(document: &mut Document, node: &Node) {
    let old_field = join(&node.scope, "serviceAccount");
    if node.field.path == "serviceAccountName" && document.was(&old_field).is_some() {
        match document.find(&node.place).cloned() {
            Some(name) => document.set(&old_field, name),
            None => document.clear(&old_field, node.floor),
        }
    }
}
