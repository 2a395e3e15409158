//! Changing some of a node's labels.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;

/// By key, the new value. `None` removes the label.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetLabels(pub BTreeMap<String, Option<String>>);

impl SetLabels {
    pub fn between(before: &[(String, String)], after: &[(String, String)]) -> Self {
        let removed = before.iter().filter(|(key, _)| after.iter().all(|(own, _)| own != key));
        let set =
            after.iter().filter(|pair| !before.contains(pair)).map(|(key, value)| (key.clone(), Some(value.clone())));
        Self(removed.map(|(key, _)| (key.clone(), None)).chain(set).collect())
    }
}

impl ActionSpec for SetLabels {
    const LABEL: Label = Label("Labels", "标签");
    const ICON: Icon = Icon::TAG;

    fn rights(node: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, node)
    }
}

impl WriteAction for SetLabels {
    const AUDIT_CODE: &str = "set-labels";
    const AUDIT_LABEL: Label = Label("Change labels", "修改标签");
    const DONE: Label = Label("Changed", "标签已修改");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::new(Method::MergePatch, &target.object, json!({"metadata": {"uid": target.uid, "labels": self.0}})))
    }

    fn kubectl(&self, target: &Target) -> String {
        let word = |(key, value): (&String, &Option<String>)| {
            kubectl::word(&value.as_ref().map_or_else(|| format!("{key}-"), |value| format!("{key}={value}")))
        };
        format!(
            "{} --overwrite {}",
            kubectl::command(target, "label"),
            self.0.iter().map(word).collect::<Vec<_>>().join(" ")
        )
    }
}
