//! The card of an object's metadata and its list's columns.

use kubridge_model::kinds::Kind;
use kubridge_model::kube::pod;
use kubridge_model::kube::views::OwnerReference;
use kubridge_model::kube::views::{CronJob, NonEmpty, Object, ObjectMeta, Pod, StringMap, Workload};
use kubridge_model::list::row::Cell;
use leptos::prelude::*;
use serde_json::Value;

use super::Subject;
use crate::runtime::language::Localize;
use crate::widgets::{Age, Card, cell_view, chips, copyable, detail_cell, fact, local_time};

#[component]
pub fn Metadata(subject: Subject, header_end: AnyView) -> impl IntoView {
    let Subject { target, object } = subject;
    let Kind { table, .. } = kubridge_model::kinds::kind(&target.object.resource);
    let uid = target.uid.clone();
    let facts = move || {
        let (object, place) = (object.get(), &target.object);
        let mut facts = vec![fact(t!("Cluster", "集群"), place.cluster.clone())];
        facts.extend(place.namespace.clone().map(|namespace| fact(t!("Namespace", "名称空间"), namespace)));
        if let Some(table) = table {
            let cells = table.columns.iter().map(|spec| spec.column()).zip((table.summarize)(&object).cells);
            facts.extend(
                cells
                    .filter(|(column, _)| !column.hidden && column.id != "images")
                    .map(|(column, cell)| fact(column.title.localize(), detail_cell(&cell, place))),
            );
        }
        let owners = Object::of(&object).metadata().owner_references();
        let owned = |owner: OwnerReference| fact(t!("Owner", "所有者"), cell_view(&Cell::reference(*owner), place));
        facts.extend(owners.iter().map(owned));
        facts
    };
    let age = object.with_untracked(|object| {
        let created = Object::of(object).metadata().creation_timestamp().to_owned();
        view! { {local_time(&created)}<span class="muted">" · "<Age time=created /></span> }.into_any()
    });
    let pairs = move |map: fn(ObjectMeta) -> StringMap| {
        move || chips(&Vec::from_iter(map(Object::of(&object.get()).metadata()).iter()))
    };
    view! {
        <Card title=t!("Metadata", "基本信息") header_end=header_end class="metadata">
            <div class="card-body stack">
                <dl class="facts paired">{facts}</dl>
                <dl class="facts">
                    {fact(t!("Created", "创建时间"), age)}
                    {move || images(&object.get())}
                    {fact(t!("UID", "UID"), view! { <div class="mono">{copyable(&uid)}</div> })}
                    {fact(t!("Labels", "标签"), pairs(|metadata| metadata.labels()))}
                    {fact(t!("Annotations", "注解"), pairs(|metadata| metadata.annotations()))}
                </dl>
            </div>
        </Card>
    }
}

/// Each image of a pod or of a pod template, once.
fn images(object: &Value) -> Option<AnyView> {
    let specs = [
        Pod::of(object).spec(),
        Workload::of(object).spec().template().spec(),
        CronJob::of(object).spec().job_template().spec().template().spec(),
    ];
    let mut images = Vec::new();
    for container in specs.into_iter().flat_map(|spec| pod::containers(spec)) {
        let new = container.image().non_empty().filter(|image| !images.contains(image));
        images.extend(new);
    }
    let lines: Vec<_> = images.into_iter().map(copyable).collect();
    (!lines.is_empty()).then(|| fact(t!("Images", "镜像"), view! { <div class="mono">{lines}</div> }))
}
