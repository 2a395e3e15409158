//! Going on after a broken connection with no gap and no repeated line.
//!
//! Kubernetes can only start a log at a whole second, lines can share a timestamp, and stdout and stderr are stamped
//! apart, so time can step back. A cursor therefore names a line, and the replay is skipped up to that line.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

/// The last line that was read. Times are nanoseconds since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    last: i64,
    /// How many lines in a row had that time. A log's tail may have begun after the first of them.
    repeats: u32,
    /// Of its text.
    digest: u32,
    /// The latest time of any line so far.
    newest: i64,
}

impl Cursor {
    /// Where a replay has to start: a second early, for the next line may be stamped before this one.
    pub fn since(&self) -> Timestamp {
        Timestamp::from_second(self.last.div_euclid(1_000_000_000) - 1).unwrap_or_default()
    }

    pub fn newest_microsecond(&self) -> i64 {
        self.newest / 1000
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineStatus {
    Seen,
    New(Cursor),
    /// New, and the cursor's own line never came: this is another log, or its start was rotated away.
    NewAfterBreak(Cursor),
}

/// Classifies the lines of one request, in their order.
#[derive(Debug)]
pub struct Replay {
    cursor: Option<Cursor>,
    /// How many lines with the cursor's time are still to be skipped.
    awaited: u32,
}

impl Replay {
    pub fn after(cursor: Option<Cursor>) -> Self {
        Self { cursor, awaited: cursor.map_or(0, |cursor| cursor.repeats) }
    }

    pub fn classify(&mut self, time: Timestamp, text: &str) -> LineStatus {
        let time = i64::try_from(time.as_nanosecond()).unwrap_or_default();
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(text) as u32;
        let before = self.cursor.unwrap_or(Cursor { last: time, repeats: 0, digest, newest: time });
        if self.awaited > 0 && time <= before.newest {
            self.awaited -= u32::from(time == before.last && (self.awaited > 1 || digest == before.digest));
            return LineStatus::Seen;
        }
        let repeats = if time == before.last { before.repeats.saturating_add(1) } else { 1 };
        let cursor = *self.cursor.insert(Cursor { last: time, repeats, digest, newest: before.newest.max(time) });
        if std::mem::take(&mut self.awaited) > 0 { LineStatus::NewAfterBreak(cursor) } else { LineStatus::New(cursor) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(millisecond: i64) -> Timestamp {
        Timestamp::from_millisecond(millisecond).unwrap()
    }

    #[test]
    fn every_line_is_shown_once_wherever_the_connection_breaks() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            // Bursts that share a time, some of them stamped a little before the burst that precedes them.
            let mut log = Vec::new();
            for burst in 1..40 {
                let late = if random.u8(..4) == 0 { 150 } else { 0 };
                log.extend(std::iter::repeat_n(at(burst * 100 - late), random.usize(1..4)));
            }
            let (mut shown, mut cursor) = (Vec::new(), None::<Cursor>);
            while shown.last() != Some(&(log.len() - 1)) {
                let since = cursor.map_or(Timestamp::MIN, |cursor| cursor.since());
                let mut replay = Replay::after(cursor);
                let sent = log.iter().enumerate().filter(|(_, time)| **time >= since).take(random.usize(1..120));
                for (number, time) in sent {
                    match replay.classify(*time, &number.to_string()) {
                        LineStatus::Seen => {}
                        LineStatus::New(next) => {
                            cursor = Some(next);
                            shown.push(number);
                        }
                        LineStatus::NewAfterBreak(_) => panic!("nothing was rotated"),
                    }
                }
            }
            assert_eq!(shown, (0..log.len()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn a_tail_that_began_among_lines_of_one_time_is_not_repeated() {
        let LineStatus::New(cursor) = Replay::after(None).classify(at(1500), "c") else {
            panic!("a first line is new")
        };
        let mut replay = Replay::after(Some(cursor));
        assert_eq!(
            ["a", "b", "c", "d"].map(|text| replay.classify(at(1500), text) == LineStatus::Seen),
            [true, true, true, false]
        );
    }

    #[test]
    fn a_replay_that_lacks_the_cursors_line_reports_one_break() {
        let LineStatus::New(cursor) = Replay::after(None).classify(at(1500), "a") else {
            panic!("a first line is new")
        };
        let mut replay = Replay::after(Some(cursor));
        assert!(matches!(replay.classify(at(9000), "b"), LineStatus::NewAfterBreak(_)));
        assert!(matches!(replay.classify(at(9001), "c"), LineStatus::New(_)));
    }
}
