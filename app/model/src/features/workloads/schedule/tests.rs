use super::*;

fn facts(schedule: &str, zone: &str, now: &str) -> Vec<Vec<Text>> {
    let words = |cell: Cell| if let Cell::Words(words) = cell { Some(*words) } else { None };
    let rows = explain(schedule, zone, now.parse().unwrap()).unwrap().rows;
    rows.into_iter().map(|row| row.into_iter().skip(1).filter_map(words).collect()).collect()
}

fn runs(schedule: &str, zone: &str, now: &str) -> Vec<String> {
    facts(schedule, zone, now).remove(2).into_iter().take(3).map(|run| run.en).collect()
}

#[test]
fn schedules_are_put_into_words() {
    let cases = [
        ("* * * * *", "Every minute", "每分钟"),
        ("*/5 * * * *", "Every 5 minutes", "每 5 分钟"),
        ("*/25 * * * *", "At minute 0, 25 and 50 of every hour", "每小时的第 0、25、50 分钟"),
        ("15 */2 * * *", "At minute 15, every 2 hours", "每 2 小时的第 15 分钟"),
        ("@daily", "At 00:00, every day", "每天 00:00"),
        ("0 9,18 ? * mon-FRI", "At 09:00 and 18:00, on Monday to Friday", "每周一至周五 09:00、18:00"),
        ("*/10 9-17 * * *", "Every 10 minutes from 09:00 to 17:59, every day", "每天 09:00 至 17:59 之间每 10 分钟"),
        ("0 0 13 * 5", "At 00:00, on day 13 of the month and also on Friday", "每月 13 日以及每周五 00:00"),
        ("0 0 13 * 0-6", "At 00:00, every day", "每天 00:00"),
        ("0 0 29 FEB *", "At 00:00, on day 29 of the month, in February", "每月 29 日 00:00（仅限 2 月）"),
        ("@every 90m", "Every 1h 30m", "每隔 1h 30m"),
    ];
    for (schedule, en, zh) in cases {
        assert_eq!(facts(schedule, "", "2026-03-01T00:00:00Z")[0], [Text { en: en.into(), zh: zh.into() }]);
    }
}

#[test]
fn runs_are_in_the_schedule_s_zone_and_after_now() {
    let expected = ["2026-03-03 09:00 CST, Tue", "2026-03-04 09:00 CST, Wed", "2026-03-05 09:00 CST, Thu"];
    assert_eq!(runs("0 9 * * 1-5", "Asia/Shanghai", "2026-03-02T01:00:00Z"), expected);
    assert_eq!(runs("CRON_TZ=Asia/Shanghai 0 9 * * 1-5", "", "2026-03-02T01:00:00Z"), expected);
}

#[test]
fn a_stepped_day_of_the_month_adds_to_the_weekdays() {
    let expected = ["2026-03-06 00:00 UTC, Fri", "2026-03-11 00:00 UTC, Wed", "2026-03-13 00:00 UTC, Fri"];
    assert_eq!(runs("0 0 */10 * 5", "", "2026-03-02T00:00:00Z"), expected);
}

#[test]
fn a_skipped_hour_has_no_run_and_a_repeated_one_has_two() {
    assert_eq!(runs("30 2 * * *", "Europe/Berlin", "2026-03-28T12:00:00Z")[0], "2026-03-30 02:30 CEST, Mon");
    let autumn = runs("30 2 * * *", "Europe/Berlin", "2026-10-24T12:00:00Z");
    assert_eq!(autumn[..2], ["2026-10-25 02:30 CEST, Sun", "2026-10-25 02:30 CET, Sun"]);
}

#[test]
fn a_schedule_that_is_never_due_says_so() {
    assert!(explain("0 0 30 2 *", "", Timestamp::UNIX_EPOCH).unwrap().note.unwrap().en.contains("not due"));
}

#[test]
fn a_refusal_names_its_cause() {
    let refusal = |schedule: &str, zone| explain(schedule, zone, Timestamp::UNIX_EPOCH).unwrap_err().en;
    assert!(refusal("0 0 0 * * *", "").contains("five fields, not 6"));
    assert!(refusal("0 24 * * *", "").starts_with("“24” is not valid as the hour"));
    assert!(refusal("@daily", "asia/shanghai").contains("not a time zone"));
    assert!(refusal(&"1,".repeat(300), "").contains("more than 500"));
}
