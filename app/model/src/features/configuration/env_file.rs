//! The text of a `.env` file. The usual crates expand `$NAME` from the environment, which would spoil passwords.

use crate::base::text::Text;
use crate::text;

/// The most keys that one paste adds.
const MAX_KEYS: usize = 1000;

/// Each `KEY=value`, in order. A value may be quoted, and may then span lines.
pub fn parse(text: &str) -> Result<Vec<(String, String)>, Text> {
    let text = crate::form::line_endings::with_lf(text.trim_start_matches('\u{feff}'));
    let (mut rest, mut pairs) = (text.trim_start(), Vec::new());
    while !rest.is_empty() {
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        let at = |Text { en, zh }| {
            let number = text[..text.len() - rest.len()].matches('\n').count() + 1;
            text!("Line {number}: {en}", "第 {number} 行：{zh}")
        };
        if line.starts_with('#') {
            rest = after.trim_start();
            continue;
        }
        let pair = line.split_once('=').map(|(key, value)| (key.trim_start_matches("export ").trim(), value));
        let Some((key, value)) = pair.filter(|(key, _)| !key.is_empty()) else {
            return Err(at(text!("write it as KEY=value.", "请写成 KEY=value。")));
        };
        let start = &rest[line.len() - value.trim_start().len()..];
        let (value, after) = match start.chars().next() {
            Some(quote @ ('"' | '\'')) => quoted(&start[1..], quote).map_err(at)?,
            _ => (value.split(" #").next().unwrap_or_default().trim().to_owned(), after),
        };
        pairs.push((key.to_owned(), value));
        if pairs.len() > MAX_KEYS {
            return Err(text!("Paste at most {MAX_KEYS} keys at a time.", "一次最多粘贴 {MAX_KEYS} 个键。"));
        }
        rest = after.trim_start();
    }
    Ok(pairs)
}

/// The value up to its closing quote, and the lines after that.
fn quoted(text: &str, quote: char) -> Result<(String, &str), Text> {
    let (mut value, mut letters) = (String::new(), text.chars());
    loop {
        match letters.next() {
            None => return Err(text!("its quote is never closed.", "引号没有闭合。")),
            Some(letter) if letter == quote => break,
            Some('\\') if quote == '"' => match letters.next() {
                Some('n') => value.push('\n'),
                Some(sign @ ('"' | '\\' | '$')) => value.push(sign),
                other => value.extend(['\\'].into_iter().chain(other)),
            },
            Some(letter) => value.push(letter),
        }
    }
    let (tail, after) = letters.as_str().split_once('\n').unwrap_or((letters.as_str(), ""));
    match tail.trim().chars().next() {
        None | Some('#') => Ok((value, after)),
        Some(_) => Err(text!("there is more text after its closing quote.", "闭合引号之后还有其他内容。")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_read_as_people_write_it() {
        let text = "\u{feff}# note\r\nexport A=1\r\n\r\n B = two words # why\r\nC=\"a\\nb \\\"q\\\" #1\" # why\nD='$x\\n\ny'\nE=\nF=p#a$s=s\nG=\"C:\\dir\"";
        let expected = [
            ("A", "1"),
            ("B", "two words"),
            ("C", "a\nb \"q\" #1"),
            ("D", "$x\\n\ny"),
            ("E", ""),
            ("F", "p#a$s=s"),
            ("G", "C:\\dir"),
        ];
        assert_eq!(parse(text).unwrap(), expected.map(|(key, value)| (key.to_owned(), value.to_owned())));
    }

    #[test]
    fn a_bad_line_is_named_and_not_quoted() {
        let cases = [
            ("A=1\n\nhunter2", "Line 3: write"),
            ("A=\"x\nB=1", "Line 1: its quote"),
            ("\nA='x'y", "Line 2: there"),
            ("=1", "Line 1"),
        ];
        for (text, start) in cases {
            let message = parse(text).unwrap_err().en;
            assert!(message.starts_with(start) && !message.contains("hunter2"), "{message}");
        }
    }
}
