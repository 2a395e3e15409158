use serde_json::Value;

use super::{ColumnSpec, Kind, Section, Table};
use crate::base::text::Label;
use crate::kube::event::LAST_SEEN;
use crate::kube::health::Health;
use crate::kube::json::Fields;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: "events",
    title: Label("Events", "事件"),
    section: Some(Section::Cluster),
    table: Some(Table { columns: COLUMNS, summarize }),
    sheet: |_| Vec::new(),
    ..Kind::GENERIC
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("reason", "Reason", "原因"),
    ColumnSpec::new("object", "Object", "对象"),
    ColumnSpec::new("message", "Message", "消息"),
    ColumnSpec::new("count", "Count", "次数"),
    ColumnSpec::new("last-seen", "Last seen", "最近发生"),
    ColumnSpec::new("source", "Source", "来源").hidden(),
];

/// An event belongs to the object that it is about. Old and new reporters fill different fields.
fn summarize(event: &Value) -> Summary {
    let first = |paths: &[&str]| paths.iter().find_map(|path| event.filled(path)).unwrap_or_default();
    let health = if event.string("type") == "Warning" { Health::Warning } else { Health::Neutral };
    let about = event.at("involvedObject");
    let cells = vec![
        Cell::Status(health, event.string("reason").into()),
        Cell::reference(about),
        Cell::text(event.string("message")),
        Cell::Number(event.integer("series.count").max(event.integer("count")).max(1)),
        Cell::time(first(LAST_SEEN)),
        Cell::text(first(&["source.component", "reportingComponent"])),
    ];
    Summary { health, cells, owner: about.filled("uid").map(str::to_owned), node: None }
}
