//! Opening an object's YAML.

use crate::actions::{ActionSpec, Rights};
use crate::base::icon::Icon;
use crate::base::resource::ObjectRef;
use crate::base::text::Label;
use crate::kube::access::Verb;

pub struct Yaml;

impl ActionSpec for Yaml {
    const LABEL: Label = Label("YAML", "YAML");
    const ICON: Icon = Icon::CODE;

    fn rights(object: &ObjectRef) -> Rights {
        Rights::to(Verb::Get, object)
    }
}
