//! The fields that come from a cluster's schema. Each is picked when its node is made, so a schema's size and its
//! recursion cost nothing until a user goes there.

use serde_json::Value;

use super::schema::{Field, Form, Widget, Width, entry, field, group, item, text};
use super::suggest::Suggest;
use super::{Format, metadata};
use crate::base::text::Label;
use crate::kube::schema::{Schema, Shape};

/// A designed part that stands for every generated one of a certain type, such as a pod template.
#[derive(Debug)]
pub struct Embedded {
    pub fits: fn(&Schema) -> bool,
    /// It has no path.
    pub field: Field,
}

impl Form {
    /// For any kind without a designed form. Its drafts are given their type.
    pub const GENERATED: Self = Self {
        title: Label("", ""),
        api_version: "",
        kind: "",
        blank: "{}",
        root: group("", &[metadata::ANY_NAME, field("", "", "", Widget::More), metadata::FOLDED]),
        locks: &[metadata::NAME_LOCK],
        earlier_versions: &[],
        names_app: false,
    };
}

/// Stands for a list's item until its type is known.
pub(super) const ITEM: Field = field("", "Item", "条目", Widget::Fixed);
/// What a designed form has no field for.
pub(super) const MORE: Field = field("", "More fields", "更多字段", Widget::More);

const fn plain(widget: Widget) -> Field {
    field("", "", "", widget).width(Width::Full)
}

const fn pair(format: Format) -> [Field; 2] {
    let [key, value] = entry(Format::Plain, Suggest::Nothing, format, Suggest::Nothing);
    [key, if format.is_verbatim() { value } else { value.required() }]
}

macro_rules! scalars {
    ($($shape:ident: $format:expr,)*) => {
        /// Each shape that is typed as text, with its field and that of a map of such values.
        static SCALARS: &[(Shape, Field, Field)] = &[$((
            Shape::$shape,
            text("", "", "", $format).width(Width::Full),
            plain(Widget::Map(&item("Entry", "条目", &pair($format)), &[])),
        ),)*];
    };
}

scalars! {
    Text: Format::Verbatim,
    Integer: Format::INTEGER,
    Decimal: Format::Decimal,
    IntOrString: Format::IntOrString,
    Quantity: Format::Quantity,
    Bytes: Format::Base64,
}

/// A row or an entry is there even when it is empty, and a field is not.
static TEXT_FIELD: Field = plain(Widget::Text(Format::VerbatimOrEmpty));
static YAML: Field = plain(Widget::Text(Format::Yaml));
static FLAG: Field = plain(Widget::Flag);
static ENUM: Field = plain(Widget::Enum);
static OBJECT: Field = plain(Widget::Object);
static ROWS: Field = plain(Widget::Rows(&ITEM, &[]));
static CARDS: Field = plain(Widget::Cards(&ITEM, &[]));

/// `initial` is what the object had there. Whatever a field could not show whole is edited as YAML.
pub(super) fn pick(schema: Option<&Schema>, initial: Option<&Value>, embedded: &'static [Embedded]) -> &'static Field {
    let Some(schema) = schema.filter(|schema| initial.is_none_or(|value| fits(schema, value))) else { return &YAML };
    let scalar = |schema: &Schema| SCALARS.iter().find(|(shape, ..)| *shape == schema.shape());
    match schema.shape() {
        Shape::Any => &YAML,
        Shape::Flag => &FLAG,
        Shape::List if matches!(pick(schema.item().as_ref(), None, embedded).widget, Widget::Object) => &CARDS,
        Shape::List => &ROWS,
        Shape::Object => {
            let values = schema.item().filter(|values| schema.keys().next().is_none() && values.choices().is_empty());
            let map = values.as_ref().and_then(scalar).map(|(.., map)| map);
            embedded.iter().find(|part| (part.fits)(schema)).map(|part| &part.field).or(map).unwrap_or(&OBJECT)
        }
        _ if !schema.choices().is_empty() => &ENUM,
        _ => scalar(schema).map_or(&YAML, |(_, field, _)| field),
    }
}

/// The same for a value under a key.
pub(super) fn as_property(picked: &'static Field) -> &'static Field {
    if matches!(picked.widget, Widget::Text(Format::Verbatim)) { &TEXT_FIELD } else { picked }
}

fn fits(schema: &Schema, value: &Value) -> bool {
    match value {
        Value::Null => true,
        _ if schema.shape() == Shape::Any => true,
        Value::Object(_) => schema.shape() == Shape::Object,
        Value::Array(items) => {
            let of_items = schema.item().filter(|_| schema.shape() == Shape::List);
            of_items.is_some_and(|schema| items.iter().all(|item| !item.is_null() && fits(&schema, item)))
        }
        _ => !matches!(schema.shape(), Shape::Object | Shape::List),
    }
}

/// What a new row starts as.
pub(super) fn blank_item(schema: Option<&Schema>) -> Value {
    match schema.map(|schema| (schema, schema.shape())) {
        Some((schema, Shape::Object)) => schema.blank(),
        Some((_, Shape::List)) => Value::Array(Vec::new()),
        _ => "".into(),
    }
}
