//! The fields that the sources of variables and of volumes share.

use crate::form::Format;
use crate::form::schema::{Field, flag, reference, text};
use crate::form::suggest::Suggest;
use crate::kube::resources::{CONFIG_MAPS, SECRETS};

pub const OPTIONAL: Field = flag("optional", "Optional", "可缺失").or("false");
pub const CONFIG_MAP: Field = reference("name", "ConfigMap", "ConfigMap", CONFIG_MAPS).required();
pub const SECRET: Field = reference("name", "Secret", "Secret", SECRETS).required();

pub const FIELD_PATH: Field =
    text("fieldPath", "Field path", "字段路径", Format::Word).required().suggest(Suggest::Values(&[
        "metadata.name",
        "metadata.namespace",
        "metadata.uid",
        "spec.nodeName",
        "spec.serviceAccountName",
        "status.hostIP",
        "status.podIP",
    ]));

pub const RESOURCE_REFERENCE: &[Field] = &[
    text("resource", "Resource", "资源", Format::Word).required().suggest(Suggest::Values(&[
        "limits.cpu",
        "limits.memory",
        "requests.cpu",
        "requests.memory",
    ])),
    text("containerName", "Container", "容器", Format::Word),
    text("divisor", "Divisor", "除数", Format::Quantity).or("1"),
];
