//! The fields of a label selector.

use super::Format;
use super::metadata::LABEL;
use super::schema::{Button, Field, Widget, choice, entry, item, map, rows, text};
use super::suggest::{Suggest, SuggestionQuery, Suggestions};
use crate::base::text::Label;

pub const LABELS: Field = map("matchLabels", "Match labels", "匹配标签", &LABEL);

pub const EXPRESSIONS: Field = rows(
    "matchExpressions",
    "Match expressions",
    "匹配表达式",
    &item(
        "Expression",
        "表达式",
        &[
            text("key", "Key", "键", Format::LabelKey).required(),
            choice("operator", "Operator", "操作符", &["In", "NotIn", "Exists", "DoesNotExist"]).required(),
            rows("values", "Values", "值", &text("", "Value", "值", Format::LabelValue))
                .required()
                .when("operator", &["", "In", "NotIn"]),
        ],
    ),
)
.adding(ADD_EXPRESSION);

pub const ADD_EXPRESSION: &[Button] = &[(Label("Expression", "表达式"), r#"{"operator":"In","values":[""]}"#)];

/// An empty selector matches everything and an absent one nothing, so these go in an optional group.
pub const FIELDS: &[Field] = &[LABELS, EXPRESSIONS];

/// The same, with the labels of the namespace's pods as suggestions.
pub const OF_PODS: &[Field] = &[Field { widget: Widget::Map(&POD_LABEL, &[]), ..LABELS }, EXPRESSIONS];

pub const POD_LABEL: Field = item(
    "Label",
    "标签",
    &entry(
        Format::LabelKey,
        Suggest::With(|_| Suggestions::Ask(SuggestionQuery::PodLabels { key: None })),
        Format::LabelValue,
        Suggest::With(|value| Suggestions::Ask(SuggestionQuery::PodLabels { key: Some(value.map_key().to_owned()) })),
    ),
);
