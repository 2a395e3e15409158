//! A cluster's own time. Its timestamps are compared with that, because the console's clock may be off.

use std::sync::atomic::{AtomicI64, Ordering};

use http::HeaderMap;
use http::header::DATE;
use jiff::Timestamp;

/// In milliseconds.
#[derive(Default)]
pub struct ClockOffset(AtomicI64);

impl ClockOffset {
    /// How far the cluster's clock is ahead of the console's.
    pub fn milliseconds(&self) -> i64 {
        self.0.load(Ordering::Relaxed)
    }

    /// A reply's `Date` is a whole second, taken between the two times. The offset moves only as far as that requires,
    /// so it stays 0 while the clocks agree, however slow the link is.
    pub fn note(&self, reply: &HeaderMap, sent: Timestamp, received: Timestamp) {
        let Some(date) = reply.get(DATE).and_then(|date| http_date(date.to_str().ok()?)) else { return };
        let [date, sent, received] = [date, sent, received].map(Timestamp::as_millisecond);
        self.0.fetch_max(date - received, Ordering::Relaxed);
        self.0.fetch_min(date + 1000 - sent, Ordering::Relaxed);
    }
}

pub fn http_date(text: &str) -> Option<Timestamp> {
    jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text).ok()
}

#[test]
fn the_offset_moves_only_as_far_as_a_reply_requires() {
    let offset = ClockOffset::default();
    let reply = HeaderMap::from_iter([(DATE, http::HeaderValue::from_static("Thu, 01 Jan 1970 00:01:40 GMT"))]);
    let after = |times: [i64; 2]| {
        let [sent, received] = times.map(|time| Timestamp::from_millisecond(time).unwrap());
        offset.note(&reply, sent, received);
        offset.milliseconds()
    };
    let (quick, slow, behind, ahead) = ([100_900, 100_950], [80_000, 120_000], [40_000, 40_100], [160_000, 160_100]);
    assert_eq!([quick, slow, behind, ahead].map(after), [0, 0, 59_900, -59_000]);
}
