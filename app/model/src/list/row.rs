//! An object boiled down to what a list shows.

use std::sync::Arc;

use arcstr::ArcStr;
use serde::{Deserialize, Serialize};

use crate::base::resource::{self, ObjectRef, Target};
use crate::base::route::Link;
use crate::base::text::Text;
use crate::kube::health::Health;
use crate::kube::views::{ObjectReference, StringMap};

/// A value, apart from how it is drawn. A cache holds a million, so each takes only two words.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Cell {
    #[default]
    Empty,
    Number(i64),
    Text(ArcStr),
    /// An RFC 3339 time in UTC, drawn as an age.
    Time(ArcStr),
    /// So many out of so many.
    Ratio(Health, i32, i32),
    /// A word of Kubernetes' own, such as `CrashLoopBackOff`.
    Status(Health, ArcStr),
    /// Words of ours.
    Words(Box<Text>),
    /// The name of another object, and its resource. A namespaced one is in the row's namespace.
    Link(Arc<(ArcStr, ArcStr)>),
    /// A link with words of its own.
    PageLink(Box<Link>),
    /// An object of any kind, as `Kind.group` and `namespace/name`. Discovery tells its resource. With an empty
    /// namespace, a namespaced one is in the row's.
    Object(Box<(ArcStr, ArcStr)>),
    /// How often something happened, and the RFC 3339 time of the latest, if known.
    Count(i32, Option<ArcStr>),
    Percent(i64),
    /// A command, a path or the like, drawn in a fixed-width font.
    Code(ArcStr),
}

const _: () = assert!(size_of::<Cell>() <= 16);

/// Kubernetes counts in 32 bits.
fn narrow(count: i64) -> i32 {
    count.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}

impl Cell {
    pub fn text(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }

    pub fn time(time: &str) -> Self {
        if time.is_empty() { Self::Empty } else { Self::Time(time.into()) }
    }

    pub fn ready(ready: i64, desired: i64) -> Self {
        Self::ratio(Health::of_ratio(ready, desired), ready, desired)
    }

    pub fn ratio(health: Health, have: i64, want: i64) -> Self {
        Self::Ratio(health, narrow(have), narrow(want))
    }

    pub fn count(count: i64, latest: Option<&str>) -> Self {
        Self::Count(narrow(count), latest.map(Into::into))
    }

    pub fn link(name: &str, resource: &str) -> Self {
        if name.is_empty() { Self::Empty } else { Self::Link(Arc::new((name.into(), resource.into()))) }
    }

    pub fn object(group: &str, kind: &str, namespace: &str, name: &str) -> Self {
        let kind = if group.is_empty() { kind.to_owned() } else { format!("{kind}.{group}") };
        if name.is_empty() {
            Self::Empty
        } else {
            Self::Object(Box::new((kind.into(), format!("{namespace}/{name}").into())))
        }
    }

    /// The kind and the name that a [`Self::Object`] shows.
    pub fn object_words((kind, name): &(ArcStr, ArcStr)) -> (&str, &str) {
        (resource::split(kind).0, name.split_once('/').unwrap_or_default().1)
    }

    /// An owner reference, or another with an `apiVersion`, a `kind` and a `name`.
    pub fn reference(to: ObjectReference) -> Self {
        let group = resource::split_api_version(to.api_version()).0;
        Self::object(group, to.kind(), to.namespace(), to.name())
    }

    pub fn words(words: Text) -> Self {
        Self::Words(Box::new(words))
    }

    /// Its colour, if it has one.
    pub fn health(&self) -> Option<Health> {
        match self {
            Self::Ratio(health, ..) | Self::Status(health, _) => Some(*health),
            _ => None,
        }
    }

    /// Separated by commas.
    pub fn list<'a>(items: impl Iterator<Item = &'a str>) -> Self {
        Self::text(&items.collect::<Vec<_>>().join(", "))
    }

    /// `key=value` pairs, separated by commas.
    pub fn pairs(pairs: StringMap) -> Self {
        Self::text(&pairs.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(", "))
    }
}

/// What a kind makes of one object: a cell for each of its columns, and what lists can be narrowed by.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub health: Health,
    pub cells: Vec<Cell>,
    /// The uid of the object that this one belongs to, where that is not its controller.
    pub owner: Option<String>,
    pub node: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    /// Stands in URLs, as the `sort` parameter.
    pub id: String,
    pub title: Text,
    /// Carried for other views, and left out of tables.
    pub hidden: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub cluster: String,
    pub namespace: Option<String>,
    pub name: String,
    pub uid: String,
    /// An RFC 3339 time.
    pub created: String,
    pub deleting: bool,
    pub health: Health,
    /// The sentence of the worst problem that affects it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub problem: Option<Text>,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn target(&self, resource: &str) -> Target {
        let Self { cluster, namespace, name, uid, .. } = self.clone();
        Target { object: ObjectRef { cluster, resource: resource.to_owned(), namespace, name }, uid }
    }
}
