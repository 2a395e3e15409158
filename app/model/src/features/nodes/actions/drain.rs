//! The button of a drain.

use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::kube::access::Verb;
use crate::kube::resources::PODS;

pub struct Drain;

impl ActionSpec for Drain {
    const LABEL: Label = Label("Drain", "排空");
    const ICON: Icon = Icon("M2.5 2.5v6h11v-6M8 6.5v7.5M5.5 11.5L8 14l2.5-2.5");

    /// The right to evict can differ from one namespace to the next, so the preview asks for it.
    fn rights(node: &ObjectRef) -> Rights {
        Rights::to(Verb::Patch, node)
            .and(Rights::to(Verb::Get, node))
            .and(Rights::to(Verb::List, &node.sibling(PODS, "")))
    }
}
