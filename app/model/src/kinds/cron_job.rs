use super::{Action, ColumnSpec, Kind, Panel, Table, replicas};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::resources::CRON_JOBS;
use crate::kube::views::CronJob;
use crate::list::row::{Cell, Summary};

pub const KIND: Kind = Kind {
    resource: CRON_JOBS,
    title: Label("CronJobs", "定时任务"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(CronJob::of(object)) }),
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
    panels: &[Panel::Sections, Panel::Jobs, Panel::Claims],
    ..Kind::GENERIC
};

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("schedule", "Schedule", "时间表"),
    ColumnSpec::new("time-zone", "Time zone", "时区"),
    ColumnSpec::new("active", "Active Jobs", "运行中的任务"),
    ColumnSpec::new("last-run", "Last run", "上次执行"),
    ColumnSpec::new("last-success", "Last success", "上次成功"),
    replicas::IMAGES.hidden(),
];

fn summarize(cron_job: CronJob) -> Summary {
    let (health, status) =
        if cron_job.spec().suspend() { (Health::Neutral, "Suspended") } else { (Health::Healthy, "Scheduled") };
    let cells = vec![
        Cell::Status(health, status.into()),
        Cell::text(cron_job.spec().schedule()),
        Cell::text(cron_job.spec().time_zone()),
        Cell::Number(cron_job.status().active().len() as i64),
        Cell::time(cron_job.status().last_schedule_time()),
        Cell::time(cron_job.status().last_successful_time()),
        replicas::images(cron_job.spec().job_template().spec().template().spec()),
    ];
    // Being scheduled says nothing of how its Jobs fare.
    Summary { cells, ..Summary::default() }
}
