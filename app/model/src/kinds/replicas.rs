//! What the kinds that keep a number of replicas have in common.

use super::ColumnSpec;
use crate::features::rollouts::WorkloadKind;
use crate::features::rollouts::status::{Phase, Status};
use crate::kube::health::Health;
use crate::kube::views::{PodSpec, RollingWorkload};
use crate::list::columns;
use crate::list::row::Cell;
use crate::text;

pub const READY: ColumnSpec = ColumnSpec::new("ready", "Ready", "就绪");
pub const UPDATED: ColumnSpec = ColumnSpec::new("updated", "Updated", "已更新");
pub const AVAILABLE: ColumnSpec = ColumnSpec::new("available", "Available", "可用");
pub const IMAGES: ColumnSpec = ColumnSpec::new(columns::IMAGES, "Images", "镜像");
pub const ROLLOUT: ColumnSpec = ColumnSpec::new("rollout", "Rollout", "发布进度").hidden();

/// Ready pods out of those wanted. Someone chose to scale to zero, so that is no fault. Whether too few are a
/// fault is for the pods to tell.
pub fn readiness(ready: i64, desired: i64) -> (Health, Cell) {
    let health = if desired == 0 { Health::Neutral } else { Health::of_ratio(ready, desired).max(Health::Converging) };
    (health, Cell::ratio(health, ready, desired))
}

/// The same for a kind that rolls out: ready pods of an old revision do not make it healthy.
pub fn rolling_readiness(workload: WorkloadKind, object: RollingWorkload, ready: i64, desired: i64) -> (Health, Cell) {
    let (health, _) = readiness(ready, desired);
    let health = match Status::of(workload, object).phase {
        Phase::Failed => Health::Failing,
        Phase::Progressing if health == Health::Healthy => Health::Converging,
        _ => health,
    };
    (health, Cell::ratio(health, ready, desired))
}

/// How far an unfinished rollout is; empty once it is complete.
pub fn rollout(workload: WorkloadKind, object: RollingWorkload) -> Cell {
    match Status::of(workload, object) {
        Status { phase: Phase::Complete, .. } => Cell::Empty,
        _ if object.is_paused() => Cell::words(text!("Paused", "已暂停")),
        Status { words, .. } => Cell::words(words),
    }
}

/// Those of init containers and sidecars come last.
pub fn images(pod_spec: PodSpec) -> Cell {
    Cell::list(pod_spec.containers().iter().chain(pod_spec.init_containers()).map(|container| container.image()))
}
