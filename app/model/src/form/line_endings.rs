//! A browser's text area turns every line ending into LF. A value keeps its own all the same.

/// `text` as a text area holds it.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// What `typed` stands for in a field that held `original` at first and `current` before this edit. The text around
/// the edit keeps its line endings, and new lines end like the first.
pub(super) fn restore(typed: &str, current: &str, original: &str) -> String {
    if typed.contains('\r') || !(current.contains('\r') || original.contains('\r')) {
        return typed.to_owned();
    }
    if with_lf(original) == typed {
        return original.to_owned();
    }
    let (old, new) = (letters(current), letters(typed));
    let same = |(old, new): &(&&str, &&str)| old == new || (is_ending(old) && is_ending(new));
    let head = old.iter().zip(&new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let ending = old.iter().copied().chain(letters(original)).find(|letter| is_ending(letter)).unwrap_or("\n");
    let edit = new[head..new.len() - tail].concat().replace('\n', ending);
    [old[..head].concat(), edit, old[old.len() - tail..].concat()].concat()
}

fn is_ending(letter: &str) -> bool {
    letter.starts_with(['\r', '\n'])
}

/// The characters, with CRLF as one.
fn letters(mut text: &str) -> Vec<&str> {
    let mut letters = Vec::new();
    while let Some(first) = text.chars().next() {
        let (letter, rest) = text.split_at(if text.starts_with("\r\n") { 2 } else { first.len_utf8() });
        letters.push(letter);
        text = rest;
    }
    letters
}
