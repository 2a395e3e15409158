//! Honouring `Retry-After`. It is done below all loops that read, so that no retry and no new tab asks too early.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use http::HeaderMap;
use http::header::RETRY_AFTER;
use jiff::Timestamp;
use kubridge_model::base::error::Error;
use parking_lot::Mutex;

use super::clock::http_date;
use crate::Principal;

/// A mistaken header must not silence a list for hours.
const LONGEST: Duration = Duration::from_secs(5 * 60);

/// Who asks, and for which path. The API server throttles by user and by resource, so one refusal holds up no other.
pub type Flow = (Principal, String);

#[derive(Default)]
pub struct Throttle(Mutex<HashMap<Flow, (Instant, Error)>>);

impl Throttle {
    /// Repeats the cluster's refusal for as long as it asked to be left alone.
    pub fn check(&self, flow: &Flow) -> Result<(), Error> {
        let mut waits = self.0.lock();
        waits.retain(|_, (until, _)| *until > Instant::now());
        waits.get(flow).map_or(Ok(()), |(_, refusal)| Err(refusal.clone()))
    }

    pub fn note(&self, flow: Flow, reply: &HeaderMap, refusal: &Error) {
        if let Some(wait) = reply.get(RETRY_AFTER).and_then(|value| wait(value.to_str().ok()?, Timestamp::now())) {
            self.0.lock().insert(flow, (Instant::now() + wait, refusal.clone()));
        }
    }
}

/// The API server gives seconds. A proxy before it may give a date.
fn wait(header: &str, now: Timestamp) -> Option<Duration> {
    let until_date = || now.duration_until(http_date(header)?).try_into().ok();
    Some(header.trim().parse().ok().map(Duration::from_secs).or_else(until_date)?.min(LONGEST))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wait_is_seconds_or_a_date_and_has_an_end() {
        let seconds = |header| wait(header, Timestamp::UNIX_EPOCH).map(|wait| wait.as_secs());
        let headers = ["7", "Thu, 01 Jan 1970 00:00:09 GMT", "18446744073709551615", "-1", "soon"];
        assert_eq!(headers.map(seconds), [Some(7), Some(9), Some(300), None, None]);
    }
}
