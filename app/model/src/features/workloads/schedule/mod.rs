//! A CronJob's schedule, read as the CronJob controller reads it.

mod calendar;
mod describe;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use self::calendar::Calendar;
use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::views::CronJob;
use crate::list::row::Cell;
use crate::text;

const MAX_LENGTH: usize = 500;
const TITLE: Label = Label("Schedule", "时间表");

/// The schedule in words, its time zone and its next runs, or what is wrong with it.
pub fn explain(schedule: &str, time_zone: &str, now: Timestamp) -> Result<Section, Text> {
    if schedule.len() > MAX_LENGTH {
        return Err(text!(
            "A schedule of more than {MAX_LENGTH} characters is not explained.",
            "无法解释超过 {MAX_LENGTH} 个字符的时间表。"
        ));
    }
    let (time_zone, schedule) = split_zone(schedule, time_zone);
    let (zone, zone_words) = zone(time_zone)?;
    let (words, runs, note) = match schedule.trim().strip_prefix("@every ") {
        Some(interval) => {
            let note = text!("The interval is counted from the last run.", "间隔从上次执行时开始计算。");
            (describe::interval(interval)?, Vec::new(), Some(note))
        }
        None => {
            let calendar = Calendar::parse(schedule)?;
            let runs = calendar.runs(now, &zone);
            let never = text!("It is not due in the next five years.", "未来五年内不会执行。");
            let note = runs.is_empty().then_some(never);
            (describe::calendar(&calendar), runs, note)
        }
    };
    let runs = runs.into_iter().map(|run| Cell::words(describe::date_and_time(&run.to_zoned(zone.clone()))));
    let facts = vec![
        (Label("In words", "含义"), vec![Cell::words(words)]),
        (Label("Time zone", "时区"), vec![Cell::words(zone_words)]),
        (Label("Next runs", "接下来的执行时间"), runs.collect()),
    ];
    Ok(Section { note, ..Section::facts(TITLE, facts) })
}

/// The first time after `last` at which it is due.
pub fn next_run(schedule: &str, time_zone: &str, last: Timestamp) -> Option<Timestamp> {
    let (time_zone, schedule) = Some(split_zone(schedule, time_zone)).filter(|_| schedule.len() <= MAX_LENGTH)?;
    match schedule.trim().strip_prefix("@every ") {
        Some(interval) => last.checked_add(interval.parse::<jiff::SignedDuration>().ok()?).ok(),
        None => Calendar::parse(schedule).ok()?.runs(last, &zone(time_zone).ok()?.0).first().copied(),
    }
}

/// Kubernetes refuses a time zone in a new CronJob's schedule, and honours it in an old one's.
fn split_zone<'a>(schedule: &'a str, time_zone: &'a str) -> (&'a str, &'a str) {
    let prefixed =
        schedule.trim().trim_start_matches("CRON_").strip_prefix("TZ=").and_then(|rest| rest.split_once(' '));
    prefixed.unwrap_or((time_zone.trim(), schedule))
}

fn zone(name: &str) -> Result<(TimeZone, Text), Text> {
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

/// The section on a CronJob's page.
pub fn next_runs(cron_job: CronJob, now: Timestamp) -> Section {
    match explain(cron_job.spec().schedule(), cron_job.spec().time_zone(), now) {
        Ok(mut section) if cron_job.spec().suspend() => {
            section.rows.truncate(2);
            let note = text!("It is suspended, so nothing runs until it is resumed.", "已暂停，恢复之前不会执行。");
            Section { note: Some(note), ..section }
        }
        Ok(section) => section,
        Err(why) => Section { note: Some(why), ..Section::facts(TITLE, Vec::new()) },
    }
}

#[cfg(test)]
mod tests;
