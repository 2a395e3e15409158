//! Taints, and whether a pod's toleration covers one.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::kube::views;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

impl Taint {
    pub fn of(taint: views::Taint) -> Self {
        let [key, value, effect] = [taint.key(), taint.value(), taint.effect()].map(str::to_owned);
        Self { key, value, effect }
    }

    /// A node has one taint for each key and effect.
    pub fn replaces(&self, other: &Self) -> bool {
        (&self.key, &self.effect) == (&other.key, &other.effect)
    }
}

/// As `kubectl taint` spells it.
impl fmt::Display for Taint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(out, "{}{equals}{}:{}", self.key, self.value, self.effect)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Toleration {
    pub key: String,
    pub operator: String,
    value: String,
    effect: String,
}

impl Toleration {
    pub fn of(toleration: views::Toleration) -> Self {
        let [key, operator, value, effect] =
            [toleration.key(), toleration.operator(), toleration.value(), toleration.effect()].map(str::to_owned);
        Self { key, operator, value, effect }
    }

    pub fn exists(key: String, effect: &str) -> Self {
        Self { key, operator: "Exists".to_owned(), value: String::new(), effect: effect.to_owned() }
    }

    /// `None` when the answer depends on an operator that is not known here.
    pub fn tolerates(&self, taint: &Taint) -> Option<bool> {
        let fits = |own: &str, found: &str| own.is_empty() || own == found;
        if !fits(&self.key, &taint.key) || !fits(&self.effect, &taint.effect) {
            return Some(false);
        }
        let numbers = || integer(&taint.value).zip(integer(&self.value));
        match self.operator.as_str() {
            "" | "Equal" => Some(self.value == taint.value),
            "Exists" => Some(true),
            "Gt" => Some(numbers().is_some_and(|(found, bound)| found > bound)),
            "Lt" => Some(numbers().is_some_and(|(found, bound)| found < bound)),
            _ => None,
        }
    }
}

/// Kubernetes takes no plus sign and no leading zero here.
fn integer(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}
