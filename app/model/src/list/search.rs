//! Looking for a word of a search in a row's cells.

use crate::list::row::Cell;

pub struct Word {
    /// In lower case, and not empty.
    text: String,
    is_ascii: bool,
    number: Option<i64>,
    ratio: Option<(i32, i32)>,
}

impl Word {
    /// `text` is one of [`search_words`](super::search_words).
    pub fn new(text: String) -> Self {
        let ratio = text.split_once('/').and_then(|(have, want)| have.parse().ok().zip(want.parse().ok()));
        Self { is_ascii: text.is_ascii(), number: text.parse().ok(), ratio, text }
    }

    /// It runs for every cell of every row, so the usual word costs no allocation.
    pub fn is_in(&self, text: &str) -> bool {
        if !self.is_ascii {
            return !text.is_ascii() && text.to_lowercase().contains(&self.text);
        }
        let word = self.text.as_bytes();
        let text = text.as_bytes();
        let Some(last_start) = text.len().checked_sub(word.len()) else { return false };
        memchr::memchr2_iter(word[0], word[0].to_ascii_uppercase(), &text[..=last_start])
            .any(|at| text[at..][..word.len()].eq_ignore_ascii_case(word))
    }

    /// Numbers match whole. An age changes by itself, and never matches.
    pub fn is_in_cell(&self, cell: &Cell) -> bool {
        match cell {
            Cell::Empty | Cell::Time(_) => false,
            Cell::Text(text) | Cell::Code(text) | Cell::Status(_, text) => self.is_in(text),
            Cell::Link(link) => self.is_in(&link.0),
            Cell::Number(number) | Cell::Percent(number) => self.number == Some(*number),
            Cell::Count(count, _) => self.number == Some((*count).into()),
            Cell::Ratio(_, have, want) => self.ratio == Some((*have, *want)),
            Cell::Words(words) => self.is_in(&words.en) || self.is_in(&words.zh),
            Cell::PageLink(link) => self.is_in(&link.label.en) || self.is_in(&link.label.zh),
            Cell::Object(object) => {
                let (kind, name) = Cell::object_words(object);
                match self.text.split_once('/') {
                    Some((start, rest)) => kind.to_lowercase().ends_with(start) && name.starts_with(rest),
                    None => self.is_in(kind) || self.is_in(name),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kube::health::Health;

    #[test]
    fn a_word_finds_what_a_cell_shows() {
        let cases = [
            (Cell::Status(Health::Failing, "CrashLoopBackOff".into()), "crashloop", "running"),
            (Cell::text("local.test/box:2, proxy:1"), "box:2", "box:1"),
            (Cell::text("Échec: 镜像不存在"), "échec", "镜子"),
            (Cell::ready(2, 3), "2/3", "2/30"),
            (Cell::Number(8080), "8080", "80"),
            (Cell::link("node-1", "nodes"), "node-1", "nodes"),
            (Cell::object("apps", "Deployment", "shop", "web"), "deployment/we", "apps"),
            (Cell::words(crate::text!("Paused", "已暂停")), "暂停", "resumed"),
        ];
        for (cell, found, missed) in cases {
            assert_eq!([found, missed].map(|word| Word::new(word.into()).is_in_cell(&cell)), [true, false], "{cell:?}");
        }
    }
}
