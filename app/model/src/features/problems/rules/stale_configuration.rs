//! A pod that started before a ConfigMap or a Secret was last written, and that reads it only as it starts.

use super::{configuration, selection};
use crate::base::text::Label;
use crate::features::problems::context::{Context, Row, suggest_or_list};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{DataWrites, PodFacts};
use crate::features::problems::remedy::Remedy;
use crate::features::problems::{Code, Severity};
use crate::kube::references::ReadAtStart;
use crate::kube::resources::{DAEMON_SETS, DEPLOYMENTS, STATEFUL_SETS};
use crate::list::row::Cell;
use crate::text;

/// The same `apply` often changes the template too.
const SETTLING_SECONDS: i64 = 10;
const ROLLING: [&str; 3] = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS];

pub fn check(context: &Context) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for row in context.living_pods().into_iter().flatten().filter(|row| !row.is_deleting()) {
        let Some(pod) = row.facts::<PodFacts>().filter(|pod| pod.read_at > 0) else { continue };
        found.extend(pod.spec.read_at_start.iter().filter_map(|read| diagnose(context, row, pod.read_at, read)));
    }
    found
}

fn diagnose(context: &Context, pod: &Row, read_at: i64, read: &ReadAtStart) -> Option<Diagnosis> {
    let source = context.list(read.resource)?.named(&read.name)?.clone();
    let writes = source.facts::<DataWrites>();
    if let Some(key) = read.key.as_deref().filter(|_| read.needs_key)
        && writes.map_or_else(|| has_no_keys(&source), |writes| writes.latest(Some(key)).is_none())
        && is_read_by_successors(context, pod, read)
        && let Some(found) = lost_key(context, pod, &source, key)
    {
        return Some(found);
    }
    let written = writes.and_then(|all| all.latest(read.key.as_deref())).unwrap_or(source.created);
    // A node's clock can be behind, but no container starts before its pod is made.
    if written <= read_at || written <= pod.created || !context.has_lasted(written, SETTLING_SECONDS) {
        return None;
    }
    let (top, name) = (context.top(pod), context.name(&source));
    let sentence = text!(
        "{name} was written after these containers started. They read it only as they start, so they may still have its earlier values.",
        "{name} 在这些容器启动之后被写入过。它们只在启动时读取它，因此可能仍在使用之前的值。"
    );
    let restart = ROLLING.contains(&&*top.resource).then(|| Remedy::Restart(top.clone()));
    Some(
        context
            .diagnose(Code::StaleConfiguration, pod, sentence)
            .since(written)
            .linking([context.link(&source)])
            .step(restart),
    )
}

/// The API server's Table of either kind has one number, which counts the keys.
fn has_no_keys(source: &Row) -> bool {
    source.cells.contains(&Cell::Number(0))
}

/// A rollout may be replacing the pod with ones that read another key, and a Job's pod need not start again.
fn is_read_by_successors(context: &Context, pod: &Row, read: &ReadAtStart) -> bool {
    let top = context.top(pod);
    ROLLING.contains(&&*top.resource)
        && selection::spec(&top).is_some_and(|spec| spec.read_at_start.iter().any(|own| **own == *read))
}

/// No tool holds the key any more. The object itself tells whether it is gone.
fn lost_key(context: &Context, pod: &Row, source: &Row, key: &str) -> Option<Diagnosis> {
    let whole = context.snapshot.whole(source)?;
    let (keys, name) = (Some(configuration::keys(&whole)).filter(|keys| !keys.contains(&key))?, context.name(source));
    let sentence = text!(
        "{name} no longer has the key {key}. These containers still run, but cannot start again without it.",
        "{name} 中已没有键 {key}。这些容器仍在运行，但缺少它将无法再次启动。"
    );
    let found = context.diagnose(Code::KeyMissing, pod, sentence.then(suggest_or_list(key, keys.into_iter())));
    let add = Remedy::edit(source, "data", Label("Add the key", "添加该键"));
    Some(found.severity(Severity::Warning).linking([context.link(source)]).step(add))
}
