//! What a review shows as YAML, with or without a Secret's values.

use serde_json::Value;

use super::{ConflictingField, Diff, MergeConflict, ParsedYaml, secret};
use crate::base::error::Error;
use crate::base::finding::Finding;
use crate::base::resource::ObjectRef;
use crate::kube::resources::SECRETS;
use crate::yaml::{self, IsCancelled};

pub fn hides(object: &ObjectRef, reveal: bool) -> bool {
    object.resource == SECRETS && !reveal
}

pub fn write_sides(
    before: Option<Value>,
    after: Value,
    hidden: bool,
    is_cancelled: IsCancelled,
) -> Result<Diff, Error> {
    let (before, after) = match before {
        Some(before) if hidden => {
            let (before, after) = secret::hide_both(&before, &after);
            (Some(before), after)
        }
        None if hidden => (None, secret::hide(&after)),
        _ => (before, after),
    };
    let before = before.as_ref().map(|before| yaml::write(before, is_cancelled)).transpose()?.unwrap_or_default();
    Ok(Diff { before, after: yaml::write(&after, is_cancelled)?, hidden })
}

pub fn describe_conflict(
    MergeConflict { field, mine, theirs }: MergeConflict,
    hidden: bool,
) -> Result<ConflictingField, Error> {
    let hidden = hidden && secret::holds_values(&field);
    let show = |value: Value| if hidden { Ok(secret::HIDDEN.to_owned()) } else { yaml::write(&value, || false) };
    Ok(ConflictingField { field, mine: mine.map(show).transpose()?, theirs: theirs.map(show).transpose()? })
}

impl ParsedYaml {
    /// Reads the only value of a text, and places `findings` in it.
    pub fn of(text: &str, mut findings: Vec<Finding>, is_cancelled: IsCancelled) -> Self {
        match yaml::read_one(text, is_cancelled) {
            Ok((document, warnings)) => {
                findings.iter_mut().for_each(|finding| finding.place = None);
                document.locate(&mut findings);
                findings.extend(warnings);
                Self { value: Some(document.value), findings }
            }
            Err(error) => Self { value: None, findings: vec![error] },
        }
    }
}
