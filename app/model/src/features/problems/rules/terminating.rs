//! Anything that is stuck terminating, and what holds it.

use std::collections::BTreeMap;

use super::nodes;
use crate::base::text::{Label, some_of};
use crate::features::problems::Code;
use crate::features::problems::context::{Context, Row};
use crate::features::problems::diagnosis::{Diagnosis, Role};
use crate::features::problems::remedy::Remedy;
use crate::kube::resources::{NAMESPACES, PODS, VOLUME_CLAIMS};
use crate::kube::views::Object;
use crate::text;

/// After the object's own grace period.
const STUCK_SECONDS: i64 = 20;
/// The finalizer of an owner that waits for its dependents, which have grace periods of their own.
const FOREGROUND: &str = "foregroundDeletion";
const FOREGROUND_SECONDS: i64 = 120;

pub fn check(context: &Context) -> Vec<Diagnosis> {
    context.snapshot.subjects(context.namespace).iter().flat_map(|rows| stuck(context, rows)).collect()
}

/// Of the rows of one resource and namespace. Those that wait for the same finalizers are one problem.
fn stuck(context: &Context, rows: &[Row]) -> Vec<Diagnosis> {
    let (mut found, mut groups) = (Vec::new(), BTreeMap::<_, Vec<&Row>>::new());
    for (row, deletion) in rows.iter().filter_map(|row| Some((row, row.deletion.as_deref()?))) {
        let patience = if deletion.finalizers == [FOREGROUND] { FOREGROUND_SECONDS } else { STUCK_SECONDS };
        // A namespace has a rule of its own, for all but the finalizers in its metadata.
        if !context.has_lasted(deletion.due, patience) || (row.is(NAMESPACES) && deletion.finalizers.is_empty()) {
            continue;
        }
        match nodes::under(context, row)
            .filter(|node| node.code == Code::NodeNotReady && deletion.finalizers.is_empty())
        {
            Some(node) => {
                found.push(node.detail(text!("Its pods cannot finish terminating.", "其上的容器组无法完成终止。")))
            }
            None => {
                groups.entry((&deletion.finalizers, row.is(VOLUME_CLAIMS).then_some(&row.name))).or_default().push(row)
            }
        }
    }
    found.extend(groups.into_iter().filter_map(|((finalizers, _), rows)| diagnose(context, finalizers, &rows)));
    found
}

fn diagnose(context: &Context, finalizers: &[String], rows: &[&Row]) -> Option<Diagnosis> {
    let (first, all) = (rows[0], finalizers.join(", "));
    let (name, node) = (context.name(first), first.node.as_deref().unwrap_or_default());
    let sentence = match finalizers {
        [] if first.is(PODS) => text!(
            "{name} is past its grace period, and node {node} has not reported its end.",
            "{name} 已超过宽限期，但节点 {node} 尚未报告其结束。"
        ),
        [] => text!("{name} is still terminating, and has no finalizer.", "{name} 仍在删除中，且没有 finalizer。"),
        _ => text!(
            "{name} is stuck terminating: it waits for the finalizer {all}.",
            "{name} 删除受阻：正在等待 finalizer {all}。"
        ),
    };
    // A namespace's claims are also judged with the namespace itself.
    let elsewhere = (*first.namespace != *context.namespace).then(|| Context::new(context.snapshot, &first.namespace));
    let users = if first.is(VOLUME_CLAIMS) { elsewhere.as_ref().unwrap_or(context).holders_of(first) } else { &[] };
    let names = some_of(&users.iter().map(|pod| &pod.name).collect::<Vec<_>>());
    let used =
        (!users.is_empty()).then(|| text!("These pods still use it: {names}.", "以下容器组仍在使用它：{names}。"));
    let edit = (!finalizers.is_empty() && users.is_empty())
        .then(|| Remedy::edit(first, "metadata.finalizers", Label("Edit the finalizers", "修改 finalizer")));
    let found =
        Diagnosis::new(Code::Terminating, first, sentence.then(used)).affecting(rows.iter().map(|row| (*row).clone()));
    let advice = Label(
        "Stop and delete those pods, and the claim goes by itself.",
        "停止并删除这些容器组后，该声明会自行删除。",
    );
    let found = found.advising((!users.is_empty()).then_some(advice));
    // Pods that are on their way out will free it, or be a problem of their own.
    let is_passing = !users.is_empty() && users.iter().all(|pod| pod.is_deleting());
    let found = if is_passing { found.caused_by(Role::Symptom, users) } else { found };
    Some(found.since(first.deletion.as_ref()?.due).step(edit))
}

/// A namespace waits for its objects, so those that are stuck are the cause.
pub fn check_namespaces(context: &Context) -> Vec<Diagnosis> {
    let mut found = Vec::new();
    for row in context.each(NAMESPACES).iter() {
        let Some(deletion) = row.deletion.as_ref().filter(|deletion| context.has_lasted(deletion.due, STUCK_SECONDS))
        else {
            continue;
        };
        let (object, name) = (context.object(row), &row.name);
        let holding: Vec<_> = Object::of(&object).conditions().iter().filter(|condition| condition.is_true()).collect();
        // `Some resources are remaining: configmaps. has 1 resource instances, widgets.example.com has 2 resource instances`
        let remaining =
            Object::of(&object).condition("NamespaceContentRemaining").message().split_once(": ").unwrap_or_default().1;
        let resources =
            remaining.split(", ").filter_map(|part| Some(part.split_once(" has ")?.0.trim_end_matches('.')));
        let lists: Vec<_> = resources.map(|resource| context.snapshot.peek(resource, Some(name))).collect();
        let holds = text!("It keeps namespace {name} from being deleted.", "它使名称空间 {name} 无法删除。");
        let holders = lists.iter().flatten().flat_map(|rows| stuck(context, rows));
        found.extend(holders.map(|holder| holder.affecting([row.clone()]).detail(holds.clone())));
        if lists.iter().any(Option::is_none) || holding.iter().any(|condition| condition.type_().ends_with("Failure")) {
            let said = holding.iter().map(|condition| condition.message()).collect::<Vec<_>>().join(". ");
            let sentence = text!("Namespace {name} is stuck terminating. {said}", "名称空间 {name} 删除受阻。{said}");
            found.push(Diagnosis::new(Code::Terminating, row, sentence).variant("").since(deletion.due));
        }
    }
    found
}
