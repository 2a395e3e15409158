//! The vocabulary that forms are written in.

use serde_json::{Value, json};

use super::suggest::Suggest;
use super::{Context, Format};
use crate::base::text::{Label, Text};

#[derive(Debug)]
pub struct Form {
    /// In the singular.
    pub title: Label,
    /// The version whose shape the fields have.
    pub api_version: &'static str,
    pub kind: &'static str,
    /// The JSON that a new object starts from, before its type and namespace are added.
    pub blank: &'static str,
    pub root: Field,
    pub locks: &'static [Lock],
    /// The same kind's forms for the API versions that older clusters serve.
    pub earlier_versions: &'static [Form],
    /// Whether a new object's name fills its label `app`.
    pub names_app: bool,
}

impl Form {
    pub fn is_generated(&self) -> bool {
        self.kind.is_empty()
    }

    /// This form and its earlier versions.
    pub fn versions(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.earlier_versions)
    }

    /// The kind's form for the version that a cluster serves.
    pub fn in_version(&self, api_version: &str) -> Option<&Self> {
        self.versions().find(|form| form.api_version == api_version)
    }

    /// An object to send in a dry run, if any field has [`Condition::Kept`].
    pub fn probe(&self) -> Option<Value> {
        fn find(field: &Field) -> Option<fn(&Form) -> Value> {
            if let Condition::Kept(spec) = field.condition { Some(spec) } else { field.fields().iter().find_map(find) }
        }
        let (spec, metadata) = (find(&self.root)?(self), json!({"generateName": "kubridge-probe-"}));
        Some(json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata, "spec": spec}))
    }
}

/// Fields that Kubernetes refuses to change once the object exists. These paths skip list indexes. Of the locks that
/// cover a field, the first that applies counts.
#[derive(Clone, Copy, Debug)]
pub struct Lock {
    pub path: &'static str,
    pub except: &'static [&'static str],
    pub reason: Label,
    /// Is asked about the cluster's object.
    pub applies: fn(&Value) -> bool,
}

pub const fn lock(path: &'static str, reason: Label) -> Lock {
    Lock { path, except: &[], reason, applies: |_| true }
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Dotted, from the enclosing field's value. Empty for a field that only arranges others. A key's own dot is `~1`.
    pub path: &'static str,
    pub label: Label,
    pub help: Label,
    /// What Kubernetes takes when the field is absent. It is shown, and never written.
    pub default: &'static str,
    pub widget: Widget,
    pub width: Width,
    pub required: bool,
    pub condition: Condition,
    pub suggest: Suggest,
    /// A rule that looks beyond the field's own text.
    pub check: Option<Check>,
    /// A fact to show beside the value.
    pub remark: Option<Check>,
    /// A deprecated sibling from which the API server would refill this text. An object that has it gets each edit
    /// in both.
    pub alias: Option<&'static str>,
}

pub type Check = fn(&Context) -> Option<Text>;

#[derive(Clone, Copy, Debug)]
pub enum Widget {
    Text(Format),
    /// Shown and never edited.
    Fixed,
    /// Absent, true or false.
    Flag,
    /// Absent, or one of the API's own words.
    Choice(&'static [&'static str]),
    /// A choice in our words. The empty value is absence.
    Named(&'static [(&'static str, Label)]),
    /// Sibling keys that exclude each other: [`Widget::Optional`]s, after at most one text that stands for none of them.
    OneOf(&'static [Field]),
    /// An object whose presence matters even when it is empty, and the JSON that it starts from.
    Optional(&'static [Field], &'static str),
    /// One line for each item. Each button adds its JSON.
    Rows(&'static Field, &'static [Button]),
    /// One folding card for each item.
    Cards(&'static Field, &'static [Button]),
    /// Rows of an [`entry`], without the keys that have fields of their own.
    Map(&'static Field, &'static [&'static str]),
    Group(&'static [Field]),
    /// A group that stays folded until it holds something.
    Section(&'static [Field]),
    Tabs(&'static [Field]),
    /// A switch of the form's own, which is not saved. It is on at first.
    LabelSync(&'static LabelSync),
    Preview(Preview),
    /// Absent, or one of the schema's values.
    Enum,
    /// The schema's fields of an object.
    Object,
    /// The schema's fields that no sibling has. A form and each of its rows get one without asking.
    More,
}

pub type Button = (Label, &'static str);

/// While an object is being created, a change to the labels at one path is made at another too.
#[derive(Debug, PartialEq, Eq)]
pub struct LabelSync {
    pub from: &'static str,
    pub to: &'static str,
    pub both_ways: bool,
}

/// Names a live picture of what the field's value will do. A feature declares it, and the browser's table of previews
/// says what draws it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preview(pub &'static str);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Full,
    Half,
    Third,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Always,
    Creating,
    Kinds(&'static [&'static str]),
    /// While this holds of the whole object.
    Object(fn(&Value) -> bool),
    /// While the sibling choice at this path has one of these values. A value that is there anyway is never hidden.
    Sibling(&'static str, &'static [&'static str]),
    /// Unless the cluster drops the field, as it silently does while its feature gate is off. The function gives a
    /// spec for the form that has all such fields, and a dry run of that tells. A value that is there is never hidden.
    Kept(fn(&Form) -> Value),
}

type StaticStr = &'static str;

pub const fn field(path: StaticStr, en: StaticStr, zh: StaticStr, widget: Widget) -> Field {
    let small = matches!(widget, Widget::Text(_) | Widget::Fixed | Widget::Flag | Widget::Choice(_) | Widget::Named(_));
    Field {
        path,
        label: Label(en, zh),
        help: Label("", ""),
        default: "",
        widget,
        width: if small { Width::Third } else { Width::Full },
        required: false,
        condition: Condition::Always,
        suggest: Suggest::Nothing,
        check: None,
        remark: None,
        alias: None,
    }
}

pub const fn text(path: StaticStr, en: StaticStr, zh: StaticStr, format: Format) -> Field {
    field(path, en, zh, Widget::Text(format))
}

/// The name of another object.
pub const fn reference(path: StaticStr, en: StaticStr, zh: StaticStr, resource: StaticStr) -> Field {
    text(path, en, zh, Format::Plain).suggest(Suggest::Names(resource))
}

pub const fn flag(path: StaticStr, en: StaticStr, zh: StaticStr) -> Field {
    field(path, en, zh, Widget::Flag)
}

pub const fn choice(path: StaticStr, en: StaticStr, zh: StaticStr, values: &'static [StaticStr]) -> Field {
    field(path, en, zh, Widget::Choice(values))
}

pub const fn one_of(en: StaticStr, zh: StaticStr, variants: &'static [Field]) -> Field {
    field("", en, zh, Widget::OneOf(variants)).width(Width::Third)
}

pub const fn optional(path: StaticStr, en: StaticStr, zh: StaticStr, fields: &'static [Field]) -> Field {
    field(path, en, zh, Widget::Optional(fields, "{}"))
}

pub const fn rows(path: StaticStr, en: StaticStr, zh: StaticStr, item: &'static Field) -> Field {
    field(path, en, zh, Widget::Rows(item, &[]))
}

pub const fn cards(path: StaticStr, en: StaticStr, zh: StaticStr, item: &'static Field) -> Field {
    field(path, en, zh, Widget::Cards(item, &[]))
}

pub const fn map(path: StaticStr, en: StaticStr, zh: StaticStr, entry: &'static Field) -> Field {
    field(path, en, zh, Widget::Map(entry, &[]))
}

/// The item of a list or a map. Its label is in the singular, as in "Add port".
pub const fn item(en: StaticStr, zh: StaticStr, fields: &'static [Field]) -> Field {
    field("", en, zh, Widget::Group(fields))
}

/// The two fields of a map's item.
pub const fn entry(key: Format, keys: Suggest, value: Format, values: Suggest) -> [Field; 2] {
    [text("key", "Key", "键", key).suggest(keys).required(), text("value", "Value", "值", value).suggest(values)]
}

pub const fn group(path: StaticStr, fields: &'static [Field]) -> Field {
    field(path, "", "", Widget::Group(fields))
}

/// A group with a heading; also a tab.
pub const fn titled(path: StaticStr, en: StaticStr, zh: StaticStr, fields: &'static [Field]) -> Field {
    field(path, en, zh, Widget::Group(fields))
}

pub const fn section(path: StaticStr, en: StaticStr, zh: StaticStr, fields: &'static [Field]) -> Field {
    field(path, en, zh, Widget::Section(fields))
}

pub const fn tabs(tabs: &'static [Field]) -> Field {
    field("", "", "", Widget::Tabs(tabs))
}

pub const fn preview(preview: Preview) -> Field {
    field("", "", "", Widget::Preview(preview))
}

impl Field {
    pub(crate) const fn help(self, en: StaticStr, zh: StaticStr) -> Self {
        Self { help: Label(en, zh), ..self }
    }

    /// Gives a list buttons in the place of its one that adds an empty item.
    pub(crate) const fn adding(self, buttons: &'static [Button]) -> Self {
        let widget = match self.widget {
            Widget::Rows(item, _) => Widget::Rows(item, buttons),
            Widget::Cards(item, _) => Widget::Cards(item, buttons),
            _ => panic!("only lists have buttons"),
        };
        Self { widget, ..self }
    }

    pub(crate) const fn or(self, default: StaticStr) -> Self {
        Self { default, ..self }
    }

    pub(crate) const fn width(self, width: Width) -> Self {
        Self { width, ..self }
    }

    pub(crate) const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    pub(crate) const fn when(self, sibling: StaticStr, values: &'static [StaticStr]) -> Self {
        self.only(Condition::Sibling(sibling, values))
    }

    pub(crate) const fn only(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    pub(crate) const fn suggest(self, suggest: Suggest) -> Self {
        Self { suggest, ..self }
    }

    pub(crate) const fn check(self, check: Check) -> Self {
        Self { check: Some(check), ..self }
    }

    pub(crate) const fn remark(self, remark: Check) -> Self {
        Self { remark: Some(remark), ..self }
    }

    pub(crate) const fn alias(self, path: StaticStr) -> Self {
        Self { alias: Some(path), ..self }
    }

    /// The fields right below this one, whether they are shown or not.
    pub const fn fields(&self) -> &'static [Field] {
        match self.widget {
            Widget::OneOf(fields)
            | Widget::Optional(fields, _)
            | Widget::Group(fields)
            | Widget::Section(fields)
            | Widget::Tabs(fields) => fields,
            Widget::Rows(item, _) | Widget::Cards(item, _) | Widget::Map(item, _) => std::slice::from_ref(item),
            _ => &[],
        }
    }
}
