//! Words in both languages. No constructor takes one language alone, so a missing translation does not compile.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    English,
    Chinese,
}

impl Language {
    /// Reads a BCP 47 tag such as `zh-CN`; `None` for a language that the console does not speak.
    pub fn from_tag(tag: &str) -> Option<Self> {
        match tag.split(['-', '_']).next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-CN",
        }
    }
}

/// Fixed words for tables of constants: English, then Simplified Chinese.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub &'static str, pub &'static str);

impl Label {
    pub fn get(self, language: Language) -> &'static str {
        match language {
            Language::English => self.0,
            Language::Chinese => self.1,
        }
    }
}

/// Words made at run time, usually by [`text!`](crate::text!). The server sends both and the browser picks one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Text {
    pub en: String,
    pub zh: String,
}

impl Text {
    /// Words from a cluster, which are not ours to translate.
    pub fn verbatim(words: &str) -> Self {
        Self { en: words.to_owned(), zh: words.to_owned() }
    }

    /// This sentence, and another after it.
    pub fn then(self, next: impl Into<Option<Self>>) -> Self {
        match next.into().filter(|next| !next.en.is_empty()) {
            Some(next) => Self { en: format!("{} {}", self.en, next.en), zh: self.zh + &next.zh },
            None => self,
        }
    }

    pub fn trimmed(self) -> Self {
        Self { en: self.en.trim().to_owned(), zh: self.zh.trim().to_owned() }
    }

    /// The items of an enumeration.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let (en, zh): (Vec<_>, Vec<_>) = items.into_iter().map(|item| (item.en, item.zh)).unzip();
        Self { en: en.join(", "), zh: zh.join("、") }
    }

    /// Parts that each say something by themselves.
    pub fn clauses(parts: impl IntoIterator<Item = Self>) -> Self {
        let (en, zh): (Vec<_>, Vec<_>) = parts.into_iter().map(|part| (part.en, part.zh)).unzip();
        Self { en: en.join("; "), zh: zh.join("；") }
    }

    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::English => &self.en,
            Language::Chinese => &self.zh,
        }
    }
}

impl From<Label> for Text {
    fn from(label: Label) -> Self {
        Self { en: label.0.to_owned(), zh: label.1.to_owned() }
    }
}

/// Makes a [`Text`] from an English and a Chinese format string, which capture variables by name.
#[macro_export]
macro_rules! text {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::base::text::Text { en: format!($en), zh: format!($zh) }
    };
}

/// The first few names, separated by commas.
pub fn some_of(names: &[impl AsRef<str>]) -> String {
    some_named(names, |name| name.as_ref().to_owned())
}

/// The same for items that are too many to name them all first.
pub fn some_named<T>(items: impl IntoIterator<Item = T>, name: impl Fn(T) -> String) -> String {
    const SHOWN: usize = 5;
    let mut items = items.into_iter();
    let first = items.by_ref().take(SHOWN).map(name).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} (+{more})"),
    }
}

/// The first `max` characters, and `…` if there were more.
pub fn truncate(text: &str, max: usize) -> String {
    match text.char_indices().nth(max) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The ASCII twin of a full-width character, or the character itself.
pub fn half_width(letter: char) -> char {
    match letter {
        '\u{3000}' => ' ',
        '！'..='～' => char::from_u32(u32::from(letter) - 0xFEE0).unwrap_or(letter),
        _ => letter,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_read_from_any_of_its_tags() {
        assert_eq!(Language::from_tag("zh-Hans-CN"), Some(Language::Chinese));
        assert_eq!(Language::from_tag("EN_gb"), Some(Language::English));
        assert_eq!(Language::from_tag("de"), None);
    }
}
