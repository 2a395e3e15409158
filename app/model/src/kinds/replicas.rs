//! What the kinds that keep a number of replicas have in common.

use serde_json::Value;

use super::ColumnSpec;
use crate::features::rollouts::Workload;
use crate::features::rollouts::status::{Phase, Status};
use crate::kube::health::Health;
use crate::kube::json::Fields;
use crate::list::row::Cell;
use crate::text;

pub const READY: ColumnSpec = ColumnSpec::new("ready", "Ready", "就绪");
pub const UPDATED: ColumnSpec = ColumnSpec::new("updated", "Updated", "已更新");
pub const AVAILABLE: ColumnSpec = ColumnSpec::new("available", "Available", "可用");
pub const IMAGES: ColumnSpec = ColumnSpec::new("images", "Images", "镜像");
pub const ROLLOUT: ColumnSpec = ColumnSpec::new("rollout", "Rollout", "发布进度").hidden();

/// Ready pods out of those wanted. Someone chose to scale to zero, so that is no fault.
pub fn readiness(object: &Value) -> (Health, Cell) {
    let (ready, desired) = (object.integer("status.readyReplicas"), object.integer("spec.replicas"));
    let health = if desired == 0 { Health::Neutral } else { Health::of_ratio(ready, desired) };
    (health, Cell::Ratio(health, ready, desired))
}

/// The same for a kind that rolls out: ready pods of an old revision do not make it healthy.
pub fn rolling_readiness(workload: Workload, object: &Value) -> (Health, Cell) {
    let (health, cell) = readiness(object);
    let health = match Status::of(workload, object).phase {
        Phase::Failed => Health::Failing,
        Phase::Progressing if health == Health::Healthy => Health::Converging,
        _ => health,
    };
    (health, if let Cell::Ratio(_, ready, desired) = cell { Cell::Ratio(health, ready, desired) } else { cell })
}

/// How far an unfinished rollout is; empty once it is complete.
pub fn rollout(workload: Workload, object: &Value) -> Cell {
    match Status::of(workload, object) {
        Status { phase: Phase::Complete, .. } => Cell::Empty,
        _ if object.flag("spec.paused") => Cell::words(text!("Paused", "已暂停")),
        Status { words, .. } => Cell::words(words),
    }
}

pub fn images(pod_spec: &Value) -> Cell {
    Cell::list(pod_spec.items("containers").iter().map(|container| container.string("image")))
}
