//! A text file in the editor. The editor sees plain lines, and a save gives back the file's own conventions.

use serde::{Deserialize, Serialize};

use super::saving::SaveMethod;
use super::{MAX_TEXT_BYTES, size};
use crate::base::encoding;
use crate::base::error::Error;
use crate::text;

const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// With `\n` line ends and no byte order mark.
    pub text: String,
    pub byte_order_mark: bool,
    pub crlf: bool,
    /// The file has line ends of several kinds, and a save gives them all the commonest.
    pub mixed_line_ends: bool,
    /// Stands for the content as it was read, so that a save does not overwrite someone else's.
    pub version: String,
    pub saving: SaveMethod,
}

impl Document {
    pub fn read(bytes: &[u8], version: String, saving: SaveMethod) -> Result<Self, Error> {
        if bytes.len() > MAX_TEXT_BYTES {
            let limit = size(MAX_TEXT_BYTES as u64);
            return Err(Error::invalid(text!(
                "This file is larger than the {limit} that the editor takes. Download it instead.",
                "该文件超过编辑器的上限 {limit}，请改为下载。"
            )));
        }
        // A save writes UTF-8, so a file that was decoded from anything else would change.
        let is_utf8 =
            |body: &String| ["", BYTE_ORDER_MARK].iter().any(|mark| [mark, body.as_str()].concat().as_bytes() == bytes);
        let body = encoding::decode(bytes).ok().filter(is_utf8).ok_or_else(|| {
            Error::invalid(text!(
                "This file is not UTF-8 text, so editing would damage it. Download it instead.",
                "该文件不是 UTF-8 文本，编辑会损坏其内容，请改为下载。"
            ))
        })?;
        let text = body.replace("\r\n", "\n").replace('\r', "\n");
        let crlf = 2 * body.matches("\r\n").count() > text.matches('\n').count();
        let byte_order_mark = body.len() < bytes.len();
        let mut document = Self { text, byte_order_mark, crlf, mixed_line_ends: false, version, saving };
        document.mixed_line_ends = document.content(&document.text).as_bytes() != bytes;
        Ok(document)
    }

    /// What to write for the editor's text.
    pub fn content(&self, edited: &str) -> String {
        let body = edited.replace("\r\n", "\n").replace('\n', if self.crlf { "\r\n" } else { "\n" });
        [if self.byte_order_mark { BYTE_ORDER_MARK } else { "" }, &body].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<Document, Error> {
        Document::read(bytes, String::new(), SaveMethod::Atomic)
    }

    #[test]
    fn a_file_from_notepad_keeps_its_mark_and_line_ends() {
        let document = read("\u{feff}a=1\r\nb=2".as_bytes()).unwrap();
        assert_eq!((document.text.as_str(), document.mixed_line_ends), ("a=1\nb=2", false));
        assert_eq!(document.content("a=1\nb=3\n"), "\u{feff}a=1\r\nb=3\r\n");
    }

    #[test]
    fn mixed_line_ends_are_reported() {
        assert!(read(b"a\r\nb\nc\n").unwrap().mixed_line_ends);
        assert!(read(b"a\rb").unwrap().mixed_line_ends);
        assert!(!read(b"").unwrap().mixed_line_ends);
    }

    #[test]
    fn binary_and_oversized_files_do_not_open() {
        assert!(read(b"\xb1\xa8").unwrap_err().message.en.contains("UTF-8"));
        assert!(read(b"a\0b").is_err());
        assert!(read(b"\xff\xfea\0").is_err() && read(b"\xff\xfe").is_err(), "a save would turn UTF-16 into UTF-8");
        assert!(read(&vec![b'a'; MAX_TEXT_BYTES]).is_ok());
        assert!(read(&vec![b'a'; MAX_TEXT_BYTES + 1]).unwrap_err().message.en.contains("1.0 MiB"));
    }
}
