//! One reader's page of the reports that they share with others.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use jiff::Timestamp;

use super::code::Severity;
use super::context::{Row, place};
use super::diagnosis::Diagnosis;
use super::folding::merge;
use super::problem::{ObjectLink, Problem};
use super::query::{ObjectProblems, PAGE_SIZE, ProblemPage, Problems, ProblemsQuery, Unchecked};
use super::report::{Report, rank};
use crate::base::error::{Error, ErrorKind};
use crate::base::resource::Target;
use crate::base::text::{Text, some_of};
use crate::cache::analysis::Outcome;
use crate::list::{Freshness, search_words};
use crate::text;

const SHOWN_AFFECTED: usize = 6;
/// On an object's page.
const SHOWN_PROBLEMS: usize = 6;

/// A cluster, and what one of its scopes has answered so far.
pub type Source<'a> = (&'a str, Option<&'a Result<Outcome<Report>, Error>>);

pub fn page(query: &ProblemsQuery, sources: &[Source]) -> Result<Problems, Error> {
    let words = search_words(&query.search)?;
    if let Some(error) = sources
        .iter()
        .map(|(_, answer)| failure((*answer)?))
        .collect::<Option<Vec<_>>>()
        .and_then(|all| all.into_iter().next())
    {
        return Err(error);
    }
    let is_within =
        |row: &Row| query.namespaces.is_empty() || query.namespaces.iter().any(|one| **one == *row.namespace);
    let reports = sources.iter().filter_map(|(cluster, answer)| Some((*cluster, &*(*answer)?.as_ref().ok()?.report)));
    let mut found: Vec<_> = reports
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
        let page = page.min(all.len().saturating_sub(1) / size.max(1));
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
        unchecked: unchecked(sources),
    })
}

pub fn of_object(Target { object, uid }: &Target, outcome: &Outcome<Report>) -> ObjectProblems {
    let (cluster, report) = (object.cluster.as_str(), &*outcome.report);
    let own: Vec<_> = report.diagnoses.iter().filter(|diagnosis| diagnosis.affects(uid)).collect();
    ObjectProblems {
        items: own
            .iter()
            .take(SHOWN_PROBLEMS)
            .map(|diagnosis| Found { cluster, report, diagnosis }.problem())
            .collect(),
        more: own.len().saturating_sub(SHOWN_PROBLEMS),
        health: report.verdicts.get(uid).map(|verdict| verdict.health),
        unchecked: unchecked(&[(cluster, Some(&Ok(outcome.clone())))]),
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
        let Diagnosis { code, severity, object, sentence, quote, links, details, log, steps, .. } = self.diagnosis;
        let link = |row: &Row| {
            let kind = self.report.kinds.get(&row.resource).cloned().unwrap_or_else(|| row.resource.to_string());
            ObjectLink { kind, object: place(self.cluster, row) }
        };
        let others = self.diagnosis.affected.iter().filter(|row| row.uid != object.uid);
        let affects: Vec<_> = others.take(SHOWN_AFFECTED).map(link).collect();
        let id = BuildHasherDefault::<DefaultHasher>::default().hash_one((self.cluster, self.diagnosis.key()));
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
            quote: quote.clone(),
            links: links.clone(),
            details: details.clone(),
            log: log.clone(),
            advice: self.diagnosis.advice.into(),
            steps: steps.clone(),
        }
    }
}

/// `word` is in lower case, as names and resources are.
fn mentions(diagnosis: &Diagnosis, word: &str) -> bool {
    let title = Text::from(diagnosis.code.title());
    let mut sentences =
        [&title, &diagnosis.sentence].into_iter().chain(diagnosis.details.iter().map(|one| &one.sentence));
    let is_named = |row: &Row| [&row.name, &row.namespace, &row.resource].iter().any(|part| part.contains(word));
    diagnosis.code.id().contains(word)
        || sentences.any(|text| [&text.en, &text.zh].iter().any(|one| one.to_lowercase().contains(word)))
        || diagnosis.quote.to_lowercase().contains(word)
        || diagnosis.affected.iter().any(is_named)
}

/// Why a scope has nothing at all to show.
fn failure(answer: &Result<Outcome<Report>, Error>) -> Option<Error> {
    let outcome = match answer {
        Ok(outcome) => Some(outcome).filter(|outcome| !outcome.has_subjects && outcome.is_settled())?,
        Err(error) => return Some(error.clone()),
    };
    let gap = outcome.gaps.iter().min_by_key(|gap| gap.resource != "pods")?;
    if let Freshness::Failed(error) = &gap.freshness { Some(error.clone()) } else { None }
}

fn unchecked(sources: &[Source]) -> Unchecked {
    let (mut unchecked, mut stale) = (Unchecked::default(), Vec::new());
    let (mut forbidden, mut failed) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
    for (cluster, answer) in sources {
        let gaps = match answer {
            None => &[][..],
            Some(Ok(outcome)) => &outcome.gaps,
            Some(Err(error)) => {
                unchecked.gaps.push(error.message.clone());
                continue;
            }
        };
        unchecked.is_syncing |= answer.is_none();
        for gap in gaps {
            let list = match &gap.freshness {
                Freshness::Failed(error) if error.kind == ErrorKind::Forbidden => {
                    forbidden.entry(*cluster).or_default()
                }
                Freshness::Failed(error) => failed.entry(&error.message).or_default(),
                Freshness::Stale { since, .. } => {
                    stale.push((since, &gap.freshness));
                    continue;
                }
                _ => {
                    unchecked.is_syncing = true;
                    continue;
                }
            };
            list.insert(gap.resource.as_str());
        }
    }
    unchecked.gaps.dedup();
    for (cluster, resources) in forbidden {
        let resources = Vec::from_iter(resources).join(", ");
        unchecked.gaps.push(text!(
            "There is no right to list these in cluster {cluster}: {resources}.",
            "没有在集群 {cluster} 中列出以下资源的权限：{resources}。"
        ));
    }
    for (message, resources) in failed {
        let resources = some_of(&Vec::from_iter(resources));
        unchecked.gaps.push(
            text!("These could not be read: {resources}.", "无法读取以下资源：{resources}。").then(message.clone()),
        );
    }
    Unchecked { stale: stale.into_iter().min_by_key(|(since, _)| *since).map(|(_, one)| one.clone()), ..unchecked }
}
