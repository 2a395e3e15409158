//! The sections of an object's page, by its kind.

use serde_json::Value;

use super::{Panel, kind};
use crate::detail::{Section, conditions};
use crate::kube::views::Object;

/// The sections that follow from the object alone.
pub fn sections(resource: &str, object: &Value) -> Vec<Section> {
    let kind = kind(resource);
    let mut sections = (kind.sections)(object);
    // A pod's conditions stand beside its containers.
    if !kind.panels.contains(&Panel::Containers) {
        sections.push(conditions::section(Object::of(object)));
    }
    sections.retain(|section| !section.rows.is_empty());
    sections
}

#[cfg(test)]
mod tests;
