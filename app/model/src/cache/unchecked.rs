//! What keeps the reports of several clusters and namespaces from being the whole truth.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::analysis::Outcome;
use crate::base::error::{Error, ErrorKind};
use crate::base::text::{Text, some_of};
use crate::kube::resources::PODS;
use crate::list::Freshness;
use crate::text;

/// A cluster, and what one of its scopes has answered so far.
pub type Source<Report> = (String, Option<Result<Outcome<Report>, Error>>);

/// Each report that has come, with its cluster.
pub fn reports<Report>(sources: &[Source<Report>]) -> impl Iterator<Item = (&str, &Report)> {
    sources.iter().filter_map(|(cluster, answer)| Some((cluster.as_str(), &*answer.as_ref()?.as_ref().ok()?.report)))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unchecked {
    /// Some of the cluster is still being read.
    pub is_syncing: bool,
    /// Of the source that has been out of date for longest.
    pub stale: Option<Freshness>,
    /// What could not be read, and why.
    pub gaps: Vec<Text>,
}

/// Fails if no source has anything at all to show.
pub fn require_any<Report>(sources: &[Source<Report>]) -> Result<(), Error> {
    let failures: Option<Vec<_>> = sources.iter().map(|(_, answer)| failure(answer.as_ref()?)).collect();
    failures.into_iter().flatten().next().map_or(Ok(()), Err)
}

fn failure<Report>(answer: &Result<Outcome<Report>, Error>) -> Option<Error> {
    let outcome = match answer {
        Ok(outcome) => Some(outcome).filter(|outcome| !outcome.has_subjects && outcome.is_settled())?,
        Err(error) => return Some(error.clone()),
    };
    let gap = outcome.gaps.iter().min_by_key(|gap| gap.resource != PODS)?;
    if let Freshness::Failed(error) = &gap.freshness { Some(error.clone()) } else { None }
}

impl Unchecked {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn of<Report>(sources: &[Source<Report>]) -> Self {
        let (mut unchecked, mut stale) = (Self::default(), Vec::new());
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
                        forbidden.entry(cluster).or_default()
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
        Self { stale: stale.into_iter().min_by_key(|(since, _)| *since).map(|(_, one)| one.clone()), ..unchecked }
    }
}
