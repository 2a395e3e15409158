//! Going back to a revision. It is reviewed and written like any other edit, so the table of actions does not list it.

use crate::actions::edit::Edit;
use crate::actions::{ActionSpec, Rights, kubectl};
use crate::base::icon::Icon;
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Label;

/// The revision's number.
pub struct RollBack(pub i64);

impl ActionSpec for RollBack {
    const LABEL: Label = Label("Roll back", "回滚");
    const ICON: Icon = Icon("M6 3L2.8 6.2 6 9.4M3 6.2h6.6a3.4 3.4 0 010 6.8H7");

    fn rights(workload: &ObjectRef) -> Rights {
        Edit::rights(workload)
    }
}

impl RollBack {
    pub fn kubectl(&self, target: &Target) -> String {
        format!("{} --to-revision={}", kubectl::command(target, "rollout undo"), self.0)
    }
}
