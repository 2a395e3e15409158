//! The pod template, which every workload shares.

mod claims;
mod container;
mod health;
mod scheduling;
mod security;
mod settings;
mod sources;
mod volume;

use super::selector;
use crate::form::Embedded;
use crate::form::metadata::{ANNOTATIONS, LABELS};
use crate::form::schema::{Field, tabs, titled};

pub const CONTAINERS: Field = titled("spec", "Containers", "容器", container::LISTS);
pub const VOLUMES: Field = titled("spec", "Volumes", "卷", &[volume::LIST]);
pub const SETTINGS: Field = titled("spec", "Settings", "容器组设置", settings::FIELDS);

const BASICS: Field =
    titled("metadata", "Basic info", "基本信息", &[LABELS.check(selector::selects_template), ANNOTATIONS]);

const TABS: Field = tabs(&[BASICS, CONTAINERS, VOLUMES, SETTINGS]);

pub const fn template(path: &'static str) -> Field {
    titled(path, "Pod template", "容器组模板", &[TABS])
}

/// A custom resource has a copy of the template's schema without its name, so it is known by its fields.
pub const EMBEDDED: &[Embedded] = &[Embedded {
    fits: |schema| {
        let has = |path: &str| schema.find(path.split('.')).is_some();
        ["metadata", "spec.containers.0.image", "spec.volumes.0.name"].into_iter().all(has)
            && schema.field("spec").is_some_and(|spec| spec.has_key("containers"))
    },
    field: TABS,
}];
