//! Natural sort order: numbers in a name compare by value, so `db-2` comes before `db-10`.

use std::cmp::Ordering;

/// Text that sorts by [`compare`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Natural<T>(pub T);

impl<T: AsRef<str> + Eq> Ord for Natural<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(self.0.as_ref(), other.0.as_ref())
    }
}

impl<T: AsRef<str> + Eq> PartialOrd for Natural<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A total order in which only identical texts are equal: `7` comes before `07`. It reads no further than the first
/// difference and the number around it, and numbers may have any length.
pub fn compare(a: &str, b: &str) -> Ordering {
    // The cache interns what many rows repeat.
    if std::ptr::eq(a, b) {
        return Ordering::Equal;
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = shared_length(a, b);
    let (next_a, next_b) = (a.get(shared), b.get(shared));
    if !next_a.is_some_and(u8::is_ascii_digit) && !next_b.is_some_and(u8::is_ascii_digit) {
        return next_a.cmp(&next_b);
    }
    let start = shared - a[..shared].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let numbers = number(&a[start..]).zip(number(&b[start..]));
    numbers.map_or(Ordering::Equal, |(a, b)| a.cmp(&b)).then(next_a.cmp(&next_b))
}

/// The pods of one workload share most of their names, so this goes eight bytes at a time.
fn shared_length(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0);
    let whole = 8 * words.take_while(|(a, b)| a == b).count();
    whole + a[whole..].iter().zip(&b[whole..]).take_while(|(a, b)| a == b).count()
}

/// The leading digits as a sort key: how many are significant, which they are, and how many zeros precede them.
fn number(text: &[u8]) -> Option<(usize, &[u8], usize)> {
    let length = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    let zeros = text.iter().take_while(|byte| **byte == b'0').count();
    (length > 0).then(|| (length - zeros, &text[zeros..length], zeros))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ascending(texts: &[impl AsRef<str>]) {
        for (i, a) in texts.iter().map(AsRef::as_ref).enumerate() {
            for (j, b) in texts.iter().map(AsRef::as_ref).enumerate() {
                assert_eq!(compare(a, b), i.cmp(&j), "{a:?} and {b:?}");
            }
        }
    }

    #[test]
    fn numbers_in_names_compare_by_value() {
        assert_ascending(&[
            "", "db", "db-0", "db-1", "db-1-2", "db-1-10", "db-01", "db-2", "db-10", "db-a", "db1", "库2",
        ]);
        assert_ascending(&["v1.9.12", "v1.10.2", "v1.10.11", "v99999999999999999999", "v100000000000000000000"]);
    }

    #[test]
    fn the_order_is_total() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text =
            || (0..random.usize(..6)).map(|_| random.choice(['0', '1', '9', '-', 'a', 'é']).unwrap()).collect();
        let mut texts: Vec<String> = (0..600).map(|_| text()).collect();
        texts.sort_by(|a, b| compare(a, b));
        texts.dedup();
        assert_ascending(&texts);
    }
}
