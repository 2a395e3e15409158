//! Keeping new pods off a node, and letting them back.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, OnePress, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::views::Node;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cordon;

impl ActionSpec for Cordon {
    const LABEL: Label = Label("Cordon", "暂停调度");
    const ICON: Icon = Icon("M8 2a6 6 0 100 12A6 6 0 008 2M3.8 3.8l8.4 8.4");

    fn applies_to(node: &Value) -> bool {
        !Uncordon::applies_to(node)
    }

    fn rights(node: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, node)
    }
}

impl WriteAction for Cordon {
    const AUDIT_CODE: &str = "cordon";
    const DONE: Label = Label("Cordoned", "已暂停调度");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::merge_spec(target, json!({"unschedulable": true})))
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::command(target, "cordon")
    }
}

impl OnePress for Cordon {
    const CONFIRMATION: Option<Label> = Some(Label(
        "No new pod is scheduled there, except those of DaemonSets. Running pods stay.",
        "除守护进程集之外，新的容器组不再调度到该节点。运行中的容器组保持不变。",
    ));
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Uncordon;

impl ActionSpec for Uncordon {
    const LABEL: Label = Label("Uncordon", "恢复调度");
    const ICON: Icon = Icon::CHECK;

    fn applies_to(node: &Value) -> bool {
        Node::of(node).spec().unschedulable()
    }

    fn rights(node: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, node)
    }
}

impl WriteAction for Uncordon {
    const AUDIT_CODE: &str = "uncordon";
    const DONE: Label = Label("Uncordoned", "已恢复调度");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::merge_spec(target, json!({"unschedulable": false})))
    }

    fn kubectl(&self, target: &Target) -> String {
        kubectl::command(target, "uncordon")
    }
}

impl OnePress for Uncordon {
    const CONFIRMATION: Option<Label> =
        Some(Label("New pods can be scheduled there again.", "新的容器组可以重新调度到该节点。"));
}
