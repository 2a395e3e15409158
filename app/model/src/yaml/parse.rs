//! Builds values from the YAML parser's events, within limits that hold before anything is expanded.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Marker, Options, Parser, ScalarStyle, Span, StrInput, Tag};

use super::budget::{Budget, IsCancelled, MAX_VALUES, Size};
use super::node::{Content, MapEntry, Node};
use super::syntax::{MAX_DEPTH, too_deep};
use super::{scalar, syntax};
use crate::base::finding::{Finding, TextPosition};
use crate::base::text::Text;
use crate::base::text_limit::{MAX_TEXT_BYTES, too_large};
use crate::text;

/// What was read, with the reader's warnings.
pub type Read<T> = Result<(T, Vec<Finding>), Finding>;

const MAX_WARNINGS: usize = 100;

/// What becomes of a key that is written twice, or of an odd space in a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Strictness {
    /// They are refused.
    Strict,
    /// They are taken, as Helm takes them.
    Lenient,
}

/// The documents of a text, less the empty ones.
pub fn documents(text: &str, strictness: Strictness, is_cancelled: IsCancelled) -> Read<Vec<Arc<Node>>> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Finding::error("", too_large()));
    }
    let (mut roots, mut warnings, mut budget, mut lines_before) = (Vec::new(), Vec::new(), Budget::for_text(text), 0);
    for source in json_values(text).unwrap_or_else(|| vec![text]) {
        let mut options = Options::default();
        options.set_emit_comments(false);
        let parser = Parser::new_from_str_with_options(source, options);
        let mut reader = Reader {
            source,
            lines_before,
            parser,
            anchors: HashMap::new(),
            budget: &mut budget,
            warnings: &mut warnings,
            strictness,
            is_cancelled,
        };
        reader.read(&mut roots)?;
        lines_before += source.matches('\n').count();
    }
    Ok((roots, warnings))
}

/// JSON objects may follow one another with no `---` between them. Each of them alone is also YAML.
fn json_values(text: &str) -> Option<Vec<&str>> {
    text.trim_start().strip_prefix('{')?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    let (mut values, mut start) = (Vec::new(), 0);
    // The budget refuses one value more, so the rest of such a text is never needed.
    while let Some(value) = stream.next().filter(|_| values.len() <= MAX_VALUES) {
        value.ok()?;
        values.push(&text[start..stream.byte_offset()]);
        start = stream.byte_offset();
    }
    Some(values)
}

struct Reader<'a> {
    source: &'a str,
    lines_before: usize,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Arc<Node>, Size)>,
    budget: &'a mut Budget,
    warnings: &'a mut Vec<Finding>,
    strictness: Strictness,
    is_cancelled: IsCancelled,
}

type Step<'a> = (Event<'a>, Span);

impl<'a> Reader<'a> {
    fn read(&mut self, roots: &mut Vec<Arc<Node>>) -> Result<(), Finding> {
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, _) => return Ok(()),
                step if step.0.is_node() => {
                    let root = self.node(step, 0)?;
                    roots.extend(Some(root).filter(|root| !root.is_null()));
                }
                _ => {}
            }
        }
    }

    fn next(&mut self) -> Result<Step<'a>, Finding> {
        if (self.is_cancelled)() {
            return Err(Finding::error("", text!("The request was cancelled.", "请求已取消。")));
        }
        match self.parser.next_event() {
            Some(Ok(step)) => Ok(step),
            Some(Err(error)) => {
                let (place, message) = syntax::explain(self.source, &error);
                Err(refusal(self.in_text(place), message))
            }
            None => Err(Finding::error("", text!("The text ends too early.", "文本意外结束。"))),
        }
    }

    fn place(&self, marker: &Marker) -> TextPosition {
        self.in_text(syntax::place(marker))
    }

    fn in_text(&self, place: TextPosition) -> TextPosition {
        TextPosition { line: place.line + self.lines_before, ..place }
    }

    fn node(&mut self, (event, span): Step<'a>, depth: usize) -> Result<Arc<Node>, Finding> {
        let (place, before, anchor) = (self.place(&span.start), self.budget.spent, event.anchor_id());
        if let Some(id) = event.alias_id() {
            let endless = || text!("This alias stands inside its own anchor.", "此别名位于它自己的锚点之内。");
            let (node, size) = self.anchors.get(&id).cloned().ok_or_else(|| refusal(place, endless()))?;
            self.spend(size, depth, node.height, place)?;
            return Ok(node);
        }
        self.spend(Size::value(event.scalar().map_or("", |(word, _)| word)), depth, 0, place)?;
        let content = match &event {
            Event::Scalar { value, style, tag, .. } => {
                Content::Scalar(self.scalar(value, *style, tag.as_deref(), span)?)
            }
            Event::SequenceStart { .. } => Content::List(self.items(depth + 1)?),
            _ => Content::Map(self.entries(depth + 1)?),
        };
        let node = Arc::new(Node::new(place, content));
        let size = self.budget.since(before);
        self.anchors.extend(anchor.map(|id| (id, (node.clone(), size))));
        Ok(node)
    }

    /// For something at `depth` with `height` more levels inside it.
    fn spend(&mut self, size: Size, depth: usize, height: usize, place: TextPosition) -> Result<(), Finding> {
        if depth + height > MAX_DEPTH {
            return Err(refusal(place, too_deep()));
        }
        self.budget.spend(size, depth).map_err(|message| refusal(place, message))
    }

    fn items(&mut self, depth: usize) -> Result<Vec<Arc<Node>>, Finding> {
        let mut items = Vec::new();
        while let Some(step) = Some(self.next()?).filter(|(event, _)| event.is_node()) {
            items.push(self.node(step, depth)?);
        }
        Ok(items)
    }

    /// As in kubectl, whatever comes later wins: a `<<` overrides the keys above it.
    fn entries(&mut self, depth: usize) -> Result<Box<[MapEntry]>, Finding> {
        let (mut entries, mut written) = (BTreeMap::new(), BTreeMap::new());
        while let Some(step) = Some(self.next()?).filter(|(event, _)| event.is_node()) {
            let (place, is_split) = (self.place(&step.1.start), step.1.start.line() != step.1.end.line());
            let plain = step.0.scalar().filter(|(_, style)| matches!(style, ScalarStyle::Plain { .. }));
            let merges = match plain {
                Some((word, _)) if is_split && !word.is_empty() => return Err(refusal(place, syntax::split_key(word))),
                other => matches!(other, Some(("<<", _))),
            };
            if entries.is_empty() {
                self.spend(Size::MAP, depth, 0, place)?;
            }
            let key = key(&*self.node(step, depth)?).map_err(|message| refusal(place, message))?;
            let step = self.next()?;
            let value = self.node(step, depth)?;
            if merges {
                for entry in merged(&value).map_err(|message| refusal(place, message))? {
                    self.spend(Size::merged(&entry.0), depth, 0, place)?;
                    entries.insert(entry.0.clone(), entry.1.clone());
                }
            } else if let Some(first) =
                written.insert(key.clone(), place.line).filter(|_| self.strictness == Strictness::Strict)
            {
                return Err(refusal(place, syntax::duplicate(&key, first)));
            } else {
                entries.insert(key, (place, value));
            }
        }
        Ok(entries.into_iter().collect())
    }

    fn scalar(&mut self, word: &str, style: ScalarStyle, tag: Option<&Tag>, span: Span) -> Result<Value, Finding> {
        let (place, plain) = (self.place(&span.start), matches!(style, ScalarStyle::Plain { .. }));
        if !word.is_ascii() {
            let source = span.slice(self.source).unwrap_or(word);
            if let Some((place, message)) = (plain && self.strictness == Strictness::Strict)
                .then(|| syntax::find_odd_space(source, place))
                .flatten()
            {
                return Err(refusal(place, message));
            }
            if source.contains('\u{fffd}') && self.warnings.len() < MAX_WARNINGS {
                let message = text!(
                    "This value holds “\u{fffd}”, which stands for text that was lost in another encoding.",
                    "此值含有 “\u{fffd}”，它表示因编码不同而丢失的文字。"
                );
                self.warnings.push(Finding::warning("", message).at(place));
            }
        }
        let value = match tag.map(|tag| tag.suffix_in_namespace("tag:yaml.org,2002:")) {
            None if plain => scalar::resolve(word),
            Some(Some(name)) => tagged(&name, word),
            _ => Some(word.into()),
        };
        value.ok_or_else(|| {
            let message = text!(
                "This value is infinite, not a number, or not of its tag's type. Put it in quotes if it is text.",
                "此值是无穷大、非数字，或与其标签的类型不符。如果它是文本，请加上引号。"
            );
            refusal(place, message)
        })
    }
}

fn tagged(tag: &str, word: &str) -> Option<Value> {
    let fits: fn(&Value) -> bool = match tag {
        "null" => Value::is_null,
        "bool" => Value::is_boolean,
        "int" => Value::is_i64,
        "float" => Value::is_number,
        "binary" => {
            let bytes = BASE64_STANDARD.decode(word.replace('\n', "")).ok()?;
            return Some(String::from_utf8(bytes).ok()?.into());
        }
        _ => return Some(word.into()),
    };
    scalar::resolve(word).filter(fits)
}

fn key(node: &Node) -> Result<String, Text> {
    match &node.content {
        Content::Scalar(Value::String(key)) => Ok(key.clone()),
        Content::Scalar(Value::Null) => {
            Err(text!("A key is missing here, or is null.", "此处缺少键名，或键名为 null。"))
        }
        Content::Scalar(other) => Ok(other.to_string()),
        _ => Err(syntax::template()),
    }
}

/// What `<<` brings, with the winner last. Of several maps, that is the first.
fn merged(value: &Arc<Node>) -> Result<Vec<&MapEntry>, Text> {
    let mut entries = Vec::new();
    let maps = if let Content::List(maps) = &value.content { maps } else { std::slice::from_ref(value) };
    for map in maps.iter().rev() {
        let Content::Map(merged) = &map.content else {
            return Err(text!("“<<” merges only maps, or a list of maps.", "“<<” 只能合并映射或映射的列表。"));
        };
        entries.extend(merged.iter());
    }
    Ok(entries)
}

fn refusal(place: TextPosition, message: Text) -> Finding {
    Finding::error("", message).at(place)
}
