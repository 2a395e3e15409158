//! Files that the user chose or dropped.

use kubridge_model::base::encoding::decode;
use kubridge_model::base::text::Text;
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
