//! The few words that tell a folded card from the others, such as a container's name and image.

use serde_json::Value;

use super::document::keys;
use super::{Draft, Format, Node, Widget};
use crate::base::text::{Text, some_of};

const MAX_WORDS: usize = 3;

impl Draft {
    pub fn summary(&self, card: &Node) -> Vec<Text> {
        let mut fields = self.children(card);
        if let Some(list) =
            self.schema.as_ref().filter(|_| card.is_generated()).and_then(|root| root.find(keys(&card.scope)))
        {
            let identifies = |key: String| key == "name" || list.list_keys().contains(&key);
            fields.sort_by_key(|field| !identifies(field.label().en));
        }
        let has_own_words =
            fields.iter().any(|one| matches!(one.field.widget, Widget::Text(_) | Widget::Group(_) | Widget::OneOf(_)));
        let words = fields.iter().flat_map(|field| match field.field.widget {
            Widget::Group(_) => self.summary(field),
            Widget::Rows(..) | Widget::Optional(..) if has_own_words => Vec::new(),
            _ => Vec::from_iter(self.word(field)),
        });
        words.take(MAX_WORDS).collect()
    }

    fn word(&self, node: &Node) -> Option<Text> {
        let text = || Some(self.text(node)).filter(|text| !text.is_empty());
        match node.field.widget {
            Widget::Text(Format::Yaml | Format::Base64) => None,
            Widget::Text(_) => Some(Text::verbatim(&text()?)),
            Widget::Choice(_) | Widget::Enum if node.required => Some(Text::verbatim(&text()?)),
            Widget::OneOf(_) | Widget::Named(_) => {
                let chosen = text()?;
                self.options(node).into_iter().find(|(value, _)| *value == chosen).map(|(_, words)| words)
            }
            Widget::Optional(..) => text().map(|_| node.label()),
            Widget::Rows(..) => {
                let items = self.value(node).as_array()?.iter().filter_map(Value::as_str);
                let items: Vec<_> = items.filter(|item| !item.is_empty()).collect();
                (!items.is_empty()).then(|| Text::verbatim(&some_of(&items)))
            }
            _ => None,
        }
    }
}
