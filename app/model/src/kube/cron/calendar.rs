//! The five fields of a schedule, and the times at which they are due.

use croner::CronComponent;
use jiff::civil::Date;
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{Timestamp, ToSpan};

use crate::base::text::{Label, Text};
use crate::text;

const RUNS: usize = 5;
/// The controller looks no further ahead.
const HORIZON_DAYS: usize = 5 * 366;
const MONTHS: [&str; 12] = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];
const WEEKDAYS: [&str; 7] = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"];

/// The values of each field, ascending.
pub struct Calendar {
    pub minutes: Vec<u16>,
    pub hours: Vec<u16>,
    pub days: Vec<u16>,
    pub months: Vec<u16>,
    pub weekdays: Vec<u16>,
    /// Neither field of days is a plain `*`, so a day that matches one of them is due.
    pub either_day: bool,
}

impl Calendar {
    pub fn parse(schedule: &str) -> Result<Self, Text> {
        let schedule = match schedule.trim() {
            "@yearly" | "@annually" => "0 0 1 1 *",
            "@monthly" => "0 0 1 * *",
            "@weekly" => "0 0 * * 0",
            "@daily" | "@midnight" => "0 0 * * *",
            "@hourly" => "0 * * * *",
            other => other,
        };
        let schedule = schedule.replace('?', "*");
        let fields: Vec<_> = schedule.split_whitespace().collect();
        let [minutes, hours, days, months, weekdays] = fields[..] else {
            let count = fields.len();
            return Err(text!(
                "A schedule has five fields, not {count}: minute, hour, day of the month, month and day of the week. Or write @hourly, @daily, @weekly, @monthly or @yearly.",
                "时间表应有 5 个字段，而不是 {count} 个：分、时、日、月、星期。也可以写 @hourly、@daily、@weekly、@monthly 或 @yearly。"
            ));
        };
        let unrestricted = |field: &str| field.split(',').any(|part| matches!(part, "*" | "*/1"));
        Ok(Self {
            minutes: values(minutes, Label("minute", "分"), 0, 59, &[])?,
            hours: values(hours, Label("hour", "时"), 0, 23, &[])?,
            days: values(days, Label("day of the month", "日"), 1, 31, &[])?,
            months: values(months, Label("month", "月"), 1, 12, &MONTHS)?,
            weekdays: values(weekdays, Label("day of the week", "星期"), 0, 6, &WEEKDAYS)?,
            either_day: !unrestricted(days) && !unrestricted(weekdays),
        })
    }

    fn due_on(&self, date: Date) -> bool {
        let holds = |values: &[u16], value: i8| values.contains(&(value as u16));
        let (day, weekday) =
            (holds(&self.days, date.day()), holds(&self.weekdays, date.weekday().to_sunday_zero_offset()));
        holds(&self.months, date.month()) && if self.either_day { day || weekday } else { day && weekday }
    }

    /// Unlike other crons, the controller skips a time that the clocks jump over, and runs a repeated one twice.
    pub fn runs(&self, now: Timestamp, zone: &TimeZone) -> Vec<Timestamp> {
        let dates = zone.to_datetime(now).date().series(1.day()).take(HORIZON_DAYS).filter(|date| self.due_on(*date));
        let runs = dates.flat_map(|date| {
            let mut runs = Vec::new();
            for (hour, minute) in self.hours.iter().flat_map(|hour| self.minutes.iter().map(move |one| (hour, one))) {
                let time = date.at(*hour as i8, *minute as i8, 0, 0);
                let offsets = match zone.to_ambiguous_timestamp(time).offset() {
                    AmbiguousOffset::Unambiguous { offset } => vec![offset],
                    AmbiguousOffset::Fold { before, after } => vec![before, after],
                    AmbiguousOffset::Gap { .. } => Vec::new(),
                };
                runs.extend(offsets.into_iter().filter_map(|offset| offset.to_timestamp(time).ok()));
            }
            runs.sort();
            runs
        });
        runs.filter(|run| *run > now).take(RUNS).collect()
    }
}

/// Each field is read by itself, without the extensions that Kubernetes lacks: `L`, `W`, `#`, 7 for Sunday, and
/// ranges that wrap around.
fn values(field: &str, Label(en, zh): Label, min: u16, max: u16, names: &[&str]) -> Result<Vec<u16>, Text> {
    let numbered = names.iter().zip(min..);
    let numeric =
        numbered.fold(field.to_uppercase(), |field, (name, number)| field.replace(name, &format!("{number:02}")));
    // Kubernetes passes over an empty item and a plus sign.
    let items = numeric.split(',').map(|item| item.trim_start_matches('+')).filter(|item| !item.is_empty());
    let numeric = items.collect::<Vec<_>>().join(",");
    let wraps = numeric
        .split([',', '/'])
        .filter_map(|part| part.split_once('-'))
        .any(|(from, to)| matches!((from.parse::<u16>(), to.parse::<u16>()), (Ok(from), Ok(to)) if from > to));
    let plain = numeric.split(',').all(|item| {
        !item.starts_with('/') && item.chars().all(|letter| letter.is_ascii_digit() || "*-/".contains(letter))
    });
    let mut component = CronComponent::new(min, max, 0, 0);
    component.set_sloppy_ranges(true);
    if plain && !wraps && component.parse(&numeric).is_ok() {
        return Ok(component.values());
    }
    Err(text!(
        "“{field}” is not valid as the {en}. Use *, numbers from {min} to {max}, rising ranges (1-5), lists (1,3) and steps (*/2).",
        "“{field}” 不是有效的“{zh}”字段。请使用 *、{min} 到 {max} 的数字、递增的范围（1-5）、列表（1,3）或步长（*/2）。"
    ))
}
