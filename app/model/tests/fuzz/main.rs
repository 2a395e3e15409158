//! Seeded random input for the parsers that are our own. Each gets text made from its grammar, whose meaning is known,
//! and the same text damaged. `FUZZ_ROUNDS` makes a run longer. What a run finds is kept beside the parser it broke.

mod images;
mod listings;
mod quantities;
mod selectors;

use std::panic::{RefUnwindSafe, catch_unwind};

use fastrand::Rng;

const ROUNDS: u64 = 5000;
/// What means something to one of the parsers, and characters of every width.
const NOISE: &str = "aZe019:/@.,-_+=!<>()[] \t\n\0é报（，＝１\u{3000}\u{feff}😀";

fn fuzz(round: impl Fn(&mut Rng) + RefUnwindSafe) {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(ROUNDS, |count| count.parse().expect("FUZZ_ROUNDS is a number"));
    let fails = |seed: &u64| catch_unwind(|| round(&mut Rng::with_seed(*seed))).is_err();
    let failed: Vec<_> = (0..rounds).filter(fails).take(20).collect();
    assert!(failed.is_empty(), "failed with the seeds {failed:?}");
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn several<T>(rng: &mut Rng, counts: std::ops::Range<usize>, mut one: impl FnMut(&mut Rng) -> T) -> Vec<T> {
    (0..rng.usize(counts)).map(|_| one(rng)).collect()
}

/// Inserts, removes, repeats or cuts off, a few times.
fn damage<T: Copy>(rng: &mut Rng, mut items: Vec<T>, noise: &[T]) -> Vec<T> {
    for _ in 0..rng.u8(1..4) {
        let from = rng.usize(..=items.len());
        let to = items.len().min(from + rng.usize(1..6));
        match rng.u8(..6) {
            0 => drop(items.drain(from..to)),
            1 => drop(items.splice(to..to, items[from..to].to_vec())),
            2 => items.truncate(from),
            _ => items.insert(from, pick(rng, noise)),
        }
    }
    items
}

fn damage_text(rng: &mut Rng, text: &str) -> String {
    damage(rng, text.chars().collect(), &NOISE.chars().collect::<Vec<_>>()).into_iter().collect()
}
