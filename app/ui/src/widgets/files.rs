//! Files that the user chose or dropped.

use kubridge_model::base::encoding::decode;
use kubridge_model::base::text::Text;
use kubridge_model::text;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, FileList};

pub fn listed(files: Option<FileList>) -> Vec<File> {
    files.iter().flat_map(|files| (0..files.length()).filter_map(|index| files.get(index))).collect()
}

/// The files of an input's change. The input is emptied, so that choosing the same file again is a change too.
pub fn chosen(event: &web_sys::Event) -> Vec<File> {
    let input = leptos::prelude::event_target::<web_sys::HtmlInputElement>(event);
    let files = listed(input.files());
    input.set_value("");
    files
}

async fn read(file: &File) -> Result<Vec<u8>, Text> {
    let unreadable = |_| text!("It cannot be read. Is it a folder?", "无法读取。它是否是文件夹？");
    Ok(js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.map_err(unreadable)?).to_vec())
}

/// A file that is to become one value of an object.
pub async fn bytes_of(file: &File) -> Result<Vec<u8>, Text> {
    /// What Kubernetes allows a ConfigMap or a Secret.
    const MAX_BYTES: f64 = (1 << 20) as f64;
    let name = file.name();
    if file.size() > MAX_BYTES {
        return Err(text!(
            "“{name}” is larger than the 1 MiB that an object can hold.",
            "“{name}” 超过了对象的 1 MiB 上限。"
        ));
    }
    read(file).await
}

/// An empty file is refused, as it would silently wipe what was typed.
pub async fn text_of(file: &File) -> Result<String, Text> {
    let text = decode(&read(file).await?)?;
    if text.trim().is_empty() {
        return Err(text!("The file is empty. Choose another.", "文件为空。请选择其他文件。"));
    }
    Ok(text)
}
