//! A schedule in English and Chinese. The words follow the values that are due, not the way they were written.

use jiff::{SignedDuration, Zoned};

use crate::base::text::Text;
use crate::kube::cron::Calendar;
use crate::text;

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const CHINESE_WEEKDAYS: [&str; 7] = ["周日", "周一", "周二", "周三", "周四", "周五", "周六"];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
/// More times of day than this are told by their minutes and hours.
const LISTED_TIMES: usize = 4;

pub fn calendar(calendar: &Calendar) -> Text {
    let (Text { en: time, zh: time_zh }, repeats) = time_of_day(calendar);
    let months = (calendar.months.len() < 12)
        .then(|| list(&calendar.months, |month| (MONTHS[usize::from(month) - 1].to_owned(), format!("{month} 月"))));
    let days = match days(calendar) {
        None if repeats && months.is_none() => return Text { en: time, zh: time_zh },
        days => days.unwrap_or_else(|| text!("every day", "每天")),
    };
    let Text { en: days, zh: days_zh } = days;
    match months {
        Some(Text { en, zh }) => text!("{time}, {days}, in {en}", "{days_zh} {time_zh}（仅限 {zh}）"),
        None => text!("{time}, {days}", "{days_zh} {time_zh}"),
    }
}

/// Also whether it repeats around the clock, which makes "every day" needless.
fn time_of_day(Calendar { minutes, hours, .. }: &Calendar) -> (Text, bool) {
    if minutes.len() * hours.len() <= LISTED_TIMES {
        let times = hours.iter().flat_map(|hour| minutes.iter().map(move |minute| format!("{hour:02}:{minute:02}")));
        let Text { en, zh } = join(times.map(|time| Text::verbatim(&time)).collect());
        return (text!("At {en}", "{zh}"), false);
    }
    let Text { en, zh } = match even_step(minutes, 60) {
        Some(1) => text!("Every minute", "每分钟"),
        Some(step) => text!("Every {step} minutes", "每 {step} 分钟"),
        None => {
            let Text { en, zh } = list(minutes, plain);
            match even_step(hours, 24) {
                Some(step @ 2..) => {
                    return (text!("At minute {en}, every {step} hours", "每 {step} 小时的第 {zh} 分钟"), true);
                }
                _ => text!("At minute {en} of every hour", "每小时的第 {zh} 分钟"),
            }
        }
    };
    if hours.len() == 24 {
        return (Text { en, zh }, true);
    }
    let spans =
        runs(hours).map(|(first, last)| text!("from {first:02}:00 to {last:02}:59", "{first:02}:00 至 {last:02}:59"));
    let Text { en: spans, zh: spans_zh } = join(spans.collect());
    (text!("{en} {spans}", "{spans_zh} 之间{zh}"), false)
}

/// `None` for every day.
fn days(calendar: &Calendar) -> Option<Text> {
    let Text { en: dates, zh: dates_zh } = list(&calendar.days, plain);
    let Text { en: weekdays, zh: weekdays_zh } = list(&calendar.weekdays, |day| {
        (WEEKDAYS[usize::from(day)].to_owned(), CHINESE_WEEKDAYS[usize::from(day)].to_owned())
    });
    match (calendar.days.len() < 31, calendar.weekdays.len() < 7) {
        (true, true) => {
            Some(text!("on day {dates} of the month and also on {weekdays}", "每月 {dates_zh} 日以及每{weekdays_zh}"))
        }
        (true, false) if !calendar.either_day => Some(text!("on day {dates} of the month", "每月 {dates_zh} 日")),
        (false, true) if !calendar.either_day => Some(text!("on {weekdays}", "每{weekdays_zh}")),
        _ => None,
    }
}

/// The step between values that are spread evenly from 0 over a whole cycle. `*/7` minutes are not.
fn even_step(values: &[u16], cycle: u16) -> Option<u16> {
    let step = *values.get(1)?;
    (cycle.is_multiple_of(step) && values.iter().copied().eq((0..cycle).step_by(step.into()))).then_some(step)
}

/// The first and last of each run of consecutive values.
fn runs(values: &[u16]) -> impl Iterator<Item = (u16, u16)> {
    values.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run[run.len() - 1]))
}

fn plain(value: u16) -> (String, String) {
    (value.to_string(), value.to_string())
}

fn list(values: &[u16], name: fn(u16) -> (String, String)) -> Text {
    let items = runs(values).flat_map(|(first, last)| {
        let ((en, zh), (last_en, last_zh)) = (name(first), name(last));
        match last - first {
            0 => vec![Text { en, zh }],
            1 => vec![Text { en, zh }, Text { en: last_en, zh: last_zh }],
            _ if last_zh.starts_with('周') => vec![text!("{en} to {last_en}", "{zh}至{last_zh}")],
            _ => vec![text!("{en} to {last_en}", "{zh} 至 {last_zh}")],
        }
    });
    join(items.collect())
}

fn join(items: Vec<Text>) -> Text {
    let (mut en, zh): (Vec<_>, Vec<_>) = items.into_iter().map(|item| (item.en, item.zh)).unzip();
    let last = en.pop().unwrap_or_default();
    Text { en: if en.is_empty() { last } else { format!("{} and {last}", en.join(", ")) }, zh: zh.join("、") }
}

/// What follows `@every`: a duration as Go writes it.
pub fn interval(written: &str) -> Result<Text, Text> {
    let as_go = written.chars().all(|letter| letter.is_ascii_digit() || ".hms".contains(letter));
    let duration = written.parse::<SignedDuration>().ok().filter(|_| as_go).ok_or_else(|| {
        text!(
            "“{written}” is not an interval. Write one such as 90m or 1h30m.",
            "“{written}” 不是有效的间隔。请写成 90m 或 1h30m 的形式。"
        )
    })?;
    Ok(text!("Every {duration:#}", "每隔 {duration:#}"))
}

pub fn date_and_time(time: &Zoned) -> Text {
    let (date, clock) = (time.date(), time.strftime("%H:%M %Z"));
    let day = time.weekday().to_sunday_zero_offset() as usize;
    let (weekday, weekday_zh) = (&WEEKDAYS[day][..3], CHINESE_WEEKDAYS[day]);
    text!("{date} {clock}, {weekday}", "{date} {clock}，{weekday_zh}")
}
