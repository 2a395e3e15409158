//! What an unquoted word means to kubectl, whose reader follows YAML 1.1 with Go's numbers.

use serde_json::{Number, Value};

/// None for infinity and NaN, which JSON cannot carry.
pub fn resolve(word: &str) -> Option<Value> {
    Some(match word {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => true.into(),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => false.into(),
        ".nan" | ".NaN" | ".NAN" => return None,
        _ if matches!(unsigned(word), ".inf" | ".Inf" | ".INF") => return None,
        _ => number(word).map_or_else(|| word.into(), Value::Number),
    })
}

fn unsigned(word: &str) -> &str {
    word.strip_prefix(['+', '-']).unwrap_or(word)
}

fn number(word: &str) -> Option<Number> {
    let first = *word.as_bytes().first().filter(|first| matches!(first, b'0'..=b'9' | b'+' | b'-' | b'.'))?;
    // After a leading point, Go takes an underscore only between two digits.
    let between_digits =
        |(at, _)| [at - 1, at + 1].iter().all(|&at| word.as_bytes().get(at).is_some_and(u8::is_ascii_digit));
    if first == b'.' && !word.match_indices('_').all(between_digits) {
        return None;
    }
    let word = word.replace('_', "");
    match integer(&word) {
        Some(integer) => i64::try_from(integer).map(Number::from).ok().or_else(|| float(integer as f64)),
        None if word.bytes().all(|byte| b"0123456789+-.eE".contains(&byte)) => float(word.parse().ok()?),
        None => None,
    }
}

fn integer(word: &str) -> Option<i128> {
    let digits = unsigned(word);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    let value = if word.starts_with('-') { -size } else { size };
    // Only a number without a sign may be larger than a signed one can be.
    (i64::try_from(value).is_ok() || !word.starts_with(['+', '-'])).then_some(value)
}

/// Go prints a whole float without a point, so the API server gets `1e3` as the integer 1000.
fn float(value: f64) -> Option<Number> {
    value.to_string().parse::<i64>().map(Number::from).ok().or_else(|| Number::from_f64(value))
}
