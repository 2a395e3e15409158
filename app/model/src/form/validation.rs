//! Formats judge what was typed; values that came with the object are left to the API server.

use serde_json::Value;

use super::document::{is_empty, row_id, shown, split};
use super::node::Origin;
use super::{Draft, FieldFault, Format, Node, Severity, Widget};
use crate::base::text::Text;
use crate::text;

impl Draft {
    /// All that stops a save, in the order of the page.
    pub fn faults(&self) -> Vec<FieldFault> {
        self.faulty_nodes().into_iter().map(|(_, fault)| fault).collect()
    }

    pub(super) fn faulty_nodes(&self) -> Vec<(Node, FieldFault)> {
        let inherited = || {
            self.inherited.get_or_init(|| self.pristine().all_faults().into_iter().map(|(_, fault)| fault).collect())
        };
        let mut found = self.all_faults();
        found.retain(|(_, fault)| self.is_new() || fault.is_invalid() || !inherited().contains(fault));
        found
    }

    /// With those that the cluster's object came with.
    fn all_faults(&self) -> Vec<(Node, FieldFault)> {
        let mut found = Vec::new();
        self.walk(&self.root(), &mut |node| found.extend(self.fault(node).map(|fault| (node.clone(), fault))));
        found
    }

    /// Whether leaving would lose something, half-typed text included.
    pub fn is_changed(&self) -> bool {
        self.start != self.document.value
            || (self.document.is_touched() && self.all_faults().iter().any(|(_, fault)| fault.is_invalid()))
    }

    /// What is wrong with this very node, at a cost that does not grow with the rest of the object.
    pub(super) fn fault(&self, node: &Node) -> Option<FieldFault> {
        let (severity, message) = match self.lacks_value(node) {
            _ if node.locked => return None,
            Err(message) => (Severity::Invalid, message),
            Ok(true) => (Severity::Incomplete, missing(node)),
            Ok(false) => (Severity::Incomplete, self.objection(node)?),
        };
        Some(FieldFault { id: node.id.clone(), message, severity })
    }

    fn objection(&self, node: &Node) -> Option<Text> {
        match node.origin {
            Origin::Designed => node.field.check?(&self.context(node)),
            Origin::Embedded => None,
            _ => node.schema.as_ref()?.objection(self.value(node)).or_else(|| self.repeated_item(node)),
        }
    }

    /// For a list whose items must differ.
    fn repeated_item(&self, list: &Node) -> Option<Text> {
        let schema = list.schema.as_ref().filter(|schema| schema.is_unique())?;
        let identity = |item: &Value| match schema.list_keys() {
            [] => shown(item),
            keys => keys.iter().map(|key| shown(&item[key])).collect::<Vec<_>>().join(" "),
        };
        let mut seen = std::collections::BTreeSet::new();
        let mut all = self.value(list).as_array()?.iter().map(identity);
        let repeated = all.find(|one| !one.trim().is_empty() && !seen.insert(one.clone()))?;
        Some(super::checks::used_twice(repeated.trim()))
    }

    fn lacks_value(&self, node: &Node) -> Result<bool, Text> {
        let value = self.value(node);
        match node.field.widget {
            Widget::Text(_) if node.entry.is_some() => return self.check_entry(node),
            Widget::Text(format) => {
                if let Some(why) = self.document.state(&node.place).and_then(|state| state.refusal.clone()) {
                    return Err(why);
                }
                self.document.typed(&node.place).map(|typed| node.parse(format, typed)).transpose()?;
                if row_id(split(&node.place).1).is_some() {
                    let may_be_blank = format.is_verbatim() || matches!(format, Format::LabelValue | Format::Word);
                    return Ok((node.required || !may_be_blank) && value == "");
                }
            }
            Widget::OneOf(_) => return Ok(self.text(node).is_empty()),
            _ => {}
        }
        // A schema asks only that a key is there, and `{}` or `""` will do for that.
        let may_be_empty = node.origin != Origin::Designed && !value.is_null();
        Ok(node.required && is_empty(value) && !may_be_empty)
    }
}

fn missing(node: &Node) -> Text {
    let Text { en, zh } = node.label();
    match node.field.widget {
        Widget::Rows(..) | Widget::Cards(..) | Widget::Map(..) => text!("Add at least one.", "请至少添加一项。"),
        Widget::Text(Format::VerbatimOrEmpty) => {
            text!("{en} is required. For an empty text, type \"\".", "{zh}不能为空。如需空字符串，请输入 \"\"。")
        }
        _ => text!("{en} is required.", "{zh}不能为空。"),
    }
}
