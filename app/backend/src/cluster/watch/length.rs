//! How long a watch is asked to last. Only a watch that ends on time is renewed without a list, so behind a proxy that
//! cuts long replies it must end before the proxy does.

use std::time::Duration;

const USUAL: Duration = Duration::from_secs(25);
/// A watch that is cut sooner than this met a fault, and not a proxy's limit.
const LEAST_LIMIT: Duration = Duration::from_secs(8);
const MARGIN: Duration = Duration::from_secs(2);
/// How much sooner than asked a watch may end, as two clocks differ, without counting as cut short.
const CLOCK_SLACK: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct WatchLength {
    shortened: Option<Duration>,
    /// How long the last watch lasted, if it was cut.
    cut_after: Option<Duration>,
}

impl WatchLength {
    pub fn get(&self) -> Duration {
        self.shortened.unwrap_or(USUAL)
    }

    /// Notes the end of a watch, and says whether it was on time. Two cuts in a row at one age are taken for a limit.
    pub fn ended_after(&mut self, lasted: Duration) -> bool {
        let on_time = lasted + CLOCK_SLACK >= self.get();
        let cut = (!on_time && lasted >= LEAST_LIMIT).then_some(lasted);
        if let (Some(earlier), Some(now)) = (std::mem::replace(&mut self.cut_after, cut), cut)
            && earlier.abs_diff(now) < MARGIN
        {
            self.shortened = Some(Duration::from_secs((earlier.min(now) - MARGIN).as_secs()));
        }
        on_time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_that_shows_twice_shortens_the_watch_and_faults_do_not() {
        let mut length = WatchLength::default();
        let mut after = |seconds| (length.ended_after(Duration::from_secs(seconds)), length.get().as_secs());
        let faults = [15, 25, 15, 9, 2, 2].map(&mut after);
        assert_eq!(faults, [(false, 25), (true, 25), (false, 25), (false, 25), (false, 25), (false, 25)]);
        assert_eq!([15, 15, 13].map(&mut after), [(false, 25), (false, 13), (true, 13)]);
    }
}
