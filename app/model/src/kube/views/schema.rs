//! Holds a view's declaration against k8s-openapi's types, which drop a field that they lack and refuse a value of
//! another type.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{IntOrString, Json, List, Map};

/// The names that a declaration can list.
pub mod api {
    pub use k8s_openapi::api::admissionregistration::v1 as admission;
    pub use k8s_openapi::api::apps::v1 as apps;
    pub use k8s_openapi::api::authentication::v1 as authentication;
    pub use k8s_openapi::api::authorization::v1 as authorization;
    pub use k8s_openapi::api::autoscaling::v2 as autoscaling;
    pub use k8s_openapi::api::batch::v1 as batch;
    pub use k8s_openapi::api::core::v1 as core;
    pub use k8s_openapi::api::discovery::v1 as discovery;
    pub use k8s_openapi::api::networking::v1 as networking;
    pub use k8s_openapi::api::policy::v1 as policy;
    pub use k8s_openapi::api::rbac::v1 as rbac;
    pub use k8s_openapi::api::resource;
    pub use k8s_openapi::api::storage::v1 as storage;
    pub use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions::v1 as apiextensions;
    pub use k8s_openapi::apimachinery::pkg::apis::meta::v1 as meta;
    pub use k8s_openapi::apimachinery::pkg::version;
    pub use k8s_openapi::kube_aggregator::pkg::apis::apiregistration::v1 as apiregistration;

    pub type NamespaceList = k8s_openapi::List<core::Namespace>;
}

#[derive(Clone, Copy)]
pub enum Shape {
    Scalar { string: bool, integer: bool, flag: bool },
    Any,
    List(&'static Self),
    Map(&'static Self),
    View(&'static View),
}

pub struct View {
    pub name: &'static str,
    pub api: &'static [fn(Value) -> Value],
    pub base: Shape,
    pub fields: &'static [Field],
}

pub struct Field {
    pub method: &'static str,
    pub key: &'static str,
    pub shape: Shape,
}

pub trait Declared {
    const SHAPE: Shape;
}

impl Declared for &str {
    const SHAPE: Shape = Shape::Scalar { string: true, integer: false, flag: false };
}

impl Declared for i64 {
    const SHAPE: Shape = Shape::Scalar { string: false, integer: true, flag: false };
}

impl Declared for bool {
    const SHAPE: Shape = Shape::Scalar { string: false, integer: false, flag: true };
}

impl Declared for IntOrString<'_> {
    const SHAPE: Shape = Shape::Scalar { string: true, integer: true, flag: false };
}

impl Declared for Json<'_> {
    const SHAPE: Shape = Shape::Any;
}

impl<T: Declared> Declared for Option<T> {
    const SHAPE: Shape = T::SHAPE;
}

impl<T: Declared> Declared for List<'_, T> {
    const SHAPE: Shape = Shape::List(&T::SHAPE);
}

impl<T: Declared> Declared for Map<'_, T> {
    const SHAPE: Shape = Shape::Map(&T::SHAPE);
}

/// Null if the type refuses the value.
pub fn round_trip<T: Serialize + DeserializeOwned>(value: Value) -> Value {
    serde_json::from_value::<T>(value).map(|typed| json!(typed)).unwrap_or_default()
}

/// A place in an API type: gives what is left of a value that is put there.
type Place<'a> = &'a dyn Fn(Value) -> Value;

/// The view's fields that are in none of its API types, or are not named after their key.
pub fn faults<T: Declared>() -> Vec<String> {
    let Shape::View(view) = T::SHAPE else { panic!("not a view") };
    let is_sound = |field: &Field| {
        field.method.replace('_', "").eq_ignore_ascii_case(&field.key.replace('-', ""))
            && (view.api.is_empty() || view.api.iter().any(|api| field.is_in(api, true)))
    };
    let faulty = view.all_fields().into_iter().filter(|field| !is_sound(field));
    faulty.map(|field| format!("{}.{}", view.name, field.key)).collect()
}

impl View {
    fn all_fields(&self) -> Vec<&Field> {
        let inherited = if let Shape::View(base) = self.base { base.all_fields() } else { Vec::new() };
        self.fields.iter().chain(inherited).collect()
    }

    /// Whether the place has all that the view reads of one of its API types.
    fn fits(&self, place: Place) -> bool {
        self.api.iter().any(|api| {
            let read: Vec<_> = self.all_fields().into_iter().filter(|field| field.is_in(api, false)).collect();
            !read.is_empty() && read.iter().all(|field| field.is_in(place, false))
        })
    }
}

impl Field {
    fn is_in(&self, parent: Place, descend: bool) -> bool {
        // A kind's type refuses any `apiVersion` or `kind` but its own, which it writes unasked.
        let is_constant = || parent(json!({}))[self.key].as_str().is_some_and(|text| !text.is_empty());
        self.shape.fits(&|value| parent(json!({self.key: value}))[self.key].clone(), descend)
            || (matches!(self.shape, Shape::Scalar { string: true, integer: false, .. })
                && ["apiVersion", "kind"].contains(&self.key)
                && is_constant())
    }
}

impl Shape {
    /// Without `descend`, any object will do for a view. Each view is checked in its own turn.
    fn fits(self, place: Place, descend: bool) -> bool {
        let keeps = |value: Value| place(value.clone()) == value;
        match self {
            Self::Scalar { string, integer, flag } => {
                // Bytes, a Time and a MicroTime are strings too.
                let strings = ["c2FtcGxl", "2020-01-02T03:04:05Z", "2020-01-02T03:04:05.678901Z"];
                let keeps_string = strings.into_iter().any(|text| keeps(json!(text)));
                (keeps_string, keeps(json!(7)), keeps(json!(true))) == (string, integer, flag)
            }
            Self::Any => place(json!({})).is_object(),
            Self::List(item) => item.fits(&|value| place(json!([value]))[0].clone(), descend),
            Self::Map(entry) => entry.fits(&|value| place(json!({"any key": value}))["any key"].clone(), descend),
            Self::View(view) if descend => view.fits(place),
            Self::View(_) => place(json!({})).is_object(),
        }
    }
}
