//! Values that do not come from typing: files, pasted keys, and what a text box cannot show.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;

use super::document::{join, step};
use super::entries::MapPlace;
use super::{Draft, Format, Node, Widget};
use crate::base::text::Text;
use crate::review::secret;
use crate::text;

/// `-----BEGIN`, as far as it fills whole groups.
const PEM_IN_BASE64: &str = "LS0tLS1CRUdJ";

/// What a field holds while its text box is empty. Typing replaces it, and emptying the box again brings it back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Opaque {
    /// The value under this key of a Secret, which has not left the server.
    Hidden(String),
    /// So many bytes that are not text.
    Binary(usize),
}

impl Draft {
    pub fn opaque(&self, node: &Node) -> Option<Opaque> {
        if !matches!(node.field.widget, Widget::Text(Format::Base64)) {
            return None;
        }
        let value = if node.entry.is_some() { self.entry_source(node)? } else { self.value(node).clone() };
        let encoded = value.as_str()?;
        if secret::is_concealed(encoded) {
            let mut values = self.start["data"].as_object()?.iter();
            return values.find(|(_, hidden)| **hidden == value).map(|(key, _)| Opaque::Hidden(key.clone()));
        }
        let size = secret::decode(encoded).map_or(encoded.len(), |bytes| bytes.len());
        secret::as_text(encoded).is_none().then_some(Opaque::Binary(size))
    }

    /// What may be amiss with a text that will be encoded, where no diff would show it.
    pub fn caution(&self, node: &Node) -> Option<Text> {
        let text = matches!(node.field.widget, Widget::Text(Format::Base64)).then(|| self.text(node))?;
        if text.trim_start().starts_with(PEM_IN_BASE64) {
            return Some(text!(
                "This is PEM in base64, and would be encoded again. Paste the text that begins with -----BEGIN.",
                "这是 PEM 的 base64 编码，保存时会被再次编码。请粘贴以 -----BEGIN 开头的原文。"
            ));
        }
        (text.trim() != text && !text.trim().contains('\n')).then(|| {
            text!(
                "It begins or ends with a space or a line break, which is part of the value.",
                "它的开头或结尾有空格或换行，这些也是值的一部分。"
            )
        })
    }

    /// Puts a Secret's value in the place of its placeholder. That is no change of the user's.
    pub fn reveal(&mut self, node: &Node, value: &str, is_encoded: bool) {
        let Some(Opaque::Hidden(key)) = self.opaque(node) else { return };
        let value = Value::from(if is_encoded { value.to_owned() } else { BASE64_STANDARD.encode(value) });
        self.start["data"][&key] = value.clone();
        self.document.set_initial(&join("data", &step(&key)), value.clone());
        self.set_content(node, value);
    }

    /// Gives a field the bytes of a file.
    pub fn load(&mut self, node: &Node, bytes: &[u8]) -> Result<(), Text> {
        let Widget::Text(format) = node.field.widget else { return Ok(()) };
        let value = encoded(format, bytes)?;
        if !node.locked {
            self.set_content(node, value);
        }
        Ok(())
    }

    fn set_content(&mut self, node: &Node, value: Value) {
        if node.entry.is_some() {
            return self.set_entry_source(node, value);
        }
        let state = self.document.state_mut(&node.place);
        (state.typed, state.refusal) = (None, None);
        self.document.set(&node.place, value);
    }

    /// Sets one key of the map at `path`, or removes it. A key that has a field of its own goes there.
    pub(crate) fn put(&mut self, path: &str, key: &str, bytes: Option<&[u8]>) -> Result<(), Text> {
        let (mut map, mut own_field) = (None, None);
        self.walk_to(&join(path, &step(key)), &mut |node| match node.field.widget {
            Widget::Map(..) if node.place == path => map = Some(node.clone()),
            Widget::Text(_) if node.entry.is_none() => own_field = Some(node.clone()),
            _ => {}
        });
        match (own_field, map, bytes) {
            (Some(field), _, Some(bytes)) => self.load(&field, bytes),
            (_, Some(map), _) if !map.locked => {
                let Widget::Text(format) = map.field.fields()[0].fields()[1].widget else { return Ok(()) };
                let value = bytes.map(|bytes| encoded(format, bytes)).transpose()?;
                self.put_entry(MapPlace::of(&map), key, value.as_ref());
                Ok(())
            }
            _ => Err(text!("The data cannot be changed.", "数据不可修改。")),
        }
    }
}

fn encoded(format: Format, bytes: &[u8]) -> Result<Value, Text> {
    match (format, str::from_utf8(bytes)) {
        (Format::Base64, _) => Ok(BASE64_STANDARD.encode(bytes).into()),
        (_, Ok(text)) => Ok(text.into()),
        _ => Err(text!(
            "The file is not UTF-8 text. Add it as a binary key.",
            "该文件不是 UTF-8 文本，请作为二进制键添加。"
        )),
    }
}
