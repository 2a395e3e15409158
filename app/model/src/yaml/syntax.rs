//! Names the cause of a syntax error, which is often a character that the user cannot see.

use serde_saphyr::granit_parser::{ErrorKind, Marker, ScanError};

use crate::base::finding::TextPosition;
use crate::base::text::Text;
use crate::text;

pub fn place(marker: &Marker) -> TextPosition {
    TextPosition { line: marker.line(), column: marker.col() + 1 }
}

pub fn explain(source: &str, error: &ScanError) -> (TextPosition, Text) {
    let at = place(error.marker());
    let lines_from = |first: usize| (first..).zip(source.lines().skip(first - 1));
    let tabbed = |(_, content): &(usize, &str)| content.trim_start_matches(' ').starts_with('\t');
    // The parser blames a tab on the value above it, which the tab's line might have continued.
    let reach = if *error.kind() == ErrorKind::TabInPlainScalar { usize::MAX } else { 1 };
    if let Some((line, _)) = lines_from(at.line.max(1)).take(reach).find(tabbed) {
        return (TextPosition { line, column: 1 }, tab());
    }
    // A comment above a JSON object reads as the start of a text, and the parser stumbles well inside the object.
    if let Some((line, _)) =
        lines_from(1).find(|(_, content)| !content.trim().is_empty()).filter(|(_, first)| first.starts_with("//"))
    {
        return (TextPosition { line, column: 1 }, slashes());
    }
    // A parser often stumbles one line after the mistake.
    let near: Vec<_> = lines_from(at.line.saturating_sub(1).max(1)).take_while(|(line, _)| *line <= at.line).collect();
    let suspect = near.iter().find_map(|&(line, content)| look_alike(content, TextPosition { line, column: 1 }));
    let starts_with = |start| near.iter().any(|(_, content)| content.trim_start().starts_with(start));
    suspect.unwrap_or_else(|| {
        let message = match error.kind() {
            ErrorKind::RecursionLimitExceeded => too_deep(),
            _ if near.last().is_some_and(|(_, content)| content.contains("{{")) => template(),
            _ if starts_with("```") => text!(
                "The text is still inside a Markdown code fence. Remove the lines that start with ```.",
                "文本仍包在 Markdown 代码块中。请删除以 ``` 开头的行。"
            ),
            _ if starts_with("//") => slashes(),
            kind => cause(kind),
        };
        // At the end of the text there is no line to mark.
        (TextPosition { line: at.line.min(source.lines().count().max(1)), ..at }, message)
    })
}

fn cause(kind: &ErrorKind) -> Text {
    use ErrorKind::*;
    match kind {
        TabNotAllowed | TabInBlockIndentation | TabAtBlockScalarStart | TabInIndentation | TabInPlainScalar => tab(),
        UnknownAnchor => text!(
            "This alias has no anchor above it in its document. If the value is text that starts with “*”, quote it.",
            "此别名在所在文档的前文中没有对应的锚点。如果它是以 “*” 开头的文本，请加上引号。"
        ),
        SimpleKeyExpected | InvalidSimpleKey => text!(
            "This line should be “key: value”. A colon, or the space after it, is missing.",
            "此行应为 “键: 值” 的形式。缺少冒号，或冒号后面的空格。"
        ),
        MappingValueNotAllowed | InvalidColonPlacement => text!(
            "A key cannot start here. Check this line's indentation and the colon of the line above, and quote a value that holds “: ”.",
            "此处不能开始新的键。请检查本行的缩进和上一行的冒号；含有 “: ” 的值需要加引号。"
        ),
        ExpectedBlockMappingKey
        | ExpectedBlockSequenceEntry
        | InvalidIndentation
        | BlockSequenceEntryNotAllowed
        | InvalidBlockScalarIndent => text!(
            "The indentation here lines up with none of the lines above.",
            "此处的缩进与上面的任何一行都没有对齐。"
        ),
        UnclosedQuotedScalar | DocumentIndicatorInQuotedScalar | InvalidQuotedScalarIndent => {
            text!("A quote is opened and never closed.", "引号没有闭合。")
        }
        InvalidTrailingSingleQuotedScalar | InvalidTrailingDoubleQuotedScalar => text!(
            "Text follows a closing quote. Check for a quote that is missing here or above.",
            "闭合的引号后面还有文字。请检查此处或上文是否缺少引号。"
        ),
        UnknownQuotedScalarEscape | InvalidQuotedScalarHexEscape => text!(
            "Between double quotes a backslash starts an escape. Double it, or use single quotes.",
            "双引号内的反斜杠表示转义。请写成两个反斜杠，或改用单引号。"
        ),
        UnclosedFlowCollection { open } | MismatchedFlowCollectionEnd { open, .. } => {
            text!("A “{open}” is opened and never closed.", "“{open}” 没有闭合。")
        }
        ExpectedFlowMappingSeparator | ExpectedFlowSequenceSeparator => {
            text!("A comma or a closing bracket is missing here.", "此处缺少逗号或闭合的括号。")
        }
        UnexpectedCharacter { character } => {
            let shown = character.escape_debug();
            text!(
                "The character “{shown}” cannot stand here. Remove it, or put the value in quotes.",
                "字符 “{shown}” 不能出现在此处。请删除它，或给值加上引号。"
            )
        }
        other => text!("This is not valid YAML: {other}.", "此处不是有效的 YAML：{other}。"),
    }
}

fn tab() -> Text {
    text!("This line is indented with a tab. YAML takes only spaces.", "此行使用了制表符（Tab）缩进。YAML 只接受空格。")
}

fn slashes() -> Text {
    text!(
        "“//” starts no comment here. Remove the comment, or start it with “#”.",
        "“//” 在这里不是注释。请删除该注释，或改用 “#” 开头。"
    )
}

/// Between braces YAML joins a stray line to the key below it, where kubectl refuses.
pub fn split_key(key: &str) -> Text {
    if key.starts_with("//") { slashes() } else { cause(&ErrorKind::SimpleKeyExpected) }
}

pub fn template() -> Text {
    text!(
        "This looks like a template's “{{{{ … }}}}”. Render the template first, or put the value in quotes.",
        "这看起来是模板中的 “{{{{ … }}}}”。请先渲染模板，或给值加上引号。"
    )
}

pub fn duplicate(key: &str, first: usize) -> Text {
    match key {
        "apiVersion" | "kind" => text!(
            "The key “{key}” is a duplicate of line {first}. If a new object starts here, put a “---” line before it.",
            "键 “{key}” 与第 {first} 行重复。如果这里开始的是新对象，请在前面加一行 “---”。"
        ),
        _ => text!(
            "The key “{key}” is a duplicate of line {first}. Remove one of the two.",
            "键 “{key}” 与第 {first} 行重复。请删除其中一个。"
        ),
    }
}

pub fn is_odd_space(character: char) -> bool {
    (character.is_whitespace() && !character.is_ascii()) || matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

/// Finds a space that YAML takes for a letter, where the author of an unquoted `word` must have meant a plain one.
/// Web pages and chat programs put these in, and the text then often parses, as something else.
pub fn find_odd_space(word: &str, start: TextPosition) -> Option<(TextPosition, Text)> {
    let (at, found) = word.char_indices().find(|&(at, character)| {
        let (before, after) = (&word[..at], &word[at + character.len_utf8()..]);
        let ends_line = |text: &str| text.is_empty() || text.starts_with(['\n', '\r', '#']);
        is_odd_space(character)
            && (matches!(before.trim_end_matches(' '), "" | "-")
                || before.trim_end_matches(' ').ends_with([':', '\n'])
                || ends_line(after.trim_start_matches(' ')))
    })?;
    let (name, zh) = match found {
        '\u{a0}' | '\u{202f}' => ("a no-break space", "不换行空格"),
        '\u{3000}' => ("a full-width space", "全角空格"),
        _ => ("an invisible character", "不可见字符"),
    };
    let code = u32::from(found);
    let message = text!(
        "This line holds {name} (U+{code:04X}), which YAML does not take for a space. Type plain spaces instead.",
        "此行含有{zh}（U+{code:04X}），YAML 不把它当作空格。请改用普通空格。"
    );
    Some((advance(start, &word[..at]), message))
}

fn look_alike(line: &str, start: TextPosition) -> Option<(TextPosition, Text)> {
    let code = line.split('#').next().unwrap_or_default();
    find_odd_space(code, start).or_else(|| {
        let at = code.find('：').filter(|&at| !code[..at].contains(':') && code[..at].is_ascii())?;
        let message = text!(
            "This line has a full-width colon “：”. Type “:” and a space instead.",
            "此行使用了全角冒号 “：”。请改为半角的 “:” 加一个空格。"
        );
        Some((advance(start, &code[..at]), message))
    })
}

fn advance(start: TextPosition, text: &str) -> TextPosition {
    match text.rsplit_once('\n') {
        Some((_, last)) => {
            TextPosition { line: start.line + text.matches('\n').count(), column: last.chars().count() + 1 }
        }
        None => TextPosition { column: start.column + text.chars().count(), ..start },
    }
}

pub fn too_deep() -> Text {
    text!("The text is nested deeper than the limit of {MAX_DEPTH} levels.", "文本的嵌套超过了 {MAX_DEPTH} 层的上限。")
}

/// Below the 128 levels that serde_json reads, so that an object still fits into a request.
pub const MAX_DEPTH: usize = 100;
