//! A list as a file for a spreadsheet.

use std::net::IpAddr;

use super::Page;
use super::columns::{Content, offered};
use super::row::{Cell, Row};
use crate::base::error::Error;
use crate::base::text::{Label, Language, half_width};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The columns of `page` that `ids` name. Times are in RFC 3339. Only the rows on screen are measured, so the
/// file has no columns of use.
pub fn write(
    page: &Page,
    rows: impl Iterator<Item = Row>,
    ids: &[String],
    language: Language,
) -> Result<String, Error> {
    let mut columns = offered(page, None, false);
    columns.retain(|(_, column)| ids.contains(&column.id));
    let mut file = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let titles = columns.iter().map(|(content, column)| match content {
        Content::Age => Label("Created", "创建时间").get(language).to_owned(),
        _ => as_text(column.title.get(language)),
    });
    file.write_record(titles).map_err(Error::internal)?;
    for row in rows {
        let fields = columns.iter().map(|(content, _)| match *content {
            Content::Cluster => as_text(&row.cluster),
            Content::Namespace => as_text(row.namespace.as_deref().unwrap_or_default()),
            Content::Name => as_text(&row.name),
            Content::Cell(at) => field(&row.cells[at], language),
            Content::Age => as_text(&row.created),
            Content::Usage(..) => String::new(),
        });
        file.write_record(fields).map_err(Error::internal)?;
    }
    String::from_utf8(file.into_inner().map_err(Error::internal)?).map_err(Error::internal)
}

fn field(cell: &Cell, language: Language) -> String {
    match cell {
        Cell::Empty => String::new(),
        Cell::Number(number) | Cell::Percent(number) => number.to_string(),
        Cell::Count(count, _) => count.to_string(),
        Cell::Text(text) | Cell::Code(text) | Cell::Time(text) | Cell::Status(_, text) => as_text(text),
        Cell::Link(link) => as_text(&link.0),
        // `2/3` would be read as a date.
        Cell::Ratio(_, have, want) => crate::text!("{have} of {want}", "{have}（共 {want}）").get(language).to_owned(),
        Cell::Words(words) => as_text(words.get(language)),
        Cell::PageLink(link) => as_text(link.label.get(language)),
        Cell::Object(object) => {
            let (kind, name) = Cell::object_words(object);
            as_text(&format!("{kind}/{name}"))
        }
    }
}

/// Puts `'` before whatever a spreadsheet would take for a formula, a number, a date or a flag. One that splits at
/// semicolons or tabs begins a cell after each of those, whatever the quotes say.
fn as_text(text: &str) -> String {
    let is_formula = |part: &str| {
        let first = part.chars().map(half_width).find(|letter| !letter.is_whitespace() && *letter != '"');
        matches!(first, Some('=' | '+' | '-' | '@'))
    };
    let parts = text.split_inclusive([';', '\t', '\r', '\n']).enumerate();
    parts
        .flat_map(|(at, part)| [if is_formula(part) || (at == 0 && is_value(text)) { "'" } else { "" }, part])
        .collect()
}

/// Such as `007`, `1.10`, `1e5`, `1/3`, `10:30`, `mar-1` and `True`.
fn is_value(text: &str) -> bool {
    const WORDS: &str = "e am pm january february march april may june july august september october november december";
    if !text.contains(|letter: char| letter.is_ascii_digit()) {
        return ["true", "false"].iter().any(|flag| text.eq_ignore_ascii_case(flag));
    }
    let letters = text.chars().filter(|letter| !letter.is_ascii_digit() && !" .,:/-+%$()".contains(*letter));
    let letters = letters.collect::<String>().to_lowercase();
    let is_named = |word: &str| word == letters || (letters.len() >= 3 && word.starts_with(&letters));
    text.parse::<IpAddr>().is_err() && (letters.is_empty() || WORDS.split(' ').any(is_named))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_spreadsheet_would_change_is_marked_as_text() {
        for text in ["=1+1", " @SUM(A1)", "-2+3", "＋1", "007", "1.10", "1e5", "1/3", "10:30", "mar-1", "True"] {
            assert_eq!(as_text(text), format!("'{text}"));
        }
        assert_eq!(as_text("a;=1\n+2"), "a;'=1\n'+2");
        for text in ["", "web-1", "10.0.0.1", "0 3 * * *", "5Gi", "v1.34.3", "2026-01-02T03:04:05Z", "镜像 1"] {
            assert_eq!(as_text(text), text);
        }
    }
}
