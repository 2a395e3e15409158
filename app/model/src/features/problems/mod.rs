//! The root causes of whatever is broken. Rules read a snapshot of the row cache, and each gives diagnoses. Symptoms are
//! then folded under their causes, and every badge, row and banner takes its health from the result.

#[cfg(feature = "server")]
mod age;
mod code;
#[cfg(feature = "server")]
pub(crate) mod context;
#[cfg(feature = "server")]
pub mod diagnosis;
pub mod facts;
#[cfg(feature = "server")]
mod folding;
mod problem;
mod query;
#[cfg(feature = "server")]
pub mod relocation;
#[cfg(feature = "server")]
pub mod remedy;
#[cfg(feature = "server")]
pub mod report;
#[cfg(feature = "server")]
pub(crate) mod rules;
#[cfg(feature = "server")]
pub mod used_by;
#[cfg(feature = "server")]
pub mod view;

pub use self::code::{Code, Severity};
pub use self::problem::{Detail, LogSource, ObjectLink, Problem, Step};
pub use self::query::{
    ObjectProblems, ObjectProblemsQuery, PAGE_SIZE, ProblemPage, Problems, ProblemsQuery, Reader, Readers, ReadersQuery,
};
