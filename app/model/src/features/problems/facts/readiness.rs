//! What the conditions of a kind that has no rule of its own say about it.

use crate::kube::conditions::KeptCondition;
use crate::kube::views::{Condition, Object};

/// In the order in which they speak for the whole object.
const GOOD: [&str; 8] =
    ["Ready", "Available", "Healthy", "Synced", "Reconciled", "Established", "Accepted", "Programmed"];
const BAD: [&str; 3] = ["Failed", "Stalled", "Degraded"];
/// Parts of the reasons for which an object is not ready on purpose.
const DELIBERATE: [&str; 6] = ["Complete", "Succeeded", "Suspend", "Paused", "Stopped", "Disabled"];

/// The condition that says so.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotReady(pub KeptCondition);

impl NotReady {
    pub fn of(object: Object) -> Option<Self> {
        if object.conditions().is_empty() || object.condition("Ready").is_true() {
            return None;
        }
        let unmet = GOOD.iter().map(|name| object.condition(name)).filter(|one| one.is_false());
        let mut all = unmet.chain(BAD.iter().map(|name| object.condition(name)).filter(|one| one.is_true()));
        let is_deliberate = |one: &Condition| DELIBERATE.iter().any(|part| one.reason().contains(part));
        all.next().filter(|one| !is_deliberate(one) || one.reason().contains("Fail")).map(KeptCondition::of).map(Self)
    }
}
