//! A container's files, as the file browser shows and changes them.

pub mod document;
pub mod listing;
pub mod path;
pub mod saving;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::text::half_width;
use crate::text;

/// The most entries of one folder that are listed.
pub const MAX_ENTRIES: usize = 5000;
/// The largest file that opens in the editor.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

/// A change to one path. Names and modes are as the user typed them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FileChange {
    /// Inside the path.
    NewFolder(String),
    Rename(String),
    Chmod(String),
    Delete,
}

/// Reads permissions in octal, such as `644` or `2775`.
pub fn mode(typed: &str) -> Result<u32, Error> {
    let digits: String = typed.trim().chars().map(half_width).collect();
    let octal = (3..=5).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_digit());
    u32::from_str_radix(&digits, 8).ok().filter(|mode| octal && *mode <= 0o7777).ok_or_else(|| {
        Error::invalid(text!(
            "“{typed}” is not a mode. Write three or four digits from 0 to 7, such as 644 or 0755.",
            "“{typed}” 不是有效的权限。请输入三位或四位 0 到 7 的数字，例如 644 或 0755。"
        ))
    })
}

/// A size in the largest binary unit that leaves a whole part, to one decimal.
pub fn size(bytes: u64) -> String {
    let power = (bytes.max(1).ilog2() / 10).min(4);
    let tenths = (u128::from(bytes) * 10) >> (10 * power);
    match ["B", "KiB", "MiB", "GiB", "TiB"][power as usize] {
        "B" => format!("{bytes} B"),
        unit => format!("{}.{} {unit}", tenths / 10, tenths % 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mode_is_read_as_people_type_it() {
        for (typed, read) in [("644", 0o644), (" 0755 ", 0o755), ("２７７５", 0o2775), ("000", 0)] {
            assert_eq!(mode(typed), Ok(read));
        }
        for bad in ["", "7", "888", "+644", "u+x", "17777", "-R 777"] {
            assert!(mode(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_are_in_binary_units() {
        assert_eq!([0, 1023, 1536, 300 << 20].map(size), ["0 B", "1023 B", "1.5 KiB", "300.0 MiB"]);
    }
}
