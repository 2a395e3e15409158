//! Granting access to a namespace.

use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::resources::ROLE_BINDINGS;

/// Opens the create form of a RoleBinding in the namespace.
pub struct GrantAccess;

impl GrantAccess {
    pub fn place(namespace: &ObjectRef) -> ObjectRef {
        ObjectRef { namespace: Some(namespace.name.clone()), ..namespace.sibling(ROLE_BINDINGS, "") }
    }
}

impl ActionSpec for GrantAccess {
    const LABEL: Label = Label("Grant access", "授予权限");
    const ICON: Icon = Icon::LOCK;

    fn rights(namespace: &ObjectRef) -> Rights {
        Rights::to(Verb::Create, &Self::place(namespace))
    }
}
