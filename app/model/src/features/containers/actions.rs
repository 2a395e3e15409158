//! Picking a pod and a container, for logs, a terminal or files.

use super::pods_of;
use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::kube::access::{Permission, Verb};

pub struct Containers;

impl ActionSpec for Containers {
    const LABEL: Label = Label("Logs / Terminal", "日志 / 终端");
    const ICON: Icon = Icon::TERMINAL;

    fn rights(object: &ObjectRef) -> Rights {
        let pods = pods_of(object);
        Rights::any_of(
            ["log", "exec"].map(|part| Permission::new(Verb::Get, pods.clone()).on_subresource(part)).to_vec(),
        )
    }
}
