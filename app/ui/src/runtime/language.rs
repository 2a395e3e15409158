//! The page's language. It is fixed until the next load, so words are plain strings and need no signals.

use std::sync::LazyLock;

use kubridge_model::base::text::{Label, Language, Text};
use leptos::prelude::{untrack, window};

use crate::runtime::{preferences, router};

static CURRENT: LazyLock<Language> = LazyLock::new(|| {
    let asked = untrack(router::query).get("lang").map(str::to_owned);
    let browser = window().navigator().languages().to_vec().into_iter().map(|tag| tag.as_string());
    let mut tags = [asked, preferences::get("language")].into_iter().chain(browser).flatten();
    tags.find_map(|tag| Language::from_tag(&tag)).unwrap_or_default()
});

pub fn current() -> Language {
    *CURRENT
}

pub fn switch_to(language: Language) {
    preferences::set("language", language.tag());
    let location = window().location();
    let query = untrack(router::query);
    let _ = match query.get("lang") {
        Some(_) => location.set_search(&query.with("lang", language.tag()).to_string()),
        None => location.reload(),
    };
}

/// A `String` in the page's language, from an English and a Chinese format string.
macro_rules! t {
    ($en:literal, $zh:literal $(,)?) => {
        $crate::runtime::language::pick(format_args!($en), format_args!($zh))
    };
}

#[inline(never)]
pub fn pick(english: std::fmt::Arguments, chinese: std::fmt::Arguments) -> String {
    std::fmt::format(if current() == Language::Chinese { chinese } else { english })
}

pub trait Localize {
    /// The words in the page's language.
    fn localize(&self) -> String;
}

impl Localize for Label {
    fn localize(&self) -> String {
        self.get(current()).to_owned()
    }
}

impl Localize for Text {
    fn localize(&self) -> String {
        self.get(current()).to_owned()
    }
}
