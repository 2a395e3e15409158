//! Chosen or dropped files as one text.

use kubridge_model::base::text::Text;
use kubridge_model::base::text_limit::{MAX_TEXT_BYTES, too_large};
use kubridge_model::text;
use web_sys::File;

use crate::widgets::files::text_of;

pub async fn read(files: &[File]) -> Result<String, Text> {
    // UTF-16 takes two bytes for most characters. What is surely too large is not read at all.
    if files.iter().map(|file| file.size()).sum::<f64>() > 2.0 * MAX_TEXT_BYTES as f64 {
        return Err(too_large());
    }
    let mut joined = String::new();
    for file in files {
        let name = file.name();
        let named = |Text { en, zh }| text!("{name}: {en}", "{name}：{zh}");
        if !joined.is_empty() {
            joined.push_str(if joined.ends_with('\n') { "---\n" } else { "\n---\n" });
        }
        joined.push_str(&text_of(file).await.map_err(named)?);
    }
    if joined.len() > MAX_TEXT_BYTES { Err(too_large()) } else { Ok(joined) }
}
