//! A problem, as a reader gets it.

use serde::{Deserialize, Serialize};

use super::code::{Code, Severity};
use crate::base::resource::{ObjectRef, Target};
use crate::base::text::Text;
use crate::kube::container::ContainerRef;
use crate::list::row::Cell;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Tells it from the other problems, for as long as it lasts.
    pub id: String,
    pub code: Code,
    pub severity: Severity,
    pub title: Text,
    /// The object to change.
    pub object: ObjectLink,
    /// The cause, with its values.
    pub sentence: Text,
    /// An RFC 3339 time. A note has none.
    pub since: Option<String>,
    /// The cluster does not tell, so `since` is when the console first saw it.
    pub may_be_older: bool,
    /// The first of the other objects that suffer from it.
    pub affects: Vec<ObjectLink>,
    pub more_affected: usize,
    /// The cluster's own words, or nothing.
    pub quote: String,
    /// Other objects that the sentence speaks of.
    pub links: Vec<Cell>,
    /// More evidence, and then the symptoms.
    pub details: Vec<Detail>,
    pub log: Option<LogSource>,
    pub advice: Text,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectLink {
    pub kind: String,
    pub object: ObjectRef,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Detail {
    pub sentence: Text,
    pub links: Vec<Cell>,
}

/// The run of a container whose last lines are evidence. Each reader fetches them with their own rights.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogSource {
    pub container: ContainerRef,
    pub previous: bool,
    /// Another count means another run.
    pub restarts: i64,
}

/// A button that leads to the remedy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// Opens the object's form at a field, which is in the API server's spelling. A kind without a form opens as YAML.
    Edit {
        target: Target,
        field: String,
        label: Text,
    },
    RollBack(ObjectRef),
    /// Deletes a pod, which comes back with the present template.
    Replace(Target),
    Restart(Target),
    /// Of a Service.
    TestPort(ObjectRef, u16),
}
