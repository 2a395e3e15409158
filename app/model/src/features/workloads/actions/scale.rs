//! Setting a workload's number of replicas.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::actions::{ActionSpec, Rights, Write, WriteAction, kubectl};
use crate::base::error::Error;
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::{Label, Text, half_width};
use crate::kube::access::{Permission, Verb};
use crate::text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scale(pub i32);

impl ActionSpec for Scale {
    const LABEL: Label = Label("Scale", "伸缩");
    const ICON: Icon = Icon("M8 2v12M5 5l3-3 3 3M5 11l3 3 3-3");

    fn rights(workload: &ObjectRef) -> Rights {
        Permission::new(Verb::Patch, workload.clone()).on_subresource("scale").into()
    }
}

impl WriteAction for Scale {
    const AUDIT_CODE: &str = "scale";
    const DONE: Label = Label("Scaled", "已伸缩");

    fn write(&self, target: &Target, _: &Value, _: Timestamp) -> Result<Write, Error> {
        Ok(Write::merge_spec(target, json!({"replicas": self.0})).on_subresource("scale"))
    }

    fn kubectl(&self, target: &Target) -> String {
        format!("{} --replicas={}", kubectl::command(target, "scale"), self.0)
    }
}

/// A number of replicas as the user typed it.
pub fn replica_count(typed: &str) -> Result<i32, Text> {
    let typed: String = typed.chars().map(half_width).collect();
    let typed = typed.trim();
    typed.parse().ok().filter(|count| *count >= 0).ok_or_else(|| {
        text!(
            "“{typed}” is not a number of replicas. Write a whole number from 0 to 2147483647.",
            "“{typed}” 不是有效的副本数。请填写 0 到 2147483647 之间的整数。"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_is_read_as_people_type_it_or_refused_by_name() {
        assert_eq!((replica_count(" ３ "), replica_count("0")), (Ok(3), Ok(0)));
        for typed in ["-1", "1.5", "two", "2147483648"] {
            assert!(replica_count(typed).unwrap_err().en.starts_with(&format!("“{typed}”")));
        }
    }
}
