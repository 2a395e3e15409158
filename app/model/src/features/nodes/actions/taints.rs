//! Changing some of a node's taints.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, ReadFirst, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::taints::Taint;
use crate::kube::views::Node;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetTaints {
    pub set: Vec<Taint>,
    pub remove: Vec<Taint>,
}

impl SetTaints {
    pub fn between(before: &[Taint], after: &[Taint]) -> Self {
        let remove = before.iter().filter(|old| !after.iter().any(|new| new.replaces(old))).cloned().collect();
        Self { set: after.iter().filter(|new| !before.contains(new)).cloned().collect(), remove }
    }
}

impl ActionSpec for SetTaints {
    const LABEL: Label = Label("Taints", "污点");
    const ICON: Icon = Icon("M8 2C6 5 3.8 7.2 3.8 9.8a4.2 4.2 0 008.4 0C12.2 7.2 10 5 8 2");

    fn rights(node: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, node)
    }
}

impl WriteAction for SetTaints {
    const AUDIT_CODE: &str = "set-taints";
    const AUDIT_LABEL: Label = Label("Change taints", "修改污点");
    const READING: ReadFirst = ReadFirst::Always;
    const DONE: Label = Label("Changed", "污点已修改");

    /// The list can only be replaced whole, so the write holds only for the version that was read.
    fn write(&self, target: &Target, current: &Value, _: Timestamp) -> Result<Write, Error> {
        let node = Node::of(current);
        let is_named = |old: &Taint| self.set.iter().chain(&self.remove).any(|named| named.replaces(old));
        let kept = node.spec().taints().iter().filter(|old| !is_named(&Taint::of(*old))).map(|old| old.raw().clone());
        let taints: Vec<_> = kept.chain(self.set.iter().map(|new| json!(new))).collect();
        let mut write = Write::merge_spec(target, json!({"taints": taints}));
        write.body["metadata"]["resourceVersion"] = node.metadata().resource_version().into();
        Ok(write)
    }

    fn kubectl(&self, target: &Target) -> String {
        let removed = self.remove.iter().map(|Taint { key, effect, .. }| format!("{key}:{effect}-"));
        let words: Vec<_> =
            removed.chain(self.set.iter().map(Taint::to_string)).map(|word| kubectl::word(&word)).collect();
        let (program, name) = (kubectl::program(target), kubectl::word(&target.object.name));
        format!("{program} taint nodes {name} --overwrite {}", words.join(" "))
    }
}
