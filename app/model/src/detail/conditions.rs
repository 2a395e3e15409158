//! The conditions of any kind.

use super::Section;
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::views::Object;
use crate::list::row::Cell;

/// Endings of the types that are bad when they hold. They are tried first: `NotReady` ends as `Ready` does.
const BAD: &[&str] =
    &["Pressure", "Unavailable", "Failed", "Failure", "Degraded", "Stalled", "Error", "NotReady", "Remaining"];
const GOOD: &[&str] =
    &["Ready", "Available", "Established", "Accepted", "Complete", "Healthy", "Synced", "AbleToScale", "ScalingActive"];

pub fn section(object: Object) -> Section {
    let rows = object.conditions().iter().map(|condition| {
        let (name, holds) = (condition.type_(), condition.status());
        vec![
            Cell::Status(health(name, holds), name.into()),
            Cell::text(holds),
            Cell::text(condition.reason()),
            Cell::text(condition.message()),
            Cell::time(condition.last_transition_time()),
        ]
    });
    let head = [
        Label("Type", "类型"),
        Label("Status", "状态"),
        Label("Reason", "原因"),
        Label("Message", "消息"),
        Label("Since", "持续时间"),
    ];
    Section::table(Label("Conditions", "状况"), &head, rows.collect())
}

/// A type whose meaning is not known gets no colour.
fn health(name: &str, holds: &str) -> Health {
    let among = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    match (among(BAD), among(GOOD), holds) {
        (false, false, _) => Health::Neutral,
        (true, _, "False") | (false, _, "True") => Health::Healthy,
        (_, _, "True" | "False") => Health::Failing,
        _ => Health::Warning,
    }
}
