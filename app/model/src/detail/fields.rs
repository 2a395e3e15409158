//! The fields that Kubridge knows nothing about, each under its path.

use serde_json::Value;

use super::{Section, scalar};
use crate::base::text::{Label, truncate};
use crate::kube::views::Object;
use crate::list::row::Cell;
use crate::text;

const MAX_ROWS: usize = 40;
const MAX_CHARACTERS: usize = 300;
const FRAME: &[&str] = &["apiVersion", "kind", "metadata", "spec", "status"];

const ALL_PODS: Label = Label("All pods", "全部容器组");

/// What an empty value means, by how its path ends. An empty label selector selects everything.
const EMPTY: &[(&str, Label)] = &[
    ("podSelector", ALL_PODS),
    ("nodeSelector", Label("All nodes", "全部节点")),
    ("objectSelector", Label("All objects", "全部对象")),
    ("storageClassName", Label("No class", "不使用存储类")),
    ("apiGroup", Label("The core group", "核心分组")),
    ("emptyDir", Label("An empty folder", "空目录")),
];

/// The kind's `own` sections, and then every field but those that are `shown` there or in a panel.
pub fn with_remaining(own: Option<Section>, object: &Value, shown: &[&str]) -> Vec<Section> {
    let section = |title, part, skipped: &[&str]| section(title, Object::of(object), part, skipped);
    let rest = [
        section(Label("Fields", "字段"), object, &[FRAME, shown].concat()),
        section(Label("Spec", "规格"), &object["spec"], shown),
        section(Label("Status", "状态"), &object["status"], &[&["conditions"], shown].concat()),
    ];
    own.into_iter().chain(rest).collect()
}

fn section(title: Label, object: Object, part: &Value, skipped: &[&str]) -> Section {
    let mut rows = Vec::new();
    for (key, value) in part.as_object().into_iter().flatten().filter(|(key, _)| !skipped.contains(&key.as_str())) {
        leaves(object, key.clone(), value, &mut rows);
    }
    let more = rows.len().saturating_sub(MAX_ROWS);
    rows.truncate(MAX_ROWS);
    let note = (more > 0).then(|| text!("The YAML has {more} more.", "YAML 中还有 {more} 项。"));
    Section { note, ..Section::table(title, &[], rows) }
}

fn leaves(object: Object, path: String, value: &Value, rows: &mut Vec<Vec<Cell>>) {
    let cell = match value {
        Value::Object(fields) if !fields.is_empty() => {
            return fields.iter().for_each(|(key, value)| leaves(object, format!("{path}.{key}"), value, rows));
        }
        Value::Array(items) if !items.iter().all(Value::is_string) => {
            return items.iter().enumerate().for_each(|(at, item)| leaves(object, format!("{path}[{at}]"), item, rows));
        }
        Value::Array(items) => {
            let shown = items.iter().filter_map(Value::as_str).map(|item| if item.is_empty() { r#""""# } else { item });
            Cell::list(shown)
        }
        Value::Null => return,
        // Such as `loadBalancer` in the status of every Service.
        Value::Object(_) if path == "loadBalancer" => return,
        _ => scalar(value),
    };
    let cell = match cell {
        Cell::Text(words) => Cell::text(&truncate(&words, MAX_CHARACTERS)),
        _ => Cell::words(meaning_of_empty(object, &path).into()),
    };
    rows.push(vec![Cell::text(&path), cell]);
}

fn meaning_of_empty(object: Object, path: &str) -> Label {
    let known = EMPTY.iter().find(|(key, _)| path.rsplit('.').next() == Some(key)).map(|(_, meaning)| *meaning);
    let of_budget = (object.kind() == "PodDisruptionBudget" && path == "selector").then_some(ALL_PODS);
    // Custom resources use this name for other things too, such as a ServiceMonitor for its own namespace alone.
    let is_built_in = object.api_version().starts_with("admissionregistration.k8s.io/");
    let of_admission =
        (is_built_in && path.ends_with("namespaceSelector")).then_some(Label("All namespaces", "全部名称空间"));
    known.or(of_budget).or(of_admission).unwrap_or(Label("Empty", "空"))
}
