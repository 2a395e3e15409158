//! Since when each problem has been there. A cluster tells only when an object last changed, or nothing.

use std::cell::RefCell;
use std::collections::HashMap;

use super::code::Code;
use super::diagnosis::{Diagnosis, Key};

/// The earliest time known, and whether the diagnosis was only first seen then.
type Age = (i64, bool);

/// By namespace, of the diagnoses of its last round.
#[derive(Default)]
pub struct Ages(RefCell<HashMap<String, HashMap<Key, Age>>>);

impl Ages {
    /// A diagnosis keeps its age for as long as it lasts, though its pods restart or are replaced.
    pub fn date(&self, namespace: &str, diagnoses: &mut [Diagnosis], now: i64) {
        let mut all = self.0.borrow_mut();
        let (known, mut kept) = (all.remove(namespace).unwrap_or_default(), HashMap::new());
        for one in diagnoses.iter_mut().filter(|one| one.code != Code::Note) {
            let (key, own) = (one.key(), one.since.map_or((now, true), |since| (since, false)));
            let age = known.get(&key).map_or(own, |earlier| own.min(*earlier));
            (one.since, one.may_be_older) = (Some(age.0), age.1);
            kept.insert(key, age);
        }
        if !kept.is_empty() {
            all.insert(namespace.to_owned(), kept);
        }
    }
}

#[test]
fn an_age_is_the_earliest_known_and_ends_with_its_problem() {
    let ages = Ages::default();
    let round = |since, now| {
        let mut found = [super::folding::tests::on(Code::Crash, "web").since(since)];
        ages.date("shop", &mut found, now);
        (found[0].since.unwrap(), found[0].may_be_older)
    };
    assert_eq!(
        [round(0, 50), round(55, 60), round(40, 70), round(0, 80)],
        [(50, true), (50, true), (40, false), (40, false)]
    );
    ages.date("shop", &mut [], 90);
    assert_eq!(round(95, 100), (95, false));
}
