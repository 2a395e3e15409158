//! CEL's regular expressions. The libraries compile a pattern at each call, which no count of steps would bound.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use cel::extractors::{Arguments, This};
use cel::{Context, ExecutionError, ResolveResult, Value};
use regex::{Regex, RegexBuilder};

use super::rewrite::GUARD;
use crate::features::devices::budget::Budget;

const MAX_COMPILED_BYTES: usize = 1 << 20;
/// So many are kept compiled.
const MAX_PATTERNS: usize = 16;
const STEPS_PER_PATTERN: usize = 10_000;

type Function = fn(&Regex, &str, usize) -> Value;

/// Each is given the pattern, the text, and the most matches that are wanted.
const FUNCTIONS: [(&str, Function); 3] = [
    ("matches", |regex, text, _| regex.is_match(text).into()),
    ("find", |regex, text, _| regex.find(text).map_or("", |found| found.as_str()).into()),
    ("findAll", |regex, text, most| {
        regex.find_iter(text).take(most).map(|one| one.as_str()).collect::<Vec<_>>().into()
    }),
];

pub fn add_functions(context: &mut Context, budget: &Budget) {
    for (name, function) in FUNCTIONS {
        let (budget, compiled) = (budget.clone(), Mutex::new(HashMap::new()));
        context.add_function(name, move |Arguments(all): Arguments, This(text): This<Arc<String>>| -> ResolveResult {
            let (pattern, most) = match &all[..] {
                [.., Value::String(pattern)] => (pattern, usize::MAX),
                [Value::String(pattern), Value::Int(most)] => (pattern, usize::try_from(*most).unwrap_or(usize::MAX)),
                _ => return Err(ExecutionError::NoSuchOverload),
            };
            let mut compiled = compiled.lock().unwrap_or_else(PoisonError::into_inner);
            if !budget.spend(text.len() + if compiled.contains_key(pattern) { 0 } else { STEPS_PER_PATTERN }) {
                return Err(ExecutionError::function_error(GUARD, ""));
            }
            if compiled.len() == MAX_PATTERNS && !compiled.contains_key(pattern) {
                compiled.clear();
            }
            let compile = || RegexBuilder::new(pattern).size_limit(MAX_COMPILED_BYTES).build();
            match compiled.entry(pattern.clone()).or_insert_with(compile) {
                Ok(regex) => Ok(function(regex, &text, most)),
                Err(error) => Err(ExecutionError::function_error(name, error)),
            }
        });
    }
}
