//! JSON that is kept as text, which takes a fraction of a tree's room.

use arcstr::ArcStr;
use serde_json::Value;

use crate::cache::interner::Interner;
use crate::kube::last_applied::LAST_APPLIED;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeptJson(ArcStr);

impl KeptJson {
    pub fn of(value: &Value, interner: &mut Interner) -> Self {
        Self(interner.word(&value.to_string()))
    }

    /// Without what changes at each write, or repeats the rest.
    pub fn of_object(object: &Value, interner: &mut Interner) -> Self {
        let mut object = object.clone();
        if let Some(metadata) = object.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.retain(|key, _| key != "resourceVersion" && key != "managedFields");
            metadata.get_mut("annotations").and_then(Value::as_object_mut).map(|all| all.remove(LAST_APPLIED));
        }
        Self::of(&object, interner)
    }

    pub fn parse(&self) -> Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}
