//! Names, labels and annotations.

use super::Format;
use super::schema::{
    Condition, Field, Lock, Widget, Width, entry, field, group, item, lock, map, section, text, titled,
};
use super::suggest::Suggest;
use crate::base::text::Label;
use crate::kube::views::Object;

pub const LABEL: Field =
    item("Label", "标签", &entry(Format::LabelKey, Suggest::Nothing, Format::LabelValue, Suggest::Nothing));

pub const LABELS: Field = map("labels", "Labels", "标签", &LABEL);

pub const ANNOTATIONS: Field = map(
    "annotations",
    "Annotations",
    "注解",
    &item("Annotation", "注解", &entry(Format::AnnotationKey, Suggest::Nothing, Format::Verbatim, Suggest::Nothing)),
);

pub const NAME_LOCK: Lock = lock("metadata.name", Label("An object cannot be renamed.", "对象创建后不能改名。"));

pub const fn name(format: Format) -> Field {
    text("name", "Name", "名称", format).required().width(Width::Half)
}

/// The fields of a namespaced kind's first tab. Kinds differ in what their names may be.
pub const fn fields(format: Format) -> [Field; 4] {
    [name(format), field("namespace", "Namespace", "名称空间", Widget::Fixed).width(Width::Half), LABELS, ANNOTATIONS]
}

pub const fn tab(fields: &'static [Field]) -> Field {
    titled("metadata", "Basic info", "基本信息", fields)
}

/// The first line of a form that has no tabs.
pub const fn identity(format: Format) -> [Field; 2] {
    let namespace = field("metadata.namespace", "Namespace", "名称空间", Widget::Fixed).width(Width::Half);
    [
        Field { path: "metadata.name", ..name(format) },
        namespace.only(Condition::Object(|object| !Object::of(object).metadata().namespace().is_empty())),
    ]
}

pub const NAME: Field = group("", &identity(Format::NAME));
/// For kinds whose names only the API server can judge.
pub const ANY_NAME: Field = group("", &identity(Format::Plain));
/// What such a form ends with.
pub const FOLDED: Field = section("metadata", "Labels and annotations", "标签与注解", &[LABELS, ANNOTATIONS]);

pub const TAB: Field = tab(&fields(Format::NAME));
