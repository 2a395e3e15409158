use super::{ColumnSpec, Kind, Table};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::resources::EVENTS;
use crate::kube::views::{Event, NonEmpty};

use crate::kube::health::Health;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: EVENTS,
    title: Label("Events", "事件"),
    navigation: Some(NavigationGroup::Cluster),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(Event::of(object)) }),
    ..Kind::GENERIC
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("reason", "Reason", "原因"),
    ColumnSpec::new("object", "Object", "对象"),
    ColumnSpec::new("message", "Message", "消息"),
    ColumnSpec::new("count", "Count", "次数"),
    ColumnSpec::new("last-seen", "Last seen", "最近发生").latest_first(),
    ColumnSpec::new("source", "Source", "来源").hidden(),
];

/// An event belongs to the object that it is about. Old and new reporters fill different fields.
fn summarize(event: Event) -> Summary {
    let health = if event.type_() == "Warning" { Health::Warning } else { Health::Neutral };
    let about = event.involved_object();
    let cells = vec![
        Cell::Status(health, event.reason().into()),
        Cell::reference(about),
        Cell::text(event.message()),
        Cell::Number(event.series().count().max(event.count()).max(1)),
        Cell::time(event.last_seen()),
        Cell::text(event.source().component().non_empty().unwrap_or(event.reporting_component())),
    ];
    Summary { health, cells, owner: about.uid().non_empty().map(str::to_owned), node: None }
}
