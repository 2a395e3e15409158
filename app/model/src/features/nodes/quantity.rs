//! Kubernetes quantities, for sums that are only shown.

use crate::kube::quantity::{BINARY, read};

/// In thousandths, as the scheduler counts CPU. What is no quantity counts as nothing.
pub fn thousandths(quantity: &str) -> i128 {
    (read(quantity).unwrap_or_default() * 1e3).round() as i128
}

/// Bytes in the largest binary unit that they fill, and anything else as a plain number.
pub fn show(resource: &str, thousandths: i128) -> String {
    let amount = thousandths as f64 / 1e3;
    if !(resource == "memory" || resource.ends_with("storage") || resource.starts_with("hugepages-")) {
        return amount.to_string();
    }
    let at = (0..BINARY.len()).rfind(|at| amount >= 1024_f64.powi(*at as i32)).unwrap_or_default();
    format!("{}{}", (amount / 1024_f64.powi(at as i32) * 10.0).round() / 10.0, BINARY[at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_is_read() {
        let cases =
            [("250m", 250), ("0.5", 500), ("80M", 80_000_000_000), ("129e6", 129_000_000_000), ("1.5Ki", 1_536_000)];
        for (text, expected) in cases {
            assert_eq!(thousandths(text), expected, "{text}");
        }
        assert_eq!([show("cpu", 1250), show("memory", 1_536_000), show("memory", 0)], ["1.25", "1.5Ki", "0"]);
    }
}
