//! The card of an object's events.

use kubridge_model::base::resource::Target;
use kubridge_model::kube::resources::{EVENTS, NODES};
use kubridge_model::list::row::{Cell, Row};
use kubridge_model::list::{ListQuery, Page};
use leptos::prelude::*;

use crate::list::placeholder;
use crate::runtime::live;
use crate::widgets::{Card, cell_view};

/// The latest events about an object, newest first.
#[component]
pub fn Events(target: Target) -> impl IntoView {
    let Target { object, uid } = target;
    // Events about an object without a namespace are filed under `default`.
    let query = ListQuery::of(EVENTS, &object.cluster, Some(object.namespace.as_deref().unwrap_or("default")));
    // A kubelet gives its node's name in the place of the uid.
    let owners = [uid].into_iter().chain((object.resource == NODES).then_some(object.name)).collect();
    let feed = live::follow_list(Signal::stored(Some(ListQuery {
        owners: Some(owners),
        sort: "-last-seen".to_owned(),
        ..query
    })));
    let events = move || feed.get().ready().map(|page| page.rows.iter().map(|row| event(&page, row)).collect_view());
    view! {
        <Card title=t!("Events", "事件") class="events">
            <div class="events-scroll" tabindex="0">
                {placeholder::state(feed, t!("No recent events.", "最近没有事件。"))}
                <ul>{events}</ul>
            </div>
        </Card>
    }
}

fn event(page: &Page, row: &Row) -> AnyView {
    let object = row.target(EVENTS).object;
    let cell = |column| cell_view(page.cell(row, column), &object);
    let repeats = match page.cell(row, "count") {
        Cell::Number(count @ 2..) => Some(view! { <span class="badge">{format!("×{count}")}</span> }),
        _ => None,
    };
    let source = match page.cell(row, "source") {
        Cell::Text(source) => Some(view! { <span class="hint">{source.to_string()}</span> }),
        _ => None,
    };
    view! {
        <li>
            <div class="row">{cell("reason")}{repeats}{source}<span class="spacer"></span><span class="hint">{cell("last-seen")}</span></div>
            <p>{cell("message")}</p>
        </li>
    }
    .into_any()
}
