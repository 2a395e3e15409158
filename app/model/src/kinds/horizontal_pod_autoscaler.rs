use serde_json::Value;

use super::{ColumnSpec, Kind, Section, Table};
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::json::Fields;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: "horizontalpodautoscalers.autoscaling",
    title: Label("Autoscalers", "自动伸缩"),
    section: Some(Section::Workloads),
    form: Some(&crate::features::workloads::forms::HORIZONTAL_POD_AUTOSCALER),
    table: Some(Table { columns: COLUMNS, summarize }),
    sheet: |_| Vec::new(),
    ..Kind::EDITABLE
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("target", "Scales", "伸缩对象"),
    ColumnSpec::new("metrics", "Now / target", "当前值 / 目标值"),
    ColumnSpec::new("min", "Min", "最小副本数"),
    ColumnSpec::new("max", "Max", "最大副本数"),
    ColumnSpec::new("replicas", "Replicas", "副本数"),
];

fn summarize(object: &Value) -> Summary {
    let conditions = ["AbleToScale", "ScalingActive"].map(|name| object.condition(name));
    let (health, status) = match conditions.iter().find(|condition| condition.string("status") == "False") {
        // Its target was scaled to zero, which is how one switches an autoscaler off.
        Some(off) if off.string("reason") == "ScalingDisabled" => (Health::Neutral, "ScalingDisabled"),
        Some(broken) => (Health::Warning, broken.string("reason")),
        None if conditions[1].is_null() => (Health::Converging, "Pending"),
        None => (Health::Healthy, "Active"),
    };
    let metrics = object.items("spec.metrics").iter().enumerate();
    let metrics: Vec<_> = metrics.map(|(index, one)| metric(one, &object.at("status.currentMetrics")[index])).collect();
    let cells = vec![
        Cell::Status(health, status.into()),
        Cell::reference(object.at("spec.scaleTargetRef")),
        Cell::text(&metrics.join(", ")),
        Cell::Number(object.at("spec.minReplicas").as_i64().unwrap_or(1)),
        Cell::Number(object.integer("spec.maxReplicas")),
        Cell::Number(object.integer("status.currentReplicas")),
    ];
    Summary { health, cells, ..Summary::default() }
}

/// Like `cpu: 35%/80%`. The present value is read in the unit of the target.
fn metric(wanted: &Value, measured: &Value) -> String {
    let sources = ["resource", "containerResource", "pods", "object", "external"];
    let source = sources.into_iter().find(|source| !wanted[source].is_null()).unwrap_or_default();
    let (wanted, measured) = (&wanted[source], &measured[source]);
    let units = ["averageUtilization", "averageValue", "value"];
    let unit = units.into_iter().find(|unit| !wanted["target"][unit].is_null()).unwrap_or_default();
    let amount = |side: &Value| match &side[unit] {
        Value::Number(percent) => format!("{percent}%"),
        other => other.as_str().unwrap_or("?").to_owned(),
    };
    let name = wanted.filled("name").unwrap_or(wanted.string("metric.name"));
    format!("{name}: {}/{}", amount(&measured["current"]), amount(&wanted["target"]))
}
