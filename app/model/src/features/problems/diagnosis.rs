//! What a rule finds: a problem, with the rows that it affects and the objects whose trouble may explain it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::{Arc, LazyLock};

use super::code::{Code, Severity};
use super::problem::{Detail, LogSource};
use super::remedy::Remedy;
use crate::base::text::{Label, Text};
use crate::cache::row::CachedRow;
use crate::list::row::Cell;

/// More are left out, so that a problem stays readable.
const MAX_DETAILS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    pub code: Code,
    pub severity: Severity,
    /// The object to change.
    pub object: Arc<CachedRow>,
    pub sentence: Text,
    /// Diagnoses with the same code, object and variant are one. By default a hash of the English sentence.
    pub(super) variant: u64,
    /// Seconds since the Unix epoch.
    pub since: Option<i64>,
    /// `since` is only when it was first seen.
    pub may_be_older: bool,
    /// With the object itself.
    pub affected: Vec<Arc<CachedRow>>,
    /// A large cluster can have many thousands of hints, most of which have none.
    pub(super) particulars: Option<Box<Particulars>>,
    pub log: Option<Box<LogSource>>,
    pub steps: Vec<Remedy>,
    /// If a problem affects an object with one of these uids, this is a symptom of it.
    pub(super) causes: Vec<Box<str>>,
    pub(super) role: Role,
}

/// What a diagnosis says beyond its sentence.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Particulars {
    /// Its page shows the problem too, though its own health is not affected.
    pub related: Option<Arc<CachedRow>>,
    pub quote: String,
    pub links: Vec<Cell>,
    pub details: Vec<Detail>,
    /// In the place of its code's.
    pub advice: Option<Label>,
}

/// A hash of a diagnosis's code, object and variant.
pub(super) type Key = u64;

/// The same on every replica.
pub(super) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// What becomes of a diagnosis that may be a symptom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Without a cause it stands by itself. Under one, its sentence is a detail.
    Either,
    /// Without a cause it is nothing, as when pods are only starting.
    Symptom,
    /// It says that the cause is unknown, so under a cause it says nothing.
    Fallback,
}

impl Diagnosis {
    pub fn new(code: Code, object: &Arc<CachedRow>, sentence: Text) -> Self {
        Self {
            code,
            severity: code.severity(),
            object: object.clone(),
            variant: hash(&sentence.en),
            sentence,
            since: None,
            may_be_older: false,
            affected: vec![object.clone()],
            particulars: None,
            log: None,
            steps: Vec::new(),
            causes: Vec::new(),
            role: Role::Either,
        }
    }

    pub(super) fn key(&self) -> Key {
        hash((self.code, &self.object.uid, self.variant))
    }

    pub fn particulars(&self) -> &Particulars {
        static NONE: LazyLock<Particulars> = LazyLock::new(Particulars::default);
        self.particulars.as_deref().unwrap_or(&NONE)
    }

    fn particulars_mut(&mut self) -> &mut Particulars {
        self.particulars.get_or_insert_default()
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// 0 stands for a time that is not known.
    pub fn since(self, second: i64) -> Self {
        Self { since: (second > 0).then_some(second), ..self }
    }

    pub fn affecting(mut self, rows: impl IntoIterator<Item = Arc<CachedRow>>) -> Self {
        self.affected.extend(rows);
        self
    }

    pub fn related_to(mut self, row: Option<Arc<CachedRow>>) -> Self {
        self.particulars_mut().related = row;
        self
    }

    pub fn quoting(mut self, quote: &str) -> Self {
        self.particulars_mut().quote = quote.trim().to_owned();
        self
    }

    pub fn linking(mut self, links: impl IntoIterator<Item = Cell>) -> Self {
        self.particulars_mut().links.extend(links);
        self
    }

    pub fn detail(mut self, sentence: impl Into<Option<Text>>) -> Self {
        sentence.into().into_iter().for_each(|sentence| self.add_detail(Detail { sentence, links: Vec::new() }));
        self
    }

    pub fn advising(mut self, advice: impl Into<Option<Label>>) -> Self {
        self.particulars_mut().advice = advice.into().or(self.particulars().advice);
        self
    }

    pub fn step(mut self, step: impl Into<Option<Remedy>>) -> Self {
        self.steps.extend(step.into());
        self
    }

    /// For a sentence whose values differ from one affected object to the next.
    pub(super) fn variant(self, variant: impl Hash) -> Self {
        Self { variant: hash(variant), ..self }
    }

    pub(super) fn caused_by<'a>(mut self, role: Role, rows: impl IntoIterator<Item = &'a Arc<CachedRow>>) -> Self {
        self.causes.extend(rows.into_iter().map(|row| row.uid.clone()));
        Self { role, ..self }
    }

    pub(super) fn add_detail(&mut self, detail: Detail) {
        let details = &self.particulars().details;
        let is_new = detail.sentence != self.sentence && details.iter().all(|own| own.sentence != detail.sentence);
        if is_new && details.len() < MAX_DETAILS {
            self.particulars_mut().details.push(detail);
        }
    }

    pub fn affects(&self, uid: &str) -> bool {
        self.affected.iter().any(|row| *row.uid == *uid)
    }
}
