//! A CronJob's schedule, read as the CronJob controller reads it.

mod calendar;

use jiff::Timestamp;
use jiff::tz::TimeZone;

pub use self::calendar::Calendar;
use crate::base::text::Text;
use crate::text;

pub const MAX_LENGTH: usize = 500;

/// The first time after `last` at which it is due.
pub fn next_run(schedule: &str, time_zone: &str, last: Timestamp) -> Option<Timestamp> {
    let (time_zone, schedule) = Some(split_zone(schedule, time_zone)).filter(|_| schedule.len() <= MAX_LENGTH)?;
    match schedule.trim().strip_prefix("@every ") {
        Some(interval) => last.checked_add(interval.parse::<jiff::SignedDuration>().ok()?).ok(),
        None => Calendar::parse(schedule).ok()?.runs(last, &zone(time_zone).ok()?.0).first().copied(),
    }
}

/// Kubernetes refuses a time zone in a new CronJob's schedule, and honours it in an old one's.
pub fn split_zone<'a>(schedule: &'a str, time_zone: &'a str) -> (&'a str, &'a str) {
    let prefixed =
        schedule.trim().trim_start_matches("CRON_").strip_prefix("TZ=").and_then(|rest| rest.split_once(' '));
    prefixed.unwrap_or((time_zone.trim(), schedule))
}

pub fn zone(name: &str) -> Result<(TimeZone, Text), Text> {
    if name.is_empty() {
        let words =
            text!("That of the cluster's controller, taken here to be UTC", "集群控制器的时区，此处按 UTC 计算");
        return Ok((TimeZone::UTC, words));
    }
    let zone = TimeZone::get(name).ok().filter(|zone| zone.iana_name() == Some(name)).ok_or_else(|| {
        text!(
            "“{name}” is not a time zone. Write a name such as Asia/Shanghai or Etc/UTC, with its capitals.",
            "“{name}” 不是有效的时区。请填写 Asia/Shanghai 或 Etc/UTC 这样的名称，并注意大小写。"
        )
    })?;
    Ok((zone, Text::verbatim(name)))
}

/// Whether it is due as often in any time zone.
pub fn is_hourly(schedule: &str) -> bool {
    let fields: Vec<_> = schedule.split_whitespace().collect();
    matches!(fields[..], [_, "*", "*" | "?", "*", "*" | "?"] | ["@hourly"] | ["@every", _])
}

#[test]
fn a_schedule_that_names_an_hour_or_a_day_is_not_hourly() {
    let schedules = ["*/5 * * * *", "@hourly", "@every 2s", "@daily", "0 3 * * *", "0 * * * MON"];
    assert_eq!(schedules.map(is_hourly), [true, true, true, false, false, false]);
}
