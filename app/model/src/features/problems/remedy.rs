//! A [`Step`] as a diagnosis keeps it: by its row, which takes a third of the room that the object's names do.

use super::context::{Row, place, target};
use super::problem::Step;
use crate::base::text::Label;

#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    Edit(Row, Box<str>, Label),
    RollBack(Row),
    Replace(Row),
    Restart(Row),
    TestPort(Row, u16),
}

impl Remedy {
    pub fn edit(row: &Row, field: &str, label: Label) -> Self {
        Self::Edit(row.clone(), field.into(), label)
    }

    pub fn step(&self, cluster: &str) -> Step {
        match self {
            Self::Edit(row, field, label) => {
                Step::Edit { target: target(cluster, row), field: field.to_string(), label: (*label).into() }
            }
            Self::RollBack(row) => Step::RollBack(place(cluster, row)),
            Self::Replace(row) => Step::Replace(target(cluster, row)),
            Self::Restart(row) => Step::Restart(target(cluster, row)),
            Self::TestPort(row, port) => Step::TestPort(place(cluster, row), *port),
        }
    }
}
