//! Checks that suit a field of any kind.

use super::Context;
use crate::base::text::Text;
use crate::kube::views::Toleration;
use crate::text;

/// For a field of a row that no earlier row may share.
pub fn unique(field: &Context) -> Option<Text> {
    let value = field.value().as_str()?;
    field.repeats_earlier_row().then(|| used_twice(value))
}

pub fn used_twice(value: &str) -> Text {
    text!("“{value}” is used twice.", "“{value}” 重复了。")
}

/// Of a toleration's key.
pub fn names_a_taint(key: &Context) -> Option<Text> {
    let toleration = Toleration::of(key.row());
    (toleration.key().is_empty() && toleration.operator() != "Exists").then(|| {
        text!("Name a key, or choose Exists to tolerate every taint.", "请填写键，或选择 Exists 以容忍所有污点。")
    })
}
