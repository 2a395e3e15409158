//! Turns a line's colour codes, or its JSON, into plain text and runs of CSS. The CSS is built from numbers alone.

use std::fmt::{self, Write};

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct StyledLine {
    pub text: String,
    pub runs: Vec<(usize, String)>,
    /// The JSON that `text` was made from.
    pub logged: Option<String>,
}

impl StyledLine {
    fn add(&mut self, text: &str, css: &str) {
        self.text.push_str(text);
        let length = text.encode_utf16().count();
        match self.runs.last_mut() {
            Some((last_length, last_css)) if last_css == css => *last_length += length,
            _ if length > 0 => self.runs.push((length, css.to_owned())),
            _ => {}
        }
    }
}

/// Highlights the lines of one container. A colour lasts until it is reset, as it does in a terminal.
#[derive(Debug, Default)]
pub struct Highlighter {
    style: Style,
}

impl Highlighter {
    pub fn highlight(&mut self, line: String, readable_json: bool) -> StyledLine {
        if let Some(styled) = readable_json.then(|| json(&line)).flatten() {
            return StyledLine { logged: Some(line), ..styled };
        }
        if self.style == Style::default() && !line.bytes().any(|byte| byte < b' ' && byte != b'\t') {
            return StyledLine { text: line, ..StyledLine::default() };
        }
        let mut parser = AnsiParser { style: &mut self.style, pending: String::new(), styled: StyledLine::default() };
        // A parser for each line, so that an unfinished sequence cannot swallow the lines after it.
        vte::Parser::new().advance(&mut parser, line.as_bytes());
        parser.flush();
        parser.styled
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
struct Style {
    foreground: Option<String>,
    background: Option<String>,
    bold: bool,
    dim: bool,
    italic: bool,
    underline: bool,
}

impl Style {
    fn apply(&mut self, parameters: &vte::Params) {
        let mut parameters = parameters.iter();
        while let Some(parameter) = parameters.next() {
            match *parameter {
                [0] => *self = Self::default(),
                [1] => self.bold = true,
                [2] => self.dim = true,
                [22] => (self.bold, self.dim) = (false, false),
                [code @ (3 | 23)] => self.italic = code == 3,
                [code @ (4 | 24), ..] => self.underline = code == 4 && parameter != [4, 0],
                [code @ 30..=37] => self.foreground = Some(indexed(code - 30)),
                [code @ 90..=97] => self.foreground = Some(indexed(code - 82)),
                [code @ 40..=47] => self.background = Some(indexed(code - 40)),
                [code @ 100..=107] => self.background = Some(indexed(code - 92)),
                [39] => self.foreground = None,
                [49] => self.background = None,
                [code @ (38 | 48 | 58), ref joined @ ..] => {
                    // The colour follows after semicolons, or after colons and then perhaps with a colour space.
                    let colour = match *joined {
                        [] => extended(parameters.by_ref().flatten().copied()),
                        [2, _, red, green, blue] => extended([2, red, green, blue].into_iter()),
                        _ => extended(joined.iter().copied()),
                    };
                    match code {
                        38 => self.foreground = colour,
                        48 => self.background = colour,
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn css(&self) -> String {
        let flags = [
            (self.bold, "font-weight:600;"),
            (self.dim, "opacity:.7;"),
            (self.italic, "font-style:italic;"),
            (self.underline, "text-decoration:underline;"),
        ];
        let mut css: String = flags.into_iter().filter_map(|(set, css)| set.then_some(css)).collect();
        if let Some(colour) = &self.foreground {
            let _ = write!(css, "color:{colour};");
        }
        if let Some(colour) = &self.background {
            // Thinned, since the text on it may have either theme's colour.
            let _ = write!(css, "background:color-mix(in srgb,{colour} 30%,transparent);");
        }
        css
    }
}

fn extended(mut numbers: impl Iterator<Item = u16>) -> Option<String> {
    match numbers.next()? {
        5 => numbers.next().filter(|index| *index < 256).map(indexed),
        2 => Some(format!("rgb({} {} {})", numbers.next()?, numbers.next()?, numbers.next()?)),
        _ => None,
    }
}

/// xterm's palette: the theme's 16 colours, a 6 × 6 × 6 cube, and greys.
fn indexed(index: u16) -> String {
    let level = |step: u16| if step == 0 { 0 } else { 55 + 40 * step };
    match index {
        0..16 => format!("var(--ansi-{index})"),
        16..232 => {
            let cube = index - 16;
            format!("rgb({} {} {})", level(cube / 36), level(cube / 6 % 6), level(cube % 6))
        }
        _ => format!("rgb({0} {0} {0})", 8 + 10 * (index - 232)),
    }
}

struct AnsiParser<'a> {
    style: &'a mut Style,
    pending: String,
    styled: StyledLine,
}

impl AnsiParser<'_> {
    fn flush(&mut self) {
        self.styled.add(&std::mem::take(&mut self.pending), &self.style.css());
    }
}

impl vte::Perform for AnsiParser<'_> {
    fn print(&mut self, letter: char) {
        self.pending.push(letter);
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            b'\t' => self.pending.push('\t'),
            // A progress bar's steps stay apart instead of hiding each other.
            b'\r' => self.pending.push(' '),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, parameters: &vte::Params, intermediates: &[u8], ignore: bool, action: char) {
        if action == 'm' && intermediates.is_empty() && !ignore {
            self.flush();
            self.style.apply(parameters);
        }
    }
}

/// The members of a JSON object. A map would keep only the last of a repeated key.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<Self, A::Error> {
        while let Some(member) = members.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

/// `LEVEL message key=value …`, with every field kept and numbers as they were written.
fn json(line: &str) -> Option<StyledLine> {
    let object = Some(line).filter(|line| line.starts_with('{'))?;
    let Members(mut fields) = serde_json::from_str(object).ok()?;
    fields.sort_by(|(one, _), (other, _)| one.cmp(other));
    let words = |value: &RawValue| serde_json::from_str::<String>(value.get()).ok();
    let mut take = |keys: &[&str]| {
        let (index, found) = keys.iter().find_map(|key| {
            let index = fields.iter().position(|(name, _)| name == key)?;
            Some((index, words(fields[index].1)?))
        })?;
        fields.remove(index);
        Some(found)
    };
    let level = take(&["level", "severity", "lvl", "log.level", "levelname"]).map(|level| level.to_uppercase());
    let message = take(&["msg", "message"]);

    let mut styled = StyledLine::default();
    let gap = |styled: &StyledLine| if styled.text.is_empty() { "" } else { " " };
    if let Some(level) = level {
        let colour = match level.get(..3) {
            Some("ERR" | "FAT" | "PAN" | "CRI") => 1,
            Some("WAR") => 3,
            Some("INF") => 4,
            _ => 8,
        };
        styled.add(&level, &format!("font-weight:600;color:{};", indexed(colour)));
    }
    if let Some(message) = message {
        styled.add(&[gap(&styled), message.trim_end()].concat(), "");
    }
    for (key, value) in fields {
        styled.add(&format!("{}{key}=", gap(&styled)), "opacity:.7;");
        // A stack trace reads best with its line breaks; other text with spaces keeps its quotes.
        let bare = words(value).filter(|text| text.contains('\n') || !(text.is_empty() || text.contains(' ')));
        styled.add(bare.as_deref().unwrap_or(value.get()), "");
    }
    Some(styled).filter(|styled| !styled.text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn highlight(line: &str) -> StyledLine {
        Highlighter::default().highlight(line.to_owned(), true)
    }

    #[test]
    fn colour_codes_become_runs_counted_as_a_browser_counts() {
        let styled = highlight("\x1b[1;31m错😀\x1b[m <b>\x1b[2K\x1b]0;title\x07");
        assert_eq!(styled.text, "错😀 <b>");
        assert_eq!(styled.runs, [(3, "font-weight:600;color:var(--ansi-1);".into()), (4, String::new())]);
    }

    #[test]
    fn every_spelling_of_an_extended_colour_is_read() {
        for code in ["38;5;208", "38:5:208", "38;2;255;135;0", "38:2::255:135:0", "58;5;1;38;5;208"] {
            assert_eq!(highlight(&format!("\x1b[{code}mx")).runs, [(1, "color:rgb(255 135 0);".into())], "{code}");
        }
    }

    #[test]
    fn a_colour_lasts_into_the_next_line_but_a_broken_sequence_does_not() {
        let mut highlighter = Highlighter::default();
        highlighter.highlight("\x1b[32mfirst\x1b]never ends".to_owned(), false);
        assert_eq!(highlighter.highlight("second".to_owned(), false).runs, [(6, "color:var(--ansi-2);".into())]);
    }

    #[test]
    fn a_json_line_leads_with_its_level_and_message_and_keeps_every_field() {
        let line = r#"{"id":9007199254740993,"msg":"启动","level":"warn","who":"a b","at":{"x":[1]},"ok":"yes"}"#;
        assert_eq!(highlight(line).text, r#"WARN 启动 at={"x":[1]} id=9007199254740993 ok=yes who="a b""#);
        assert_eq!(Highlighter::default().highlight(line.to_owned(), false).text, line);
        for other in ["{}", "{broken", r#"{"a":1} trailing"#] {
            assert_eq!(highlight(other).text, other);
        }
    }

    #[test]
    fn a_json_line_shows_each_repeated_key_and_keeps_what_was_logged() {
        let line = r#"{"level":"info","tag":"b","msg":"outer","tag":"a","msg":"inner"}"#;
        assert_eq!(highlight(line).text, "INFO outer msg=inner tag=b tag=a");
        assert_eq!((highlight(line).logged.as_deref(), highlight("plain").logged), (Some(line), None));
    }
}
