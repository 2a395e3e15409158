//! Times as the store keeps them: seconds since the epoch.

use jiff::Timestamp;

pub fn now() -> i64 {
    Timestamp::now().as_second()
}

pub fn rfc3339(seconds: i64) -> String {
    Timestamp::from_second(seconds).unwrap_or_default().to_string()
}
