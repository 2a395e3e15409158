//! Making one problem of a cause and its symptoms.
//!
//! A diagnosis is copied only if it changes, so that a report shares the rest with its parts.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::diagnosis::{Diagnosis, Role};
use super::problem::Detail;
use crate::kube::resources::PODS;

/// Joins the diagnoses that say the same about one object, such as those of its pods.
pub fn merge(all: impl IntoIterator<Item = impl Into<Arc<Diagnosis>>>) -> Vec<Arc<Diagnosis>> {
    let (mut merged, mut places) = (Vec::<Arc<Diagnosis>>::new(), HashMap::new());
    for next in all.into_iter().map(Into::into) {
        match places.entry(next.key()) {
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(next);
            }
            Entry::Occupied(place) => {
                let (first, next) = (Arc::make_mut(&mut merged[*place.get()]), Arc::unwrap_or_clone(next));
                first.severity = first.severity.min(next.severity);
                if next.since.is_some_and(|since| first.since.is_none_or(|own| since < own)) {
                    (first.since, first.may_be_older) = (next.since, next.may_be_older);
                }
                first.affected.extend(next.affected);
                first.causes.extend(next.causes);
                if first.sentence == next.sentence {
                    next.particulars
                        .into_iter()
                        .flat_map(|all| all.details)
                        .for_each(|detail| first.add_detail(detail));
                }
            }
        }
    }
    merged.iter_mut().for_each(drop_repeats);
    merged
}

fn drop_repeats(diagnosis: &mut Arc<Diagnosis>) {
    let mut seen = HashSet::new();
    let unique: Vec<_> = diagnosis.affected.iter().filter(|row| seen.insert(&row.uid)).cloned().collect();
    if unique.len() < diagnosis.affected.len() {
        Arc::make_mut(diagnosis).affected = unique;
    }
}

/// The root causes, each with all that its symptoms affect, and as severe as the worst of them.
pub fn fold(all: Vec<Arc<Diagnosis>>) -> Vec<Arc<Diagnosis>> {
    let roots = Roots::of(&all);
    let mut all: Vec<_> = all.into_iter().map(Some).collect();
    for (index, root) in roots.into_iter().enumerate().filter(|(index, root)| *root != Some(*index)) {
        let (Some(symptom), Some(root)) = (all[index].take(), root.and_then(|root| all[root].as_mut())) else {
            continue;
        };
        let (root, symptom) = (Arc::make_mut(root), Arc::unwrap_or_clone(symptom));
        root.affected.extend(symptom.affected);
        if symptom.role != Role::Fallback {
            root.severity = root.severity.min(symptom.severity);
            root.add_detail(Detail { sentence: symptom.sentence, links: Vec::new() });
        }
    }
    let mut roots: Vec<_> = all.into_iter().flatten().collect();
    for root in &mut roots {
        drop_repeats(root);
        if !root.affected.is_sorted_by_key(|row| row.is(PODS)) {
            Arc::make_mut(root).affected.sort_by_key(|row| row.is(PODS));
        }
    }
    roots
}

struct Roots<'a> {
    all: &'a [Arc<Diagnosis>],
    /// By the uid of a possible cause, the problems that affect it.
    affecting: HashMap<&'a str, Vec<usize>>,
    found: Vec<Option<usize>>,
    visited: Vec<bool>,
}

impl<'a> Roots<'a> {
    /// For each diagnosis its root, which may be itself. `None` for a mere symptom that nothing causes.
    fn of(all: &'a [Arc<Diagnosis>]) -> Vec<Option<usize>> {
        let mut affecting: HashMap<_, _> =
            all.iter().flat_map(|one| &one.causes).map(|uid| (&**uid, Vec::new())).collect();
        for (index, diagnosis) in all.iter().enumerate().filter(|(_, one)| one.severity.is_problem()) {
            for row in &diagnosis.affected {
                affecting.get_mut(&*row.uid).into_iter().for_each(|problems| problems.push(index));
            }
        }
        let mut roots = Self { all, affecting, found: vec![None; all.len()], visited: vec![false; all.len()] };
        // A fallback goes first, or it could be taken for the cause of what it would fold under.
        let (fallbacks, others): (Vec<_>, Vec<_>) =
            (0..all.len()).partition(|index| all[*index].role == Role::Fallback);
        fallbacks.into_iter().chain(others).for_each(|index| _ = roots.find(index));
        roots.found
    }

    /// A diagnosis that is being visited has no root yet, which ends any circle.
    fn find(&mut self, index: usize) -> Option<usize> {
        if !std::mem::replace(&mut self.visited[index], true) {
            let diagnosis = &self.all[index];
            let causes: Vec<_> = diagnosis.causes.iter().flat_map(|uid| &self.affecting[&**uid]).copied().collect();
            let root = causes.into_iter().find_map(|cause| self.find(cause));
            self.found[index] = root.or((diagnosis.role != Role::Symptom).then_some(index));
        }
        self.found[index]
    }
}

#[cfg(test)]
pub(super) mod tests {
    use serde_json::json;

    use super::*;
    use crate::base::text::Text;
    use crate::cache::row::CachedRow;
    use crate::features::problems::{Code, Severity};
    use crate::kube::views::Object;

    fn row(name: &str) -> Arc<CachedRow> {
        let object = json!({"metadata": {"name": name, "uid": name}});
        Arc::new(CachedRow::new(
            "",
            Object::of(&object),
            Default::default(),
            Default::default(),
            &mut Default::default(),
        ))
    }

    pub fn on(code: Code, name: &str) -> Diagnosis {
        Diagnosis::new(code, &row(name), Text::verbatim(code.id()))
    }

    fn chain() -> Vec<Diagnosis> {
        vec![
            on(Code::NoReadyEndpoint, "ingress").caused_by(Role::Symptom, [&row("service")]),
            on(Code::NoReadyEndpoint, "service").caused_by(Role::Symptom, [&row("pod-2")]),
        ]
    }

    #[test]
    fn pods_their_workload_its_service_and_its_ingress_are_one_problem() {
        let pods = [(1, 9), (2, 5)]
            .map(|(pod, since)| on(Code::ReadinessProbe, "web").affecting([row(&format!("pod-{pod}"))]).since(since));
        let [problem] = &fold(merge(chain().into_iter().chain(pods)))[..] else { panic!() };
        let affected: Vec<_> = problem.affected.iter().map(|row| &*row.name).collect();
        assert_eq!(affected, ["web", "pod-1", "pod-2", "ingress", "service"]);
        assert_eq!((problem.code, problem.severity, problem.since), (Code::ReadinessProbe, Severity::Failing, Some(5)));
    }

    #[test]
    fn a_symptom_without_a_cause_is_nothing_and_a_hint_causes_nothing() {
        let hint = on(Code::Gated, "pod-2");
        assert_eq!(fold(merge([chain(), vec![hint.clone()]].concat())), [hint.into()]);
    }

    #[test]
    fn a_report_copies_only_what_it_changes_and_leaves_its_parts_as_they_were() {
        let parts = merge([chain(), vec![on(Code::Crash, "pod-2"), on(Code::Crash, "other")]].concat());
        let [cause, other] = &fold(merge(parts.clone()))[..] else { panic!() };
        assert_eq!((cause.affected.len(), parts[2].affected.len()), (3, 1));
        assert!(Arc::ptr_eq(other, &parts[3]));
    }

    #[test]
    fn of_two_that_could_cause_each_other_the_one_that_knows_a_cause_stays() {
        let [deadline, unknown] = [(Code::DeadlineExceeded, Role::Either), (Code::NotReady, Role::Fallback)]
            .map(|(code, role)| on(code, "web").caused_by(role, [&row("web")]));
        for both in [vec![deadline.clone(), unknown.clone()], vec![unknown, deadline]] {
            assert_eq!(fold(merge(both)).iter().map(|one| one.code).collect::<Vec<_>>(), [Code::DeadlineExceeded]);
        }
    }
}
