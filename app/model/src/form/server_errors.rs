//! What the cluster says about a draft, put on the fields that it speaks of.

use super::document::{join, within};
use super::draft::ServerError;
use super::{Draft, FieldFault, Node, Severity, Widget};
use crate::base::text::Text;

/// `spec.containers[0].resources.limits[cpu]` as `spec.containers.0.resources.limits.cpu`.
fn dotted(path: &str) -> String {
    path.chars().filter(|letter| *letter != ']').map(|letter| if letter == '[' { '.' } else { letter }).collect()
}

impl Draft {
    /// The node for a path in the API server's spelling: the field itself, else the first one in it, else the nearest
    /// one around it.
    pub fn locate(&self, path: &str) -> Option<Node> {
        let wanted = dotted(path);
        let mut best: Option<(usize, Node)> = None;
        self.walk(&self.root(), &mut |node| {
            let found = self.path(node);
            let rank = match node.field.widget {
                Widget::Group(_) if node.entry.is_none() && node.place.rsplit('.').next().is_some_and(is_key) => 0,
                Widget::Tabs(_) | Widget::More | Widget::LabelSync(_) | Widget::Preview(_) => 0,
                Widget::Section(_) if node.field.path.is_empty() => 0,
                // A variant is drawn as its one-of.
                Widget::OneOf(_) if self.children(node).iter().any(|variant| self.path(variant) == wanted) => {
                    usize::MAX
                }
                _ if found == wanted => usize::MAX - 1,
                _ if within(&found, &wanted) && !wanted.is_empty() => usize::MAX - 2,
                _ if within(&wanted, &found) => found.len(),
                _ => 0,
            };
            if rank > best.as_ref().map_or(0, |(best, _)| *best) {
                best = Some((rank, node.clone()));
            }
        });
        best.map(|(_, node)| node)
    }

    /// Puts a message on the field for `path`. Gives that field's id if the user can mend the fault there, which is
    /// not so when the field is locked or only lies around the one that is meant.
    pub fn add_server_error(&mut self, path: &str, message: Text, severity: Severity) -> Option<String> {
        let mut node = self.locate(path)?;
        // Some errors are reported on a whole map, and only their words say which key is meant.
        if let Widget::Map(_, own) = node.field.widget
            && let Some(key) = own.iter().find(|key| message.en.split(' ').any(|word| word == **key))
        {
            node = self.locate(&join(path, key))?;
        }
        let fault = FieldFault { id: node.id.clone(), message, severity };
        self.server_errors.push(ServerError { fault, about: self.value(&node).clone(), node: node.clone() });
        (!node.locked && within(&self.path(&node), &dotted(path))).then_some(node.id)
    }

    pub fn clear_server_errors(&mut self) {
        self.server_errors.clear();
    }

    /// The server's errors and warnings whose fields have not changed since.
    pub fn server_errors(&self) -> Vec<FieldFault> {
        let current = self.server_errors.iter().filter(|error| *self.value(&error.node) == error.about);
        current.map(|error| error.fault.clone()).collect()
    }
}

/// A group that is no row has no place of its own for a message.
fn is_key(step: &str) -> bool {
    !step.starts_with('#')
}
