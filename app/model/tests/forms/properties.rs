//! Seeded random sessions on every designed form, without a schema.

use fastrand::Rng;

use super::sessions::{edits_change_only_what_they_touch, passing_through_changes_nothing, planted_object};
use super::*;

const SEEDS: u64 = 5;
const UNLOCKED_SEEDS: u64 = 2;

/// Locks close nearly all of a pod or a claim, so each form has some sessions without them too.
fn for_each_seed(test: fn(&'static Form, &mut Rng, &str)) {
    for form in all_forms() {
        let unlocked = Box::leak(Box::new(Form { locks: &[], ..*form }));
        for seed in 0..SEEDS + UNLOCKED_SEEDS {
            let form = if seed < SEEDS { form } else { &*unlocked };
            test(form, &mut Rng::with_seed(seed), &format!("{}, seed {seed}", name_of(form)));
        }
    }
}

fn random_draft(form: &'static Form, rng: &mut Rng) -> Draft {
    Draft::edit(form, planted_object(Draft::create(form, Some("shop")), 400, rng))
}

#[test]
fn opening_a_form_and_passing_through_every_field_changes_nothing() {
    for_each_seed(|form, rng, case| passing_through_changes_nothing(random_draft(form, rng), case));
}

#[test]
fn any_sequence_of_edits_changes_only_what_it_touches() {
    for_each_seed(|form, rng, case| edits_change_only_what_they_touch(random_draft(form, rng), 150, rng, case));
}
