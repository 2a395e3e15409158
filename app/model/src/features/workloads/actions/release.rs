//! Removing a pod's scheduling gates.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Method, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::gates;
use crate::kube::views::Pod;

/// The names of the gates. One that is already gone is no error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RemoveGates(pub Vec<String>);

impl ActionSpec for RemoveGates {
    const LABEL: Label = Label("Release", "放行");
    const ICON: Icon = Icon("M3.5 7h9v6.5h-9zM5.5 7V4.5a2.5 2.5 0 014.9-.7");

    fn applies_to(pod: &Value) -> bool {
        !gates::of(Pod::of(pod)).is_empty()
    }

    fn rights(pod: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, pod)
    }
}

impl WriteAction for RemoveGates {
    const AUDIT_CODE: &str = "release-gates";
    const DONE: Label = Label("Released", "已放行");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write { method: Method::StrategicMergePatch, ..Write::merge_spec(target, self.spec()) })
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::patch_spec(target, &self.spec())
    }
}

impl RemoveGates {
    /// It goes by name, so it leaves alone whatever another controller does to the list meanwhile.
    fn spec(&self) -> Value {
        let gone: Vec<_> = self.0.iter().map(|name| json!({"name": name, "$patch": "delete"})).collect();
        json!({"schedulingGates": gone})
    }
}
