//! The card of an object's metadata.

use kubridge_model::kube::views::{NonEmpty, Object, ObjectMeta, StringMap};
use kubridge_model::kube::{pod, pod_template};
use leptos::prelude::*;
use serde_json::Value;

use super::Subject;
use crate::widgets::{Age, Card, chips, copyable, fact, local_time};

#[component]
pub fn Metadata(subject: Subject) -> impl IntoView {
    let Subject { target, object } = subject;
    let age = object.with_untracked(|object| {
        let created = Object::of(object).metadata().creation_timestamp().to_owned();
        view! { {local_time(&created)}<span class="muted">" · "<Age time=created /></span> }.into_any()
    });
    // Drawn again only when they change, or a change of the status would close an open fold.
    let pairs = move |map: fn(ObjectMeta) -> StringMap| {
        let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
        let pairs = Memo::new(move |_| map(Object::of(&object.get()).metadata()).iter().map(owned).collect::<Vec<_>>());
        move || chips(&pairs.read())
    };
    view! {
        <Card title=t!("Metadata", "基本信息") class="metadata">
            <dl class="card-body facts">
                {fact(t!("Cluster", "集群"), target.object.cluster)}
                {target.object.namespace.map(|namespace| fact(t!("Namespace", "名称空间"), namespace))}
                {fact(t!("Created", "创建时间"), age)}
                {move || images(&object.get())}
                {fact(t!("Labels", "标签"), pairs(|metadata| metadata.labels()))}
                {fact(t!("Annotations", "注解"), pairs(|metadata| metadata.annotations()))}
                {fact(t!("UID", "UID"), view! { <div class="mono">{copyable(&target.uid)}</div> })}
            </dl>
        </Card>
    }
}

/// Each image of a pod or of a pod template, once.
fn images(object: &Value) -> Option<AnyView> {
    let specs = pod_template::SHAPES.map(|shape| pod_template::spec(shape, object));
    let mut images = Vec::new();
    for container in specs.into_iter().flat_map(|spec| pod::containers(spec)) {
        let new = container.image().non_empty().filter(|image| !images.contains(image));
        images.extend(new);
    }
    let lines: Vec<_> = images.into_iter().map(copyable).collect();
    (!lines.is_empty()).then(|| fact(t!("Images", "镜像"), view! { <div class="mono">{lines}</div> }))
}
