use serde_json::Value;

use super::{ColumnSpec, Kind, Panel, Section, Table};
use crate::actions::Action;
use crate::base::text::Label;
use crate::detail::references;
use crate::kube::health::Health;
use crate::kube::json::Fields;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: "cronjobs.batch",
    title: Label("CronJobs", "定时任务"),
    section: Some(Section::Workloads),
    form: Some(&crate::features::workloads::forms::CRON_JOB),
    table: Some(Table { columns: COLUMNS, summarize }),
    sheet: |job| vec![references::of_pod(job.at("spec.jobTemplate.spec.template.spec"))],
    row_actions: &[Action::Containers, Action::RunNow, Action::Edit, Action::Yaml, Action::Delete],
    batch_actions: &[Action::Suspend, Action::Resume, Action::Delete],
    detail_actions: &[
        Action::Containers,
        Action::RunNow,
        Action::Suspend,
        Action::Resume,
        Action::Edit,
        Action::Yaml,
        Action::Delete,
    ],
    panels: &[Panel::Sheet, Panel::Jobs],
    ..Kind::EDITABLE
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("schedule", "Schedule", "时间表"),
    ColumnSpec::new("time-zone", "Time zone", "时区"),
    ColumnSpec::new("active", "Active Jobs", "运行中的任务"),
    ColumnSpec::new("last-run", "Last run", "上次执行"),
    ColumnSpec::new("last-success", "Last success", "上次成功"),
];

fn summarize(object: &Value) -> Summary {
    let (health, status) =
        if object.flag("spec.suspend") { (Health::Neutral, "Suspended") } else { (Health::Healthy, "Scheduled") };
    let cells = vec![
        Cell::Status(health, status.into()),
        Cell::text(object.string("spec.schedule")),
        Cell::text(object.string("spec.timeZone")),
        Cell::Number(object.items("status.active").len() as i64),
        Cell::time(object.string("status.lastScheduleTime")),
        Cell::time(object.string("status.lastSuccessfulTime")),
    ];
    // Being scheduled says nothing of how its Jobs fare.
    Summary { cells, ..Summary::default() }
}
