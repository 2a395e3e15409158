//! What the labels of Helm's Secrets tell, which the row cache has without reading any of them.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::base::natural::Natural;
use crate::base::resource::{ApiResource, ObjectRef};
use crate::cache::analysis::{Analysis, Scope};
use crate::cache::row::CachedRow;
use crate::cache::snapshot::Snapshot;
use crate::kube::resources::SECRETS;

/// The Secret of one revision.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub row: Arc<CachedRow>,
    pub number: i64,
}

pub fn secret_name(release: &str, number: i64) -> String {
    format!("sh.helm.release.v1.{release}.v{number}")
}

impl Record {
    pub fn of(row: &Arc<CachedRow>) -> Option<Self> {
        let number =
            row.label("version").filter(|_| row.is(SECRETS) && row.label("owner") == Some("helm"))?.parse().ok()?;
        (*row.name == secret_name(row.label("name")?, number)).then(|| Self { row: row.clone(), number })
    }

    /// Among the Secrets of one namespace: by release, and then the newest first.
    pub fn all_of(secrets: &[Arc<CachedRow>]) -> Vec<Self> {
        let mut all: Vec<_> = secrets.iter().filter_map(Self::of).collect();
        all.sort_by(|one, other| {
            (Natural(one.name()), Reverse(one.number)).cmp(&(Natural(other.name()), Reverse(other.number)))
        });
        all
    }

    /// The newest revision of each release, given them in the order of [`all_of`](Self::all_of).
    pub fn newest(all: &[Self]) -> impl Iterator<Item = &Self> {
        all.chunk_by(|one, next| (&one.row.namespace, one.name()) == (&next.row.namespace, next.name()))
            .map(|own| &own[0])
    }

    /// Of its release.
    pub fn name(&self) -> &str {
        self.row.label("name").unwrap_or_default()
    }

    pub fn status(&self) -> &str {
        self.row.label("status").unwrap_or_default()
    }

    /// In seconds since the Unix epoch. Its label `modifiedAt` is no help: Helm copies that from the revision before.
    pub fn modified(&self) -> i64 {
        if self.row.written > 0 { self.row.written } else { self.row.created }
    }

    pub fn release(&self, cluster: &str) -> ObjectRef {
        let (cluster, namespace) = (cluster.to_owned(), Some(self.row.namespace.to_string()));
        ObjectRef { cluster, resource: String::new(), namespace, name: self.name().to_owned() }
    }
}

/// Gives the records of a scope by namespace, and within each in the order of [`Record::all_of`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ListRecords(pub Scope);

impl Analysis for ListRecords {
    type Memo = ();
    type Part = Vec<Record>;
    type Report = Vec<Record>;

    fn scope(&self) -> &Scope {
        &self.0
    }

    fn is_subject(&self, served: &ApiResource) -> bool {
        served.resource == SECRETS
    }

    fn part(&self, snapshot: &dyn Snapshot, _: &(), namespace: &str) -> Self::Part {
        snapshot.subjects(namespace).iter().flat_map(|secrets| Record::all_of(secrets)).collect()
    }

    fn report(&self, parts: &[&Self::Part]) -> Self::Report {
        parts.iter().flat_map(|part| part.iter()).cloned().collect()
    }
}
