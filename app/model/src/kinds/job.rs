use super::{Action, ColumnSpec, Kind, Panel, Table, replicas};
use crate::base::navigation::NavigationGroup;
use crate::base::text::Label;
use crate::kube::health::Health;
use crate::kube::resources::JOBS;
use crate::kube::views::Job;
use crate::list::row::{Cell, Summary};
use crate::text;

pub const KIND: Kind = Kind {
    resource: JOBS,
    title: Label("Jobs", "任务"),
    navigation: Some(NavigationGroup::Workloads),
    table: Some(Table { columns: COLUMNS, summarize: |object| summarize(Job::of(object)) }),
    panels: &[Panel::Pods, Panel::Claims, Panel::Sections],
    row_actions: ACTIONS.split_at(1).1,
    detail_actions: ACTIONS,
    ..Kind::GENERIC
};

/// A row does not tell whether the first applies.
const ACTIONS: &[Action] = &[Action::RunAgain, Action::Containers, Action::Edit, Action::Yaml, Action::Delete];

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("completions", "Completions", "完成数"),
    ColumnSpec::new("failed", "Failed pods", "失败次数"),
    ColumnSpec::new("finished", "Finished", "结束时间"),
    replicas::IMAGES,
];

fn summarize(job: Job) -> Summary {
    let holds = |name| job.condition(name).is_true();
    // In the order of kubectl's STATUS.
    let (health, status) = match () {
        () if holds("Complete") => (Health::Neutral, "Complete"),
        () if holds("Failed") => (Health::Failing, "Failed"),
        () if job.metadata().is_deleting() => (Health::Converging, "Terminating"),
        () if holds("Suspended") => (Health::Neutral, "Suspended"),
        () if holds("FailureTarget") => (Health::Failing, "FailureTarget"),
        () if holds("SuccessCriteriaMet") => (Health::Converging, "SuccessCriteriaMet"),
        () => (Health::Converging, "Running"),
    };
    let failed_at = holds("Failed").then(|| job.condition("Failed").last_transition_time());
    let cells = vec![
        Cell::Status(health, status.into()),
        completions(job),
        Cell::Number(job.status().failed()),
        Cell::time(failed_at.unwrap_or(job.status().completion_time())),
        replicas::images(job.spec().template().spec()),
    ];
    Summary { health, cells, ..Summary::default() }
}

/// A work queue sets no number of completions: one success among its parallel pods completes it.
fn completions(job: Job) -> Cell {
    let (succeeded, parallelism) = (job.status().succeeded(), job.spec().parallelism());
    match job.spec().completions() {
        None if parallelism > 1 => {
            Cell::words(text!("{succeeded}/1 of {parallelism}", "{succeeded}/1（并行 {parallelism}）"))
        }
        wanted => Cell::text(&format!("{succeeded}/{}", wanted.unwrap_or(1))),
    }
}
