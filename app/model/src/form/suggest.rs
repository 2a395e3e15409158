//! Values that a text field offers. The user can always type another.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Context;
use crate::base::natural::Natural;

/// The most suggestions that one answer carries.
pub const MAX_SUGGESTIONS: usize = 500;

/// Where a field's suggestions come from.
#[derive(Clone, Copy, Debug)]
pub enum Suggest {
    Nothing,
    Values(&'static [&'static str]),
    /// The objects of a resource.
    Names(&'static str),
    /// Whatever follows from the rest of the object.
    With(fn(&Context) -> Suggestions),
}

/// What only the cluster knows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SuggestionQuery {
    Names {
        resource: String,
    },
    Keys {
        resource: String,
        name: String,
    },
    /// The keys, or the values of one key.
    NodeLabels {
        key: Option<String>,
    },
    Taints {
        key: Option<String>,
    },
    /// The keys, or the values of one key.
    PodLabels {
        key: Option<String>,
    },
    /// The containers' ports in the pods that a selector matches: numbers, and perhaps names too.
    PodPorts {
        selector: String,
        with_names: bool,
    },
    /// The numbers of a Service's ports, or their names.
    ServicePorts {
        service: String,
        by_name: bool,
    },
    TlsSecrets,
    ApiGroups,
    /// The plurals in these API groups.
    Resources {
        groups: Vec<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestions {
    Known(Vec<String>),
    Ask(SuggestionQuery),
}

impl Suggest {
    pub(super) fn at(self, field: &Context) -> Suggestions {
        match self {
            Self::Nothing => Suggestions::Known(Vec::new()),
            Self::Values(values) => Suggestions::Known(values.iter().map(|value| (*value).to_owned()).collect()),
            Self::Names(resource) => Suggestions::Ask(SuggestionQuery::Names { resource: resource.to_owned() }),
            Self::With(source) => source(field),
        }
    }
}

/// Sorted, without the empty word, and at most [`MAX_SUGGESTIONS`].
pub fn distinct<'a>(words: impl Iterator<Item = &'a str>) -> Vec<String> {
    let sorted: BTreeSet<_> = words.filter(|word| !word.is_empty()).map(Natural).collect();
    sorted.into_iter().take(MAX_SUGGESTIONS).map(|word| word.0.to_owned()).collect()
}
