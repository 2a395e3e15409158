//! What the audit log keeps of an action.

#[cfg(feature = "server")]
pub mod changes;

/// Spells out the characters that could make a record look like another, or that PostgreSQL refuses.
pub fn storable(text: &str, limit: usize) -> String {
    let mut kept = String::new();
    for letter in text.chars().take(limit) {
        if letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            kept.extend(letter.escape_default());
        } else {
            kept.push(letter);
        }
    }
    kept.extend(text.chars().nth(limit).map(|_| '…'));
    kept
}
