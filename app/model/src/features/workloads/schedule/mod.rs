//! A CronJob's schedule in words, and its next runs.

mod describe;

use jiff::Timestamp;

use crate::base::text::{Label, Text};
use crate::detail::Section;
use crate::kube::cron::{Calendar, MAX_LENGTH, split_zone, zone};
use crate::kube::views::CronJob;
use crate::list::row::Cell;
use crate::text;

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
