//! The audit log, as its page asks for it and shows it.

pub mod labels;

use serde::{Deserialize, Serialize};

use crate::base::audit::AuditResult;
use crate::base::error::Error;
use crate::text;

pub const PAGE_SIZE: usize = 50;
const MAX_RETENTION_DAYS: u32 = 3650;

/// A text that does not apply is empty.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditRecord {
    /// RFC 3339.
    pub time: String,
    /// The name that Kubernetes sees. Empty for whoever holds the launch token.
    pub who: String,
    pub action: String,
    pub cluster: String,
    pub namespace: String,
    pub target: String,
    pub detail: String,
    pub outcome: AuditResult,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditSearch {
    /// Each word must occur in a record or in one of its [`labels`], in either case.
    pub words: String,
    pub outcome: Option<AuditResult>,
    /// In Unix seconds.
    pub since: Option<i64>,
    /// The first second that is left out.
    pub until: Option<i64>,
    /// From 0.
    pub page: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AuditPage {
    /// The newest first.
    pub records: Vec<AuditRecord>,
    pub total: usize,
    /// The page that was asked for, or the last one if there are fewer.
    pub page: usize,
    pub retention_days: u32,
}

/// Reads a number of days as it was typed, with a Chinese input method too.
pub fn retention(typed: &str) -> Result<u32, Error> {
    let narrow = |letter| {
        if matches!(letter, '０'..='９') { char::from_digit(letter as u32 - '０' as u32, 10) } else { None }
    };
    let digits: String = typed.trim().chars().map(|letter| narrow(letter).unwrap_or(letter)).collect();
    checked_retention(digits.parse().unwrap_or(0))
}

pub fn checked_retention(days: u32) -> Result<u32, Error> {
    (1..=MAX_RETENTION_DAYS).contains(&days).then_some(days).ok_or_else(|| {
        Error::invalid(text!(
            "Give a whole number of days from 1 to {MAX_RETENTION_DAYS}.",
            "请输入 1 到 {MAX_RETENTION_DAYS} 之间的整数天数。"
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retention_is_a_whole_number_of_days_however_it_is_typed() {
        assert_eq!([" 30 ", "３０"].map(retention), [Ok(30), Ok(30)]);
        for typed in ["", "0", "-1", "1.5", "1,000", "3651", "30d", "99999999999"] {
            assert!(retention(typed).is_err(), "{typed}");
        }
    }
}
