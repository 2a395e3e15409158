//! A worker's parts, one for each namespace. Only those whose inputs have changed are made again.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use arcstr::ArcStr;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::natural::Natural;
use kubridge_model::base::resource::ApiResource;
use kubridge_model::cache::analysis::{Analysis, ClusterState, Gap, Outcome, Scope};
use kubridge_model::cache::snapshot::Snapshot;
use kubridge_model::list::Freshness;

use super::reader::{Copies, Reader, Reads};
use super::sources::{Collection, Sources};
use crate::Connection;
use crate::base::pool;

pub struct Parts<A: Analysis> {
    analysis: A,
    pub sources: Sources,
    memo: A::Memo,
    parts: BTreeMap<Natural<ArcStr>, Part<A>>,
    /// `None` once a part has changed.
    report: Option<Arc<A::Report>>,
}

struct Part<A: Analysis> {
    /// `None` until all that it reads has first arrived.
    value: Option<A::Part>,
    reads: Reads,
    is_outdated: bool,
}

impl ClusterState for Connection {
    fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        Connection::shared(self)
    }
}

impl<A: Analysis> Default for Part<A> {
    fn default() -> Self {
        Self { value: None, reads: Reads::default(), is_outdated: true }
    }
}

impl<A: Analysis> Parts<A> {
    pub fn new(analysis: A, sources: Sources) -> Self {
        let first = if let Scope::Namespace(namespace) = analysis.scope() { namespace.as_str() } else { "" };
        let parts = [(Natural(first.into()), Part::default())].into();
        Self { analysis, memo: A::memo(&sources.connection), sources, parts, report: None }
    }

    pub fn discover(&mut self, served: Vec<ApiResource>) {
        let is_new = self.sources.discover(&self.analysis, served);
        self.parts.values_mut().for_each(|part| part.is_outdated |= is_new);
    }

    /// Takes in what has changed, and gives whether there is work to do.
    pub fn is_outdated(&mut self) -> bool {
        let (rows, wholes) = self.sources.changes(A::is_change);
        for (_, changed) in rows.iter().filter(|(collection, _)| self.sources.subjects.contains(collection)) {
            self.parts.values_mut().filter(|_| changed.is_reset).for_each(|part| part.is_outdated = true);
            for namespace in changed.namespaces.iter().cloned().map(Natural) {
                match self.analysis.scope() {
                    Scope::Everything => self.parts.entry(namespace).or_default().is_outdated = true,
                    _ => self.parts.get_mut(&namespace).into_iter().for_each(|part| part.is_outdated = true),
                }
            }
        }
        let now = self.sources.connection.now().as_second();
        for Part { reads, is_outdated, .. } in self.parts.values_mut().filter(|part| !part.is_outdated) {
            *is_outdated = reads.due.is_some_and(|due| due <= now)
                || !reads.wholes.is_disjoint(&wholes)
                || rows.iter().any(|(collection, changed)| {
                    reads.collections.get(collection).is_some_and(|read| read.is_touched_by(changed))
                });
        }
        self.report.is_none() || self.parts.values().any(|part| part.is_outdated)
    }

    /// Runs in the pool. If it is cancelled, what is left stays outdated.
    pub fn renew(&mut self) {
        A::begin(&mut self.memo);
        let (shared, mut emptied) = (Copies::default(), Vec::new());
        for (Natural(namespace), part) in self.parts.iter_mut().filter(|(_, part)| part.is_outdated) {
            let reader = Reader::new(&self.sources, self.analysis.scope(), namespace, &shared);
            let is_namespace_of_all = *self.analysis.scope() == Scope::Everything && !namespace.is_empty();
            if is_namespace_of_all && reader.subjects(namespace).is_empty() {
                emptied.push(Natural(namespace.clone()));
                continue;
            }
            let value = Some(self.analysis.part(&reader, &self.memo, namespace));
            if pool::is_cancelled() {
                return;
            }
            let mut reads = reader.into_reads();
            if reads.is_waiting {
                // Half of the facts would give a wrong answer, so the last one stays, and so do the rights that it needs.
                for (collection, read) in std::mem::take(&mut part.reads.collections) {
                    reads.collections.entry(collection).or_insert(read);
                }
            } else if part.value != value {
                (part.value, self.report) = (value, None);
            }
            (part.reads, part.is_outdated) = (reads, false);
        }
        for namespace in emptied {
            self.parts.remove(&namespace);
            self.report = None;
        }
        let values = || self.parts.values().filter_map(|part| part.value.as_ref()).collect::<Vec<_>>();
        self.report.get_or_insert_with(|| Arc::new(self.analysis.report(&values())));
    }

    /// All that the parts read, and whether each is needed. Watches start and stop to match.
    pub fn wanted(&mut self) -> BTreeMap<Collection, bool> {
        let mut wanted: BTreeMap<_, _> = self.sources.subjects.iter().map(|collection| (collection, true)).collect();
        for (collection, read) in self.parts.values().flat_map(|part| &part.reads.collections) {
            *wanted.entry(collection).or_default() |= read.is_needed;
        }
        let wanted: BTreeMap<_, _> =
            wanted.into_iter().map(|(collection, is_needed)| (collection.clone(), is_needed)).collect();
        let wholes: HashSet<_> = self.parts.values().flat_map(|part| &part.reads.wholes).collect();
        self.sources.keep(&wanted.keys().cloned().collect::<BTreeSet<_>>(), &wholes);
        wanted
    }

    pub fn outcome(&self, wanted: &BTreeMap<Collection, bool>) -> Option<Outcome<A::Report>> {
        let gap = |(collection, is_needed): (&Collection, &bool)| {
            let freshness = self.sources.freshness(collection);
            let is_gap = match &freshness {
                Freshness::Live => false,
                // Its definition has just been deleted.
                Freshness::Failed(error) => *is_needed && error.kind != ErrorKind::NotServed,
                _ => true,
            };
            is_gap.then(|| Gap { resource: collection.0.clone(), freshness })
        };
        let is_readable =
            |collection| matches!(self.sources.freshness(collection), Freshness::Live | Freshness::Stale { .. });
        let has_subjects = self.sources.subjects.iter().any(is_readable);
        Some(Outcome { report: self.report.clone()?, gaps: wanted.iter().filter_map(gap).collect(), has_subjects })
    }
}
