//! The faults that a page shows. Only the fields that have had one are looked at again, so a keystroke costs the same
//! in any object.

use super::{Draft, FieldFault, Node};

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Each with whether a Save has met its fault. A field that is only unfinished is not marked before that.
    suspects: Vec<(Node, bool)>,
}

impl Marks {
    /// Notes a field that was typed in.
    pub fn suspect(&mut self, draft: &Draft, node: &Node) {
        let is_known = self.suspects.iter().any(|(known, _)| known == node);
        if !is_known && draft.fault(node).is_some_and(|fault| fault.is_invalid()) {
            self.suspects.push((node.clone(), false));
        }
    }

    /// Checks the whole draft, and gives the first fault.
    pub fn check_all(&mut self, draft: &Draft) -> Option<FieldFault> {
        self.suspects = draft.faulty_nodes().into_iter().map(|(node, _)| (node, true)).collect();
        draft.fault(&self.suspects.first()?.0)
    }

    /// Forgets the fields that are no longer shown.
    pub fn prune(&mut self, draft: &Draft) {
        self.suspects.retain(|(node, _)| draft.node(&node.id).is_some());
    }

    pub fn faults(&self, draft: &Draft) -> Vec<FieldFault> {
        let shown = |(node, was_met): &(Node, bool)| draft.fault(node).filter(|fault| *was_met || fault.is_invalid());
        self.suspects.iter().filter_map(shown).chain(draft.server_errors()).collect()
    }
}
