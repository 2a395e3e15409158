//! Handing text to the user as a file.

use std::time::Duration;

use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, BlobPropertyBag, HtmlAnchorElement, Url};

/// By then the browser has long read it.
const KEPT: Duration = Duration::from_secs(60);

pub fn download(name: &str, text: &str) {
    let start = || -> Result<(), JsValue> {
        // Without a type, a browser may add `.txt` to the name.
        let options = BlobPropertyBag::new();
        options.set_type("application/octet-stream");
        let file = Blob::new_with_str_sequence_and_options(&js_sys::Array::of1(&text.into()), &options)?;
        let url = Url::create_object_url_with_blob(&file)?;
        let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        set_timeout(move || _ = Url::revoke_object_url(&url), KEPT);
        Ok(())
    };
    if start().is_err() {
        super::toast::failure(t!("The browser refused to save the file.", "浏览器拒绝保存该文件。"));
    }
}
