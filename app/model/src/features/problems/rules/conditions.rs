//! Any custom resource whose conditions say that it is not ready.

use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::NotReady;
use crate::kube::conditions::KeptCondition;
use crate::text;

/// A controller takes a moment to make a new or changed object ready.
const RECONCILING_SECONDS: i64 = 15;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let subjects = context.snapshot.subjects(context.namespace);
    let unready = subjects.iter().flat_map(|rows| rows.with::<NotReady>());
    let lasting = unready.filter(|(row, NotReady(condition))| {
        !row.is_deleting() && context.has_lasted(condition.since, RECONCILING_SECONDS)
    });
    lasting.map(|(row, NotReady(condition))| diagnose(context, row, condition)).collect()
}

pub fn diagnose(context: &Context, row: &Row, condition: &KeptCondition) -> Diagnosis {
    let (name, KeptCondition { type_, status, reason, message, since }) = (context.name(row), condition);
    let sentence = match reason.is_empty() {
        true => text!("{name} reports {type_}={status}.", "{name} 报告 {type_}={status}。"),
        false => text!("{name} reports {type_}={status}: {reason}.", "{name} 报告 {type_}={status}：{reason}。"),
    };
    Diagnosis::new(Code::Condition, row, sentence).since(*since).quoting(message)
}
