//! How long a text of manifests may be. The browser checks it before an upload, and the reader again.

use super::text::Text;

/// The longest text that is read. Bundles of custom resource definitions reach several MB.
pub const MAX_TEXT_BYTES: usize = 16 << 20;

pub fn too_large() -> Text {
    let limit = MAX_TEXT_BYTES >> 20;
    crate::text!(
        "The text is larger than the limit of {limit} MiB. Split it into several files.",
        "文本超过了 {limit} MiB 的上限。请拆分为多个文件。"
    )
}
