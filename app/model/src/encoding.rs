//! Turns a manifest file's bytes into text, in the encodings that editors and shells save it in.

use crate::text;
use crate::text::Text;

/// Reads UTF-8 and UTF-16. Other bytes are let through in comments alone, where they mean nothing.
pub fn decode(bytes: &[u8]) -> Result<String, Text> {
    let text = match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] => Err(text!(
            "The file is saved as UTF-32. Save it as UTF-8 and try again.",
            "文件的编码是 UTF-32。请另存为 UTF-8 后重试。"
        )),
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes),
        _ if bytes.contains(&0) => Err(not_text()),
        _ => utf8(bytes),
    }?;
    if text.contains('\0') {
        return Err(not_text());
    }
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}

fn not_text() -> Text {
    text!("The file is not text. Choose a YAML or JSON file.", "此文件不是文本文件。请选择 YAML 或 JSON 文件。")
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Text> {
    let (pairs, rest) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| rest.is_empty()).ok_or_else(|| {
        text!(
            "The file starts as UTF-16 but is cut off or damaged. Save it again as UTF-8.",
            "文件以 UTF-16 开头，但已被截断或损坏。请重新另存为 UTF-8。"
        )
    })
}

fn utf8(bytes: &[u8]) -> Result<String, Text> {
    for (line, content) in (1..).zip(bytes.split(|&byte| byte == b'\n')) {
        let Some(chunk) = content.utf8_chunks().next().filter(|chunk| !chunk.invalid().is_empty()) else { continue };
        if !chunk.valid().starts_with('#') && !chunk.valid().contains(" #") {
            return Err(text!(
                "Line {line} is not UTF-8; the file may be in GBK or a Windows code page. Save it as UTF-8 and try again.",
                "第 {line} 行不是 UTF-8 编码，文件可能使用了 GBK 或其他 Windows 代码页。请另存为 UTF-8 后重试。"
            ));
        }
    }
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf8_and_utf16_read_the_same_with_or_without_a_mark() {
        let text = "a: 启动 🚀\r\n";
        for saved in [text.to_owned(), format!("\u{feff}{text}")] {
            let utf16 = |bytes: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
            for bytes in [saved.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
    }

    #[test]
    fn another_encoding_passes_in_a_comment_and_is_refused_with_its_line_in_a_value() {
        assert!(decode(b"# \xc6\xf4\xb6\xaf\na: 1 # caf\xe9\n").unwrap().contains("\na: 1 #"));
        assert!(decode(b"a: 1\nb: caf\xe9\n").unwrap_err().en.starts_with("Line 2 is not UTF-8"));
    }

    #[test]
    fn binary_and_cut_off_files_are_refused() {
        assert!(decode(b"\x1f\x8b\x08\x00\x00").unwrap_err().en.contains("not text"));
        assert!(decode(b"\xff\xfea\x00:").unwrap_err().en.contains("cut off"));
    }
}
