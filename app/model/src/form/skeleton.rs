//! A manifest to start typing in.

use serde_json::{Value, json};

use super::{Draft, Widget};
use crate::kube::schema::Shape;
use crate::yaml;

/// A list may require items that require such a list.
const MAX_ROUNDS: usize = 8;

/// A new draft's object as YAML, with an empty value for each field that its form requires.
pub fn skeleton(mut draft: Draft) -> String {
    for _ in 0..MAX_ROUNDS {
        let mut missing = Vec::new();
        draft.walk(&draft.root(), &mut |node| {
            missing
                .extend((node.required && node.entry.is_none() && draft.value(node).is_null()).then(|| node.clone()));
        });
        for node in missing {
            let blank = match (node.field.widget, node.schema.as_ref().map(|schema| schema.shape())) {
                (Widget::Rows(..) | Widget::Cards(..), _) => {
                    draft.add(&node, 0);
                    continue;
                }
                (_, Some(Shape::Object)) => json!({}),
                (_, Some(Shape::Integer | Shape::Decimal)) => json!(0),
                (_, Some(Shape::Flag)) => json!(false),
                _ => Value::from(""),
            };
            draft.document.set(&node.place, blank);
        }
    }
    yaml::write(draft.object(), || false).unwrap_or_default()
}
