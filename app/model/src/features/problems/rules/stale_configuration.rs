//! A pod that started before a ConfigMap or a Secret was last written, and that reads it only as it starts.

use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::facts::{DataWrites, PodFacts};
use crate::features::problems::{Code, Step};
use crate::kube::references::ReadAtStart;
use crate::kube::resources::{DAEMON_SETS, DEPLOYMENTS, STATEFUL_SETS};
use crate::text;

/// The same `apply` often changes the template too.
const SETTLING_SECONDS: i64 = 10;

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
    let written =
        source.facts().and_then(|all: &DataWrites| all.latest(read.key.as_deref())).unwrap_or_else(|| source.created);
    // A node's clock can be behind, but no container starts before its pod is made.
    if written <= read_at || written <= pod.created || !context.has_lasted(written, SETTLING_SECONDS) {
        return None;
    }
    let (top, name) = (context.top(pod), context.name(&source));
    let sentence = text!(
        "{name} was written after these containers started. They read it only as they start, so they may still have its earlier values.",
        "{name} 在这些容器启动之后被写入过。它们只在启动时读取它，因此可能仍在使用之前的值。"
    );
    let restart = [DEPLOYMENTS, STATEFUL_SETS, DAEMON_SETS]
        .contains(&&*top.resource)
        .then(|| Step::Restart(context.target(&top)));
    Some(
        context
            .diagnose(Code::StaleConfiguration, pod, sentence)
            .since(written)
            .linking([context.link(&source)])
            .step(restart),
    )
}
