//! Formats judge what was typed; values that came with the object are left to the API server.

use super::document::is_empty;
use super::{Draft, FieldFault, Format, Node, Severity, Widget};
use crate::base::text::{Label, Text};
use crate::text;

impl Draft {
    /// All that stops a save, in the order of the page.
    pub fn faults(&self) -> Vec<FieldFault> {
        let mut faults = Vec::new();
        self.walk(&self.root(), &mut |node| {
            let (severity, message) = match self.lacks_value(node) {
                Err(message) => (Severity::Invalid, Some(message)),
                Ok(true) => (Severity::Incomplete, Some(missing(node))),
                Ok(false) => (Severity::Incomplete, node.field.check.and_then(|check| check(&self.context(node)))),
            };
            let fault = message.map(|message| FieldFault { id: node.id.clone(), message, severity });
            faults.extend(fault.filter(|fault| !node.locked && !self.inherited.contains(fault)));
        });
        faults
    }

    fn lacks_value(&self, node: &Node) -> Result<bool, Text> {
        match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => return self.check_entry(node),
            Widget::Text(format) => {
                self.document.typed(&node.place).map(|typed| format.parse(typed)).transpose()?;
                if node.field.path.is_empty() {
                    let may_be_blank = matches!(format, Format::Verbatim | Format::LabelValue | Format::Word);
                    return Ok(!may_be_blank && is_empty(self.value(node)));
                }
            }
            Widget::OneOf(_) => return Ok(self.text(node).is_empty()),
            _ => {}
        }
        Ok(node.field.required && is_empty(self.value(node)))
    }
}

fn missing(node: &Node) -> Text {
    let Label(en, zh) = node.field.label;
    match node.field.widget {
        Widget::Rows(..) | Widget::Cards(..) | Widget::Map(..) => text!("Add at least one.", "请至少添加一项。"),
        _ => text!("{en} is required.", "{zh}不能为空。"),
    }
}
