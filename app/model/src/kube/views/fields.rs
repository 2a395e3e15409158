//! The types that a view's field can have, besides other views.

use std::marker::PhantomData;
use std::{fmt, iter, slice};

use serde_json::Value;

/// A field's type. What is missing or mistyped reads as Go's zero value, as it does in Kubernetes. A field whose
/// absence means something else than zero is declared as an `Option`.
pub trait FromJson<'a>: Sized {
    fn from_json(value: &'a Value) -> Self;

    /// `None` where a list passes over the value, and a map does not find it.
    fn from_item(value: &'a Value) -> Option<Self> {
        Some(Self::from_json(value))
    }
}

macro_rules! scalar {
    ($type:ty, $read:path) => {
        impl<'a> FromJson<'a> for $type {
            fn from_json(value: &'a Value) -> Self {
                $read(value).unwrap_or_default()
            }

            fn from_item(value: &'a Value) -> Option<Self> {
                $read(value)
            }
        }

        impl<'a> FromJson<'a> for Option<$type> {
            fn from_json(value: &'a Value) -> Self {
                $read(value)
            }
        }
    };
}

scalar!(&'a str, Value::as_str);
scalar!(i64, Value::as_i64);
scalar!(bool, Value::as_bool);

/// Kubernetes makes no difference between an empty string and a missing one.
pub trait NonEmpty {
    fn non_empty(&self) -> Option<&str>;
}

impl NonEmpty for str {
    fn non_empty(&self) -> Option<&str> {
        (!self.is_empty()).then_some(self)
    }
}

/// A count or a percentage, or a port's number or name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOrString<'a> {
    Int(i64),
    String(&'a str),
}

impl<'a> FromJson<'a> for Option<IntOrString<'a>> {
    fn from_json(value: &'a Value) -> Self {
        value.as_i64().map(IntOrString::Int).or(value.as_str().map(IntOrString::String))
    }
}

impl fmt::Display for IntOrString<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(number) => number.fmt(out),
            Self::String(text) => out.write_str(text),
        }
    }
}

/// A value that is not looked into. Every view dereferences to one.
#[derive(Clone, Copy, Debug)]
pub struct Json<'a>(&'a Value);

impl<'a> Json<'a> {
    /// For edits and for passing on. Null if it is missing.
    pub fn raw(self) -> &'a Value {
        self.0
    }

    pub fn exists(self) -> bool {
        !self.0.is_null()
    }

    pub(super) fn lookup(self, key: &str) -> &'a Value {
        &self.0[key]
    }
}

impl Default for Json<'_> {
    fn default() -> Self {
        Self(&Value::Null)
    }
}

impl<'a> FromJson<'a> for Json<'a> {
    fn from_json(value: &'a Value) -> Self {
        Self(value)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct List<'a, T>(&'a Value, PhantomData<T>);

impl<'a, T: FromJson<'a>> List<'a, T> {
    pub fn raw(self) -> &'a Value {
        self.0
    }

    pub fn raw_items(self) -> &'a [Value] {
        self.0.as_array().map(Vec::as_slice).unwrap_or_default()
    }

    pub fn iter(self) -> <Self as IntoIterator>::IntoIter {
        self.raw_items().iter().filter_map(T::from_item)
    }

    pub fn len(self) -> usize {
        self.raw_items().len()
    }

    pub fn is_empty(self) -> bool {
        self.raw_items().is_empty()
    }

    pub fn get(self, index: usize) -> Option<T> {
        self.0.get(index).and_then(T::from_item)
    }

    pub fn first(self) -> Option<T> {
        self.get(0)
    }

    /// Its item, if it has exactly one.
    pub fn only(self) -> Option<T> {
        if let [item] = self.raw_items() { T::from_item(item) } else { None }
    }
}

impl<'a, T: FromJson<'a>> IntoIterator for List<'a, T> {
    type Item = T;
    type IntoIter = iter::FilterMap<slice::Iter<'a, Value>, fn(&'a Value) -> Option<T>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> FromJson<'a> for List<'a, T> {
    fn from_json(value: &'a Value) -> Self {
        Self(value, PhantomData)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Map<'a, T>(&'a Value, PhantomData<T>);

/// Labels, quantities by resource, or a flat selector such as a Service's.
pub type StringMap<'a> = Map<'a, &'a str>;

impl<'a, T: FromJson<'a>> Map<'a, T> {
    pub fn raw(self) -> &'a Value {
        self.0
    }

    /// In the order of the keys.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, T)> {
        self.0.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), T::from_json(value)))
    }

    pub fn get(self, key: &str) -> Option<T> {
        self.0.get(key).and_then(T::from_item)
    }
}

impl<'a, T> FromJson<'a> for Map<'a, T> {
    fn from_json(value: &'a Value) -> Self {
        Self(value, PhantomData)
    }
}
