//! One reader's page of the reports that they share with others.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::code::Severity;
use super::context::Row;
use super::diagnosis::{Diagnosis, Particulars, hash};
use super::folding::merge;
use super::problem::{ObjectLink, Problem};
use super::query::{ObjectProblems, PAGE_SIZE, ProblemPage, Problems, ProblemsQuery};
use super::report::{Report, rank};
use crate::base::error::Error;
use crate::base::paging::clamp_page;
use crate::base::resource::Target;
use crate::base::text::Text;
use crate::cache::analysis::Outcome;
use crate::cache::unchecked::{self, Source, Unchecked};
use crate::list::search_words;

const SHOWN_AFFECTED: usize = 6;
/// On an object's page.
const SHOWN_PROBLEMS: usize = 6;

pub fn page(query: &ProblemsQuery, sources: &[Source<Report>]) -> Result<Problems, Error> {
    let words = search_words(&query.search)?;
    unchecked::require_any(sources)?;
    let is_within =
        |row: &Row| query.namespaces.is_empty() || query.namespaces.iter().any(|one| **one == *row.namespace);
    let mut found: Vec<_> = unchecked::reports(sources)
        .flat_map(|(cluster, report)| {
            report.diagnoses.iter().map(move |diagnosis| Found { cluster, report, diagnosis })
        })
        .filter(|one| one.diagnosis.severity != Severity::Note && one.diagnosis.affected.iter().any(is_within))
        .collect();
    // The reports of two namespaces can both blame one node.
    let mut shared = BTreeMap::<_, Vec<_>>::new();
    if sources.len() > 1 {
        for one in found.extract_if(.., |one| !is_within(&one.diagnosis.object)) {
            shared.entry(one.cluster).or_default().push(one);
        }
    }
    let joined: Vec<_> =
        shared.values().map(|all| (all[0], merge(all.iter().map(|one| one.diagnosis.clone())))).collect();
    found.extend(joined.iter().flat_map(|(first, all)| all.iter().map(|diagnosis| Found { diagnosis, ..*first })));
    found.retain(|one| words.iter().all(|word| mentions(one.diagnosis, word)));
    if sources.len() > 1 {
        found.sort_by(|one, other| rank(one.diagnosis).cmp(&rank(other.diagnosis)));
    }
    let (problems, hints) = found.split_at(found.partition_point(|one| one.diagnosis.severity.is_problem()));
    let size = query.size.min(PAGE_SIZE);
    let page_of = |all: &[Found], page: usize| {
        let page = clamp_page(page, all.len(), size);
        ProblemPage {
            items: all.iter().skip(page * size).take(size).map(Found::problem).collect(),
            page,
            total: all.len(),
        }
    };
    Ok(Problems {
        health: problems.first().and_then(|worst| worst.diagnosis.severity.health()),
        problems: page_of(problems, query.page),
        hints: page_of(hints, query.hint_page),
        unchecked: Unchecked::of(sources),
    })
}

pub fn of_object(Target { object, uid }: &Target, outcome: &Outcome<Report>) -> ObjectProblems {
    let (cluster, report) = (object.cluster.as_str(), &*outcome.report);
    let own: Vec<_> = report
        .diagnoses
        .iter()
        .filter(|one| one.affects(uid) || one.particulars().related.as_ref().is_some_and(|row| *row.uid == **uid))
        .collect();
    ObjectProblems {
        items: own
            .iter()
            .take(SHOWN_PROBLEMS)
            .map(|diagnosis| Found { cluster, report, diagnosis }.problem())
            .collect(),
        more: own.len().saturating_sub(SHOWN_PROBLEMS),
        health: report.verdicts.get(uid).map(|verdict| verdict.health),
        unchecked: Unchecked::of(&[(cluster.to_owned(), Some(Ok(outcome.clone())))]),
    }
}

#[derive(Clone, Copy)]
struct Found<'a> {
    cluster: &'a str,
    report: &'a Report,
    diagnosis: &'a Diagnosis,
}

impl Found<'_> {
    fn problem(&self) -> Problem {
        let Diagnosis { code, severity, object, sentence, log, steps, .. } = self.diagnosis;
        let Particulars { quote, links, details, advice, .. } = self.diagnosis.particulars().clone();
        let link = |row: &Row| {
            let kind = self.report.kinds.get(&row.resource).cloned().unwrap_or_else(|| row.resource.to_string());
            ObjectLink { kind, object: row.object_ref(self.cluster) }
        };
        let others = self.diagnosis.affected.iter().filter(|row| row.uid != object.uid);
        let affects: Vec<_> = others.take(SHOWN_AFFECTED).map(link).collect();
        let id = hash((self.cluster, self.diagnosis.key()));
        Problem {
            id: format!("{id:x}"),
            code: *code,
            severity: *severity,
            title: code.title().into(),
            object: link(object),
            sentence: sentence.clone(),
            since: self
                .diagnosis
                .since
                .and_then(|since| Timestamp::from_second(since).ok())
                .map(|time| time.to_string()),
            may_be_older: self.diagnosis.may_be_older,
            more_affected: self.diagnosis.affected.len().saturating_sub(1 + affects.len()),
            affects,
            quote,
            links,
            details,
            log: log.as_deref().cloned(),
            advice: advice.unwrap_or(code.advice()).into(),
            steps: steps.iter().map(|remedy| remedy.step(self.cluster)).collect(),
        }
    }
}

/// `word` is in lower case, as names and resources are.
fn mentions(diagnosis: &Diagnosis, word: &str) -> bool {
    let Particulars { quote, details, .. } = diagnosis.particulars();
    let title = Text::from(diagnosis.code.title());
    let mut sentences = [&title, &diagnosis.sentence].into_iter().chain(details.iter().map(|one| &one.sentence));
    let is_named = |row: &Row| [&row.name, &row.namespace, &row.resource].iter().any(|part| part.contains(word));
    diagnosis.code.id().contains(word)
        || sentences.any(|text| [&text.en, &text.zh].iter().any(|one| one.to_lowercase().contains(word)))
        || quote.to_lowercase().contains(word)
        || diagnosis.affected.iter().any(is_named)
}
