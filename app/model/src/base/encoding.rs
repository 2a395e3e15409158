//! Turns a file's bytes into text. Its decoder brings large tables, so nothing in the first download may call it.

use crate::base::text::Text;
use crate::text;

/// UTF-8, or UTF-16 after a byte order mark. The mark is not part of the text.
pub fn decode(bytes: &[u8]) -> Result<String, Text> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    // Zero bytes are valid UTF-8, and no text has them.
    if malformed || text.contains('\0') {
        return Err(text!(
            "It cannot be read as text. Save it as UTF-8 and try again.",
            "无法按文本读取。请另存为 UTF-8 后重试。"
        ));
    }
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(bytes).collect()
    }

    #[test]
    fn the_byte_order_mark_says_how_to_read_a_file() {
        let (text, marked) = ("a: 启动 🚀\r\n", "\u{feff}a: 启动 🚀\r\n");
        for bytes in [text.into(), marked.into(), utf16(marked, u16::to_le_bytes), utf16(marked, u16::to_be_bytes)] {
            assert_eq!(decode(&bytes).unwrap(), text);
        }
    }

    #[test]
    fn whatever_does_not_decode_gets_one_message() {
        let unmarked = utf16("a: 1\n", u16::to_le_bytes);
        let (gbk, latin1) = (b"# \xc6\xf4\xb6\xaf\na: 1\n", b"a: caf\xe9\n");
        let (gzip, cut_off, utf32) = (b"\x1f\x8b\x08\x00", b"\xff\xfea\x00:", b"\xff\xfe\0\0a\0\0\0");
        for bytes in [&unmarked[..], gbk, latin1, gzip, cut_off, utf32] {
            assert!(decode(bytes).unwrap_err().en.contains("Save it as UTF-8"), "{bytes:?}");
        }
    }
}
