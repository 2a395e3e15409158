use serde_json::Value;

use super::{ColumnSpec, Kind, Panel, Section, Table, replicas};
use crate::actions::Action;
use crate::base::text::Label;
use crate::detail::references;
use crate::kube::health::Health;
use crate::kube::json::Fields;
use crate::list::row::{Cell, Summary};
use crate::text;

pub const KIND: Kind = Kind {
    resource: "jobs.batch",
    title: Label("Jobs", "任务"),
    section: Some(Section::Workloads),
    form: Some(&crate::features::workloads::forms::JOB),
    table: Some(Table { columns: COLUMNS, summarize }),
    sheet: |job| vec![references::of_pod(job.at("spec.template.spec"))],
    panels: &[Panel::Pods, Panel::Sheet],
    row_actions: ACTIONS,
    detail_actions: ACTIONS,
    ..Kind::GENERIC
};

const ACTIONS: &[Action] = &[Action::Containers, Action::Edit, Action::Yaml, Action::Delete];

const COLUMNS: &[ColumnSpec] = &[
    ColumnSpec::new("status", "Status", "状态"),
    ColumnSpec::new("completions", "Completions", "完成数"),
    ColumnSpec::new("failed", "Failed pods", "失败次数"),
    ColumnSpec::new("finished", "Finished", "结束时间"),
    replicas::IMAGES,
];

fn summarize(job: &Value) -> Summary {
    let holds = |name| job.condition(name).string("status") == "True";
    // In the order of kubectl's STATUS.
    let (health, status) = match () {
        () if holds("Complete") => (Health::Neutral, "Complete"),
        () if holds("Failed") => (Health::Failing, "Failed"),
        () if job.filled("metadata.deletionTimestamp").is_some() => (Health::Converging, "Terminating"),
        () if holds("Suspended") => (Health::Neutral, "Suspended"),
        () if holds("FailureTarget") => (Health::Failing, "FailureTarget"),
        () if holds("SuccessCriteriaMet") => (Health::Converging, "SuccessCriteriaMet"),
        () => (Health::Converging, "Running"),
    };
    let failed_at = holds("Failed").then(|| job.condition("Failed").string("lastTransitionTime"));
    let cells = vec![
        Cell::Status(health, status.into()),
        completions(job),
        Cell::Number(job.integer("status.failed")),
        Cell::time(failed_at.unwrap_or(job.string("status.completionTime"))),
        replicas::images(job.at("spec.template.spec")),
    ];
    Summary { health, cells, ..Summary::default() }
}

/// A work queue sets no number of completions: one success among its parallel pods completes it.
fn completions(job: &Value) -> Cell {
    let (succeeded, parallelism) = (job.integer("status.succeeded"), job.integer("spec.parallelism"));
    match job.at("spec.completions").as_i64() {
        None if parallelism > 1 => {
            Cell::words(text!("{succeeded}/1 of {parallelism}", "{succeeded}/1（并行 {parallelism}）"))
        }
        wanted => Cell::text(&format!("{succeeded}/{}", wanted.unwrap_or(1))),
    }
}
