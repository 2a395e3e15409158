//! Cuts a log stream into lines. It works on bytes, since a chunk can end in the middle of a character.

use jiff::Timestamp;

use super::MAX_LINE_BYTES;

#[derive(Debug, PartialEq, Eq)]
pub struct RawLine {
    /// `None` marks the kubelet's own words, or the rest of a line whose start lies before `sinceTime`.
    pub time: Option<Timestamp>,
    pub text: String,
    pub cut: bool,
}

#[derive(Debug, Default)]
pub struct Splitter {
    unfinished: Vec<u8>,
    cut: bool,
}

impl Splitter {
    /// The lines that `chunk` completes.
    pub fn feed(&mut self, chunk: &[u8]) -> Vec<RawLine> {
        let mut lines = Vec::new();
        for piece in chunk.split_inclusive(|byte| *byte == b'\n') {
            let whole = piece.strip_suffix(b"\n");
            let piece = whole.unwrap_or(piece);
            let kept = piece.len().min(MAX_LINE_BYTES - self.unfinished.len());
            self.unfinished.extend_from_slice(&piece[..kept]);
            self.cut |= kept < piece.len();
            if whole.is_some() {
                lines.push(self.take());
            }
        }
        lines
    }

    /// The last line of a stream that ended without a newline.
    pub fn finish(mut self) -> Option<RawLine> {
        (!self.unfinished.is_empty()).then(|| self.take())
    }

    fn take(&mut self) -> RawLine {
        let whole = String::from_utf8_lossy(&self.unfinished);
        let stamped = whole.split_once(' ').and_then(|(stamp, text)| Some((Some(stamp.parse().ok()?), text)));
        let (time, text) = stamped.unwrap_or((None, &whole));
        let text = if self.cut { text.trim_end_matches(char::REPLACEMENT_CHARACTER) } else { text };
        let line = RawLine { time, text: text.trim_end_matches('\r').to_owned(), cut: self.cut };
        self.unfinished.clear();
        self.cut = false;
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STAMP: &str = "2026-01-02T11:04:05.000000006+08:00";

    fn texts(chunks: &[&[u8]]) -> Vec<String> {
        let mut splitter = Splitter::default();
        let lines: Vec<_> = chunks.iter().flat_map(|chunk| splitter.feed(chunk)).collect();
        lines.into_iter().chain(splitter.finish()).map(|line| line.text).collect()
    }

    #[test]
    fn a_character_survives_a_split_at_any_byte() {
        let stream = format!("{STAMP} 启动完成\r\n{STAMP} \n{STAMP} last");
        for at in 0..stream.len() {
            let (head, rest) = stream.as_bytes().split_at(at);
            assert_eq!(texts(&[head, rest]), ["启动完成", "", "last"]);
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_spoil_only_themselves() {
        assert_eq!(texts(&[STAMP.as_bytes(), b" a\xffb\n", STAMP.as_bytes(), b" next\n"]), ["a\u{fffd}b", "next"]);
    }

    #[test]
    fn an_endless_line_is_cut_between_characters_and_the_next_is_whole() {
        let lines = Splitter::default().feed(format!("{STAMP} {}\n{STAMP} next\n", "长".repeat(100_000)).as_bytes());
        assert!(lines[0].cut && lines[0].text.len() <= MAX_LINE_BYTES && lines[0].text.ends_with('长'));
        assert_eq!(lines[1], RawLine { time: STAMP.parse().ok(), text: "next".into(), cut: false });
    }

    #[test]
    fn the_kubelets_own_words_have_no_time() {
        let lines = Splitter::default().feed(b"unable to retrieve container logs\n");
        assert_eq!((lines[0].time, lines[0].text.as_str()), (None, "unable to retrieve container logs"));
    }
}
