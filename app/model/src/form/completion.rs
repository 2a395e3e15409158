//! What the YAML editor offers and explains. Half-typed text does not parse, so the place is read from the indentation.

use serde::Serialize;

use super::document::shown;
use crate::base::resource::ApiResource;
use crate::base::text::Language;
use crate::kube::schema::{Schema, Shape};
use crate::yaml;

/// One thing that can be typed at the cursor, or what a key means.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    pub label: String,
    /// A later line is indented from the start of the cursor's.
    pub insert: String,
    pub detail: String,
    pub documentation: String,
}

/// A place in one document of a text.
#[derive(Debug, Default)]
pub struct Cursor<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    /// The keys above the cursor's line, with `0` for a list's item.
    path: Vec<&'a str>,
    /// The key whose value is being typed.
    key: Option<&'a str>,
    siblings: Vec<&'a str>,
    /// The width of the dashes that begin the cursor's line.
    dashes: usize,
}

struct Line<'a> {
    /// Their columns.
    dashes: Vec<usize>,
    /// Where the rest begins.
    column: usize,
    key: Option<&'a str>,
    value: &'a str,
}

impl<'a> Line<'a> {
    fn of(text: &'a str) -> Self {
        let (mut rest, mut dashes) = (text.trim_start_matches([' ', '\u{feff}']), Vec::new());
        let column = |rest: &str| text.trim_start_matches('\u{feff}').len() - rest.len();
        while let Some(after) = rest.strip_prefix("- ").or(rest.strip_prefix('-').filter(|after| after.is_empty())) {
            dashes.push(column(rest));
            rest = after.trim_start_matches(' ');
        }
        let unquoted = |word: &'a str| word.trim().trim_matches(['"', '\'']);
        let pair = rest.split_once(": ").or(rest.strip_suffix(':').map(|key| (key, "")));
        let value = pair.map_or(rest, |(_, value)| value);
        let value = if value.starts_with('#') { "" } else { value.split(" #").next().unwrap_or_default() };
        let key = pair.map(|(key, _)| unquoted(key)).filter(|_| !rest.starts_with('#'));
        Self { dashes, column: column(rest), key, value: unquoted(value) }
    }

    fn is_blank(&self) -> bool {
        self.dashes.is_empty() && self.key.is_none() && self.value.is_empty()
    }
}

/// The lines up to a document's edge.
fn document<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    lines.take_while(|line| !line.starts_with("---")).map(Line::of).filter(|line| !line.is_blank()).collect()
}

impl<'a> Cursor<'a> {
    /// Between two parts of a text. `None` in a comment, and in a text of several lines.
    pub fn between(before: &'a str, after: &'a str) -> Option<Self> {
        let (earlier, typed) = before.rsplit_once('\n').unwrap_or(("", before));
        let (above, below) = (document(earlier.lines().rev()), document(after.lines().skip(1)));
        let own = Line::of(typed);
        let top = |key| above.iter().chain([&own]).chain(&below).find(|line| line.column == 0 && line.key == Some(key));
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| top(key).map_or("", |line| line.value));
        let dashes = own.dashes.first().map_or(0, |first| own.column - first);
        let mut cursor = Self { api_version, kind, key: own.key, dashes, ..Self::default() };
        let beside = below.iter().take_while(|line| line.dashes.first().unwrap_or(&line.column) >= &own.column);
        cursor.siblings.extend(beside.filter(|line| line.column == own.column).filter_map(|line| line.key));
        cursor.climb(&own, &above)?;
        (!typed.trim_start().starts_with('#') && !typed.contains(" #")).then_some(cursor)
    }

    fn climb(&mut self, own: &Line, above: &[Line<'a>]) -> Option<()> {
        let (mut column, mut is_item) = (own.dashes.first().copied().unwrap_or(own.column), !own.dashes.is_empty());
        self.path.extend(own.dashes.iter().map(|_| "0"));
        for line in above {
            // A list's dashes may stand right below its key.
            if line.column < column || (is_item && line.column == column) {
                self.path.extend(line.key);
                line.value.is_empty().then_some(())?;
            } else if line.column > column {
                continue;
            } else if self.path.is_empty() {
                self.siblings.extend(line.key);
            }
            self.path.extend(line.dashes.iter().map(|_| "0"));
            (column, is_item) = (line.dashes.first().copied().unwrap_or(line.column), !line.dashes.is_empty());
        }
        self.path.reverse();
        Some(())
    }

    /// Whether the document's `apiVersion` or `kind` is being typed, or is still missing.
    pub fn is_at_type(&self) -> bool {
        let is_missing = self.api_version.is_empty() || self.kind.is_empty();
        self.path.is_empty() && self.key.map_or(is_missing, |key| ["apiVersion", "kind"].contains(&key))
    }

    /// The two keys, and the kinds and versions that go together.
    pub fn complete_type(&self, served: &[ApiResource]) -> Vec<Completion> {
        let served: Vec<_> = served.iter().map(|one| (one.api_version(), one.kind.clone())).collect();
        let mut words: Vec<&str> = match self.key {
            None => ["apiVersion: ", "kind: "]
                .into_iter()
                .filter(|key| !self.has(key.trim_end_matches([':', ' '])))
                .collect(),
            Some("kind") => {
                served.iter().filter(|one| [&*one.0, ""].contains(&self.api_version)).map(|one| &*one.1).collect()
            }
            Some("apiVersion") => {
                served.iter().filter(|one| [&*one.1, ""].contains(&self.kind)).map(|one| &*one.0).collect()
            }
            Some(_) => Vec::new(),
        };
        words.sort_unstable();
        words.dedup();
        words.into_iter().map(|word| plain(word.trim_end_matches([':', ' ']), word)).collect()
    }

    fn has(&self, key: &str) -> bool {
        self.siblings.contains(&key)
    }

    /// Required keys come first.
    pub fn complete(&self, root: &Schema, language: Language) -> Vec<Completion> {
        let Some(schema) = root.find(self.path.iter().copied().chain(self.key)) else { return Vec::new() };
        if self.key.is_some() || !matches!(schema.shape(), Shape::Object | Shape::List) {
            let flags = [true.into(), false.into()].into_iter().filter(|_| schema.shape() == Shape::Flag);
            let written = |value| yaml::write(&value, || false).ok().map(|text| plain(&shown(&value), text.trim_end()));
            return schema.choices().iter().cloned().chain(flags).filter_map(written).collect();
        }
        let (dash, owner) = if schema.shape() == Shape::List { ("- ", schema.item()) } else { ("", Some(schema)) };
        let Some(owner) = owner else { return Vec::new() };
        let indent = " ".repeat(self.dashes + dash.len());
        let mut keys: Vec<_> = owner.keys().filter(|key| !dash.is_empty() || !self.has(key)).collect();
        keys.sort_by_key(|key| owner.required().all(|required| required != *key));
        let offer = |key| {
            let end = match owner.field(key)?.shape() {
                Shape::Object => format!("\n{indent}  "),
                Shape::List => format!("\n{indent}- "),
                _ => " ".to_owned(),
            };
            let written = yaml::write(&serde_json::json!({key: 0}), || false).ok()?;
            let insert = format!("{dash}{}{end}", written.trim_end().strip_suffix(" 0")?);
            Some(Completion { insert, ..explained(&owner, key, language)? })
        };
        keys.into_iter().filter_map(offer).collect()
    }

    /// The key of the cursor's line.
    pub fn explain(&self, root: &Schema, language: Language) -> Option<Completion> {
        explained(&root.find(self.path.iter().copied())?, self.key?, language)
    }
}

fn plain(label: &str, insert: &str) -> Completion {
    Completion {
        label: label.to_owned(),
        insert: insert.to_owned(),
        detail: String::new(),
        documentation: String::new(),
    }
}

fn explained(owner: &Schema, key: &str, language: Language) -> Option<Completion> {
    let field = owner.field(key)?;
    let (name, default) = (field.type_name(), shown(field.default_value()));
    let detail = match owner.required().any(|required| required == key) {
        true => crate::text!("{name}, required", "{name}，必填"),
        false if default.is_empty() => crate::text!("{name}", "{name}"),
        false => crate::text!("{name}, default {default}", "{name}，默认为 {default}"),
    };
    let rules = field.rules().map(|rules| rules.get(language).to_owned()).unwrap_or_default();
    let documentation = format!("{}\n\n{rules}", field.description()).trim().to_owned();
    Some(Completion { detail: detail.get(language).to_owned(), documentation, ..plain(key, key) })
}
