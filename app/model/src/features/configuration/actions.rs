//! Expanding a volume claim.

use crate::actions::edit::Edit;
use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;

/// Opens the claim's form at its size.
pub struct Expand;

impl ActionSpec for Expand {
    const LABEL: Label = Label("Expand", "扩容");
    const ICON: Icon = Icon::PLUS;

    fn rights(object: &ObjectRef) -> Rights {
        Edit::rights(object)
    }
}
