//! A [`Step`] as a diagnosis keeps it: by its row, which takes a third of the room that the object's names do.

use std::sync::Arc;

use super::problem::Step;
use crate::base::text::Label;
use crate::cache::row::CachedRow;

#[derive(Clone, Debug, PartialEq)]
pub enum Remedy {
    Edit(Arc<CachedRow>, Box<str>, Label),
    RollBack(Arc<CachedRow>),
    Replace(Arc<CachedRow>),
    Restart(Arc<CachedRow>),
    TestPort(Arc<CachedRow>, u16),
}

impl Remedy {
    pub fn edit(row: &Arc<CachedRow>, field: &str, label: Label) -> Self {
        Self::Edit(row.clone(), field.into(), label)
    }

    pub fn step(&self, cluster: &str) -> Step {
        match self {
            Self::Edit(row, field, label) => {
                Step::Edit { target: row.target(cluster), field: field.to_string(), label: (*label).into() }
            }
            Self::RollBack(row) => Step::RollBack(row.object_ref(cluster)),
            Self::Replace(row) => Step::Replace(row.target(cluster)),
            Self::Restart(row) => Step::Restart(row.target(cluster)),
            Self::TestPort(row, port) => Step::TestPort(row.object_ref(cluster), *port),
        }
    }
}
