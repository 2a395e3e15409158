//! The memory that a request's JSON takes once it is parsed, which can be a hundred times its length.

use super::budget::{MAP_BYTES, VALUE_BYTES};

/// An estimate that parses nothing. What is not JSON is left for the parser to refuse.
pub fn parsed_bytes(json: &[u8]) -> usize {
    let (mut total, mut in_string, mut bytes) = (json.len(), false, json.iter());
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'{', false) if bytes.as_slice().first() != Some(&b'}') => total += MAP_BYTES,
            // A list's first item allocates room for four.
            (b'[', false) => total += 4 * VALUE_BYTES,
            (b',' | b':', false) => total += VALUE_BYTES,
            _ => {}
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn structure_counts_and_the_same_signs_inside_a_string_do_not() {
        let quoted = br#""{\"a\":[1,2]}\\""#;
        assert_eq!(parsed_bytes(quoted), quoted.len());
        let json = br#"{"a\\":[1,{}]}"#;
        assert_eq!(parsed_bytes(json), json.len() + MAP_BYTES + 6 * VALUE_BYTES);
    }
}
