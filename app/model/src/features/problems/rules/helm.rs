//! A Helm release whose newest revision has failed, or has been under way for longer than Helm waits by default.

use crate::features::helm::records::Record;
use crate::features::helm::{self, status_health};
use crate::features::problems::Code;
use crate::features::problems::context::Context;
use crate::features::problems::diagnosis::Diagnosis;
use crate::kube::health::Health;
use crate::kube::resources::SECRETS;
use crate::text;

const PENDING_MINUTES: i64 = 5;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    Record::newest(&Record::all_of(&context.each(SECRETS))).filter_map(|record| diagnose(context, record)).collect()
}

fn diagnose(context: &Context, record: &Record) -> Option<Diagnosis> {
    let (name, number, status) = (record.name(), record.number, record.status());
    let (code, sentence) = match status_health(status) {
        Health::Failing => (
            Code::HelmFailed,
            text!("Revision {number} of Helm release {name} has failed.", "Helm 发布 {name} 的版本 {number} 已失败。"),
        ),
        Health::Converging if context.has_lasted(record.modified(), PENDING_MINUTES * 60) => (
            Code::HelmPending,
            text!(
                "Revision {number} of Helm release {name} has been {status} for over {PENDING_MINUTES} minutes.",
                "Helm 发布 {name} 的版本 {number} 处于 {status} 状态已超过 {PENDING_MINUTES} 分钟。"
            ),
        ),
        _ => return None,
    };
    let release = helm::link(&record.release(context.snapshot.cluster()));
    Some(Diagnosis::new(code, &record.row, sentence).since(record.modified()).linking([release]))
}
