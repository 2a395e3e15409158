//! The columns of a list's table, and a user's choice among them.

use std::fmt;

use crate::base::text::Label;
use crate::kube::gates;
use crate::kube::measure::Measure;
use crate::list::Page;
use crate::list::row::Column;

/// The id of the column that lists a pod's or a template's images.
pub const IMAGES: &str = "images";

/// The ids of columns that tell how an object fares, whatever its kind.
pub(super) const STATES: [&str; 14] = [
    "status",
    "state",
    "phase",
    "ready",
    "available",
    "healthy",
    "health",
    "health-status",
    "synced",
    "sync-status",
    "accepted",
    "programmed",
    "condition",
    "attached",
];

/// Where a column's values come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Cluster,
    Namespace,
    Name,
    /// The cell at this place in each row.
    Cell(usize),
    /// With the place of the cell that holds what a node can allocate.
    Usage(Measure, Option<usize>),
    Age,
}

/// Every column that a table can show, in order. A list that is narrowed to rows `having` something in one column
/// shows that one by default, beside the status.
pub fn offered(page: &Page, having: Option<&str>, measured: bool) -> Vec<(Content, Column)> {
    let common =
        |content, id: &str, title: Label| (content, Column { id: id.into(), title: title.into(), hidden: false });
    let mut all = vec![common(Content::Cluster, "cluster", Label("Cluster", "集群"))];
    all.extend(page.namespaced.then(|| common(Content::Namespace, "namespace", Label("Namespace", "名称空间"))));
    all.push(common(Content::Name, "name", Label("Name", "名称")));
    for (at, column) in page.columns.iter().enumerate() {
        let hidden = having.map_or(column.hidden, |id| column.id != id && column.id != "status");
        all.push((Content::Cell(at), Column { hidden, ..column.clone() }));
    }
    for measure in Measure::ALL.into_iter().filter(|_| measured) {
        let whole = page.columns.iter().position(|column| column.id == measure.allocatable_column());
        all.push(common(Content::Usage(measure, whole), measure.name(), measure.title()));
    }
    // A pod's gates are as old as the pod.
    let age =
        if having == Some(gates::COLUMN) { Label("Waiting for", "已等待") } else { Label("Age", "创建时间") };
    all.push(common(Content::Age, "age", age));
    all
}

/// Only departures from the default are kept, so a column of a later version starts at its own.
/// As text, each is a line with `+` or `-` and the column's id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choice(Vec<(String, bool)>);

impl Choice {
    pub fn parse(text: &str) -> Self {
        let departure = |line: &str| Some((line.strip_prefix(['+', '-'])?.to_owned(), line.starts_with('+')));
        Self(text.split('\n').filter_map(departure).collect())
    }

    /// The name is the way to the object, so it always shows.
    pub fn shows(&self, column: &Column) -> bool {
        column.id == "name"
            || self.0.iter().find(|(id, _)| *id == column.id).map_or(!column.hidden, |(_, shown)| *shown)
    }

    pub fn hides(&self, id: &str) -> bool {
        self.0.iter().any(|(own, shown)| own == id && !shown)
    }

    /// Whether the user has turned on a column that is off by default.
    pub fn adds(&self, id: &str) -> bool {
        self.0.iter().any(|(own, shown)| own == id && *shown)
    }

    pub fn set(&mut self, column: &Column, shown: bool) {
        self.0.retain(|(id, _)| *id != column.id);
        self.0.extend((shown == column.hidden).then(|| (column.id.clone(), shown)));
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(id, shown)| writeln!(out, "{}{id}", if *shown { "+" } else { "-" }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kinds::{self, ColumnSpec};

    fn of_pods(having: Option<&str>) -> Vec<Column> {
        let columns = kinds::kind("pods").table.unwrap().columns.iter().map(ColumnSpec::column).collect();
        let page = Page { columns, namespaced: true, ..Page::default() };
        offered(&page, having, false).into_iter().map(|(_, column)| column).collect()
    }

    fn shown(choice: &Choice, having: Option<&str>) -> String {
        let shown = of_pods(having).into_iter().filter(|column| choice.shows(column));
        shown.map(|column| column.id).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_narrowed_list_has_defaults_of_its_own() {
        assert_eq!(shown(&Choice::default(), None), "cluster namespace name status ready restarts ip node age");
        assert_eq!(shown(&Choice::default(), Some(gates::COLUMN)), "cluster namespace name status gates age");
    }

    #[test]
    fn the_stored_form_holds_only_what_was_changed() {
        let mut choice = Choice::default();
        for column in of_pods(None) {
            choice.set(&column, column.id == "node-ip" || !(column.hidden || column.id == "cluster"));
        }
        assert_eq!(choice.to_string(), "-cluster\n+node-ip\n");
        assert_eq!(Choice::parse(&choice.to_string()), choice);
        of_pods(None).iter().for_each(|column| choice.set(column, !column.hidden));
        assert_eq!(choice, Choice::default());
    }

    #[test]
    fn nothing_that_is_stored_can_hide_the_name() {
        let choice = Choice::parse("-name\n\n{坏}\n+gone\n-age");
        assert_eq!(shown(&choice, None), "cluster namespace name status ready restarts ip node");
    }
}
