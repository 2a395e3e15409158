//! The syntax of Kubernetes quantities: `0.5`, `250m`, `128Mi`, `129e6`.

/// Each is 1000 times the one before.
const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
/// Each is 1024 times the one before.
pub const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The leading digits and dots, and the rest.
pub fn split(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !matches!(letter, '0'..='9' | '.')).unwrap_or(text.len()))
}

/// What a unit or an exponent multiplies by.
pub fn factor(unit: &str) -> Option<f64> {
    let place = |units: &[&str]| units.iter().position(|known| *known == unit).map(|at| at as i32);
    let exponent = || unit.strip_prefix(['e', 'E'])?.parse().ok();
    let power_of_ten = place(&DECIMAL).map(|at| 3 * (at - 3)).or_else(exponent);
    power_of_ten.map(|power| 10_f64.powi(power)).or(place(&BINARY).map(|at| 1024_f64.powi(at)))
}

/// The number that a quantity stands for, as near as a float gets.
pub fn read(text: &str) -> Option<f64> {
    let (_, unit) = split(text.strip_prefix(['+', '-']).unwrap_or(text));
    Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * factor(unit)?).filter(|number| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantity_is_a_number_and_at_most_one_unit() {
        for (text, number) in [("-.5", -0.5), ("2k", 2e3), ("1E", 1e18), ("129E6", 129e6), ("1.5Ki", 1536.0)] {
            assert_eq!(read(text), Some(number), "{text}");
        }
        for text in ["", "Mi", "1K", "1 Mi", "1.2.3", "1e3Ki", "inf", "1e+1212", "0e+11212"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
