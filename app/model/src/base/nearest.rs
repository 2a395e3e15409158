//! The name that was probably meant.

/// Below this, two names are not taken for each other.
pub const ALIKE: f64 = 0.6;

/// From 0 to 1. A name that is part of the other is at least [`ALIKE`].
pub fn likeness(one: &str, other: &str) -> f64 {
    let (one, other) = (one.to_lowercase(), other.to_lowercase());
    let is_part = one.len().min(other.len()) > 1 && (one.contains(&other) || other.contains(&one));
    strsim::normalized_damerau_levenshtein(&one, &other).max(if is_part { ALIKE } else { 0.0 })
}

pub fn nearest<'a>(name: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let alike = names.into_iter().map(|other| (likeness(name, other), other)).filter(|(score, _)| *score >= ALIKE);
    alike.min_by(|(one, _), (other, _)| other.total_cmp(one)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_a_part_and_another_case_are_near_and_another_word_is_not() {
        let names = ["settings", "DATABASE_URL", "web-tls"];
        let found = ["setings", "database_url", "web", "cache"].map(|name| nearest(name, names));
        assert_eq!(found, [Some("settings"), Some("DATABASE_URL"), Some("web-tls"), None]);
    }
}
