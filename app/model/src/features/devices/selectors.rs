//! A cluster's selector outcomes, by expression and slice version. All viewers share them, since claims change far more
//! often than slices do.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::budget::Budget;
use super::cel::{self, SelectorMatch};
use super::slice::Slice;
use crate::base::text::Text;

/// Beyond either, the expressions that were used longest ago are forgotten.
const MAX_EXPRESSIONS: usize = 1000;
const MAX_OUTCOMES: usize = 4_000_000;

/// One for each device of a slice.
pub type Outcomes = Arc<[SelectorMatch]>;

#[derive(Default)]
pub struct SelectorCache(Mutex<Expressions>);

#[derive(Default)]
struct Expressions {
    all: HashMap<String, Expression>,
    uses: u64,
}

#[derive(Default)]
struct Expression {
    /// Whoever evaluates it holds this lock, so that viewers who come at once do the work once.
    known: Arc<Mutex<Known>>,
    last_use: u64,
    outcomes: usize,
}

#[derive(Default)]
struct Known {
    by_revision: HashMap<Arc<str>, Outcomes>,
    /// Why it could not be evaluated, and with how many steps for each slice.
    failure: Option<(Text, usize)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl SelectorCache {
    /// For each of `wanted`, which are among the `current` slices of the cluster. Blocks.
    pub fn outcomes(
        &self,
        source: &str,
        wanted: &[&Slice],
        current: &[Arc<Slice>],
        budget: &Budget,
    ) -> Result<Vec<Outcomes>, Text> {
        let known = self.entry(source);
        let mut known = lock(&known);
        let new: Vec<_> =
            wanted.iter().copied().filter(|slice| !known.by_revision.contains_key(&slice.revision)).collect();
        if !new.is_empty() {
            let allowed = budget.left() / new.len();
            if let Some((why, _)) = known.failure.as_ref().filter(|(_, tried)| allowed / 2 <= *tried) {
                return Err(why.clone());
            }
            let outcomes = cel::evaluate(source, &new, budget).inspect_err(|why| {
                known.failure = (!budget.is_cancelled()).then(|| (why.clone(), allowed));
            })?;
            let current: HashSet<_> = current.iter().map(|slice| &slice.revision).collect();
            known.by_revision.retain(|revision, _| current.contains(revision));
            known
                .by_revision
                .extend(new.iter().map(|slice| slice.revision.clone()).zip(outcomes.into_iter().map(Into::into)));
            known.failure = None;
            self.weigh(source, known.by_revision.values().map(|outcomes| outcomes.len()).sum());
        }
        Ok(wanted.iter().map(|slice| known.by_revision[&slice.revision].clone()).collect())
    }

    fn entry(&self, source: &str) -> Arc<Mutex<Known>> {
        let Expressions { all, uses } = &mut *lock(&self.0);
        if all.len() >= MAX_EXPRESSIONS && !all.contains_key(source) {
            forget_oldest(all);
        }
        *uses += 1;
        let expression = all.entry(source.to_owned()).or_default();
        expression.last_use = *uses;
        expression.known.clone()
    }

    fn weigh(&self, source: &str, outcomes: usize) {
        let all = &mut lock(&self.0).all;
        all.get_mut(source).into_iter().for_each(|expression| expression.outcomes = outcomes);
        while all.values().map(|expression| expression.outcomes).sum::<usize>() > MAX_OUTCOMES {
            forget_oldest(all);
        }
    }
}

fn forget_oldest(all: &mut HashMap<String, Expression>) {
    let oldest = all.values().map(|expression| expression.last_use).min();
    all.retain(|_, expression| Some(expression.last_use) != oldest);
}
