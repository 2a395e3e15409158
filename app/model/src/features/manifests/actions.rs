//! The actions that show objects as YAML.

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

pub struct Export;

impl ActionSpec for Export {
    const LABEL: Label = Label("Export", "导出");
    const BATCH_LABEL: Option<Label> = Some(Self::LABEL);
    const ICON: Icon = Icon::DOWNLOAD;

    fn rights(object: &ObjectRef) -> Rights {
        Rights::to(Verb::Get, object)
    }
}

pub struct Compare;

impl ActionSpec for Compare {
    const LABEL: Label = Label("Compare", "对比");
    const BATCH_LABEL: Option<Label> = Some(Self::LABEL);
    const ICON: Icon = Icon("M2.5 2.5h4.5v11H2.5zM9 2.5h4.5v11H9z");
    const TARGETS: Option<usize> = Some(2);

    fn rights(object: &ObjectRef) -> Rights {
        Rights::to(Verb::Get, object)
    }
}
