//! Chosen or dropped files as one text.

use kubridge_model::base::encoding::decode;
use kubridge_model::base::text::Text;
use kubridge_model::features::manifests::{MAX_TEXT_BYTES, too_large};
use kubridge_model::text;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index))).collect()
}

/// An empty file is refused, as it would silently wipe what was typed.
pub async fn text_of(file: &File) -> Result<String, Text> {
    let unreadable = |_| text!("It cannot be read. Is it a folder?", "无法读取。它是否是文件夹？");
    let bytes = js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.map_err(unreadable)?).to_vec();
    let text = decode(&bytes)?;
    if text.trim().is_empty() {
        return Err(text!("The file is empty. Choose another.", "文件为空。请选择其他文件。"));
    }
    Ok(text)
}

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
