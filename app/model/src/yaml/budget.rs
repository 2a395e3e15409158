//! What reading one text may cost, counted before any alias is expanded.

use std::ops::{Add, Sub};

use crate::base::text::Text;
use crate::base::text_limit::MAX_TEXT_BYTES;
use crate::text;

/// Asked every so often. Once it says yes, reading or writing ends with an error.
pub type IsCancelled = fn() -> bool;

/// Keys included, and with every alias expanded.
pub const MAX_VALUES: usize = 1_000_000;
pub const MAX_EXPANDED_BYTES: usize = 2 * MAX_TEXT_BYTES;
/// The memory that any text may take, and how much more for each of its bytes. Manifests without aliases take under 30.
const BASE_MEMORY: usize = 16 << 20;
const MEMORY_PER_BYTE: usize = 128;

/// The memory of a `serde_json::Value`.
pub const VALUE_BYTES: usize = 32;
/// What a map takes on top: its first entry allocates room for eleven.
pub const MAP_BYTES: usize = 640;

/// Of a part of a text, with its aliases expanded.
#[derive(Clone, Copy, Default)]
pub struct Size {
    values: usize,
    bytes: usize,
    /// The lines that it takes as YAML. Each is indented by its depth when a diff is written.
    lines: usize,
    memory: usize,
}

impl Size {
    pub const MAP: Self = Self { values: 0, bytes: 0, lines: 0, memory: MAP_BYTES };

    /// A scalar, or the start of a list or map.
    pub fn value(word: &str) -> Self {
        Self { values: 1, bytes: word.len(), lines: 1 + word.matches('\n').count(), memory: VALUE_BYTES + word.len() }
    }

    /// The copy that `<<` makes of a key.
    pub fn merged(key: &str) -> Self {
        Self { memory: 2 * VALUE_BYTES + key.len(), ..Self::default() }
    }

    fn zip(self, other: Self, with: fn(usize, usize) -> usize) -> Self {
        Self {
            values: with(self.values, other.values),
            bytes: with(self.bytes, other.bytes),
            lines: with(self.lines, other.lines),
            memory: with(self.memory, other.memory),
        }
    }
}

pub struct Budget {
    pub spent: Size,
    max_memory: usize,
}

impl Budget {
    pub fn for_text(text: &str) -> Self {
        Self { spent: Size::default(), max_memory: BASE_MEMORY + MEMORY_PER_BYTE * text.len() }
    }

    /// What was spent after `before`.
    pub fn since(&self, before: Size) -> Size {
        self.spent.zip(before, usize::sub)
    }

    pub fn spend(&mut self, size: Size, depth: usize) -> Result<(), Text> {
        self.spent = self.spent.zip(size, usize::add);
        self.spent.memory += 2 * depth * size.lines;
        if self.spent.values > MAX_VALUES || self.spent.bytes > MAX_EXPANDED_BYTES {
            let mebibytes = MAX_EXPANDED_BYTES >> 20;
            return Err(text!(
                "With its aliases expanded, the text passes the limit of {MAX_VALUES} values or {mebibytes} MiB here.",
                "展开别名后，文本在此处超过了 {MAX_VALUES} 个值或 {mebibytes} MiB 的上限。"
            ));
        }
        if self.spent.memory > self.max_memory {
            let mebibytes = self.max_memory >> 20;
            return Err(text!(
                "Here the text expands to more than {mebibytes} MiB, the limit for a text of its length. Use fewer aliases, or split it into several files.",
                "文本在此处展开后超过了 {mebibytes} MiB，这是该长度文本的上限。请减少别名，或拆分为多个文件。"
            ));
        }
        Ok(())
    }
}
