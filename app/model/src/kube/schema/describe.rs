//! A schema's limits in words, and what breaks them. Patterns and CEL rules are left to the cluster's dry run.

use serde_json::Value;

use super::{Bound, Schema, Shape};
use crate::base::text::Text;
use crate::text;

/// A longer pattern, such as that of a quantity, tells a reader nothing.
const READABLE_PATTERN: usize = 60;

impl Schema {
    /// The description's first sentence.
    pub fn summary(&self) -> String {
        let paragraph = self.description().split("\n\n").next().unwrap_or_default();
        let words: Vec<_> = paragraph.split_whitespace().collect();
        let is_last = |word: &&str| word.ends_with('.') && !["e.g.", "i.e.", "(e.g.", "(i.e.", "ex."].contains(word);
        words[..words.iter().position(is_last).map_or(words.len(), |last| last + 1)].join(" ")
    }

    /// The name of the type, as `kubectl explain` would give it.
    pub fn type_name(&self) -> &'static str {
        match self.shape() {
            Shape::Any => "any",
            Shape::Object => "object",
            Shape::List => "list",
            Shape::Text => "string",
            Shape::Integer => "integer",
            Shape::Decimal => "number",
            Shape::Flag => "boolean",
            Shape::IntOrString => "integer or string",
            Shape::Quantity => "quantity",
            Shape::Bytes => "base64",
        }
    }

    /// What a value must keep to, or `None` if anything of its shape will do.
    pub fn rules(&self) -> Option<Text> {
        let limits = self.limits()?;
        let pattern = Some(&limits.pattern).filter(|pattern| (1..=READABLE_PATTERN).contains(&pattern.len()));
        let sets = limits.one_of.iter().map(|set| set.join(" + ")).collect::<Vec<_>>().join(", ");
        let sentences = [
            limits.least.map(|bound| self.at_least(bound)),
            limits.most.map(|bound| self.at_most(bound)),
            pattern.map(|pattern| text!("It must match {pattern}", "须匹配 {pattern}")),
            (!sets.is_empty()).then(|| text!("Set exactly one of: {sets}.", "须且只能设置其中之一：{sets}。")),
        ];
        sentences.into_iter().flatten().reduce(Text::then)
    }

    /// The bound that a value breaks.
    pub fn objection(&self, value: &Value) -> Option<Text> {
        let limits = self.limits()?;
        let size = match (self.shape(), value) {
            (Shape::Integer | Shape::Decimal, _) => value.as_f64()?,
            (Shape::Text, Value::String(text)) => text.chars().count() as f64,
            (Shape::List, Value::Array(items)) => items.len() as f64,
            _ => return None,
        };
        let touches = |bound: &Bound| bound.is_exclusive && size == bound.value;
        let low = limits.least.filter(|least| size < least.value || touches(least));
        let high = limits.most.filter(|most| size > most.value || touches(most));
        low.map(|bound| self.at_least(bound)).or(high.map(|bound| self.at_most(bound)))
    }

    fn at_least(&self, Bound { value, is_exclusive }: Bound) -> Text {
        match self.shape() {
            Shape::List => text!("Items: {value} or more.", "至少 {value} 项。"),
            Shape::Text | Shape::Bytes => text!("Characters: {value} or more.", "至少 {value} 个字符。"),
            _ if is_exclusive => text!("Use more than {value}.", "须大于 {value}。"),
            _ => text!("Use {value} or more.", "不能小于 {value}。"),
        }
    }

    fn at_most(&self, Bound { value, is_exclusive }: Bound) -> Text {
        match self.shape() {
            Shape::List => text!("Items: {value} at most.", "最多 {value} 项。"),
            Shape::Text | Shape::Bytes => text!("Characters: {value} at most.", "最多 {value} 个字符。"),
            _ if is_exclusive => text!("Use less than {value}.", "须小于 {value}。"),
            _ => text!("Use {value} or less.", "不能大于 {value}。"),
        }
    }
}
