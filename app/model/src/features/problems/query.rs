//! The questions about problems, and their answers.

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use crate::base::live::LiveQuery;
use crate::base::resource::ObjectRef;
use crate::base::resource::Target;
use crate::base::text::Text;
use crate::cache::unchecked::Unchecked;
use crate::kube::health::Health;
use crate::list::row::Cell;

pub const PAGE_SIZE: usize = 25;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProblemsQuery {
    pub clusters: Vec<String>,
    /// None means all.
    pub namespaces: Vec<String>,
    /// Words that a problem's code, sentences or objects must all hold, in any case.
    pub search: String,
    /// How many problems a page has, up to [`PAGE_SIZE`], and as many hints. With 0 they are only counted.
    pub size: usize,
    /// Counted from 0.
    pub page: usize,
    pub hint_page: usize,
}

impl LiveQuery for ProblemsQuery {
    type Answer = Problems;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problems {
    pub problems: ProblemPage,
    pub hints: ProblemPage,
    /// Of the worst problem.
    pub health: Option<Health>,
    pub unchecked: Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProblemPage {
    /// The worst first.
    pub items: Vec<Problem>,
    /// The last one, if the query asked for a later one.
    pub page: usize,
    pub total: usize,
}

/// Asks about one object.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectProblemsQuery(pub Target);

impl LiveQuery for ObjectProblemsQuery {
    type Answer = ObjectProblems;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ObjectProblems {
    /// Those that affect it, then its hints, then its notes.
    pub items: Vec<Problem>,
    /// How many more there are.
    pub more: usize,
    /// In the place of the health that the object alone suggests.
    pub health: Option<Health>,
    pub unchecked: Unchecked,
}

/// Asks for the workloads that read a ConfigMap or a Secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadersQuery(pub ObjectRef);

impl LiveQuery for ReadersQuery {
    type Answer = Readers;
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readers {
    pub workloads: Vec<Reader>,
    /// Why there may be more.
    pub note: Option<Text>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reader {
    pub target: Target,
    pub link: Cell,
    /// Whether it takes variables from it, which a running container never gets anew.
    pub as_variables: bool,
    /// Otherwise it is a Job, a CronJob or a pod by itself.
    pub can_restart: bool,
}
