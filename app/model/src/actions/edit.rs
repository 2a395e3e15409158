//! The actions that open a kind's form.

use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::kube::access::{Permission, Verb};

pub struct Edit;

impl ActionSpec for Edit {
    const LABEL: Label = Label("Edit", "编辑");
    const ICON: Icon = Icon::PENCIL;

    fn rights(object: &ObjectRef) -> Rights {
        Rights::any_of([Verb::Update, Verb::Patch].map(|verb| Permission::new(verb, object.clone())).to_vec())
    }
}

/// Opens the create form with a copy of the object.
pub struct Duplicate;

impl ActionSpec for Duplicate {
    const LABEL: Label = Label("Duplicate", "复制");
    const ICON: Icon = Icon::COPY;

    fn rights(object: &ObjectRef) -> Rights {
        Rights::to(Verb::Create, &object.sibling(&object.resource, ""))
    }
}
