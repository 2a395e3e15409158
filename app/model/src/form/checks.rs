//! Checks that suit a field of any kind.

use super::Context;
use crate::base::text::Text;
use crate::text;

/// For a field of a row that no earlier row may share.
pub fn unique(field: &Context) -> Option<Text> {
    let value = field.value().as_str()?;
    field.repeats_earlier_row().then(|| used_twice(value))
}

pub fn used_twice(value: &str) -> Text {
    text!("“{value}” is used twice.", "“{value}” 重复了。")
}
