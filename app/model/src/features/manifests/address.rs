//! Works out which object each document is about, before any of them is sent.

use std::collections::HashMap;

use serde_json::Value;

use crate::base::finding::Finding;
use crate::base::pages::PageId;
use crate::base::resource::{ApiResource, ObjectRef};
use crate::base::route::Route;
use crate::features::manifests::{Effect, Step, Write};
use crate::kube::views::{CustomResourceDefinition, NonEmpty, Object};
use crate::kube::{gates, json};
use crate::review::{Notice, decoding_error, importable};
use crate::text;
use crate::yaml::Document;

pub const DEFINITION: &str = "CustomResourceDefinition";

/// One step for each document. Those that are ready for a dry run have [`Effect::Create`].
pub fn steps(documents: &[Document], discovery: &[ApiResource], cluster: &str, namespace: &str) -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut defined = Vec::new();
    let mut seen = HashMap::new();
    for document in documents {
        let manifest = importable(document.value.clone());
        let name = Object::of(&manifest).metadata().name().to_owned();
        let object = ObjectRef { cluster: cluster.to_owned(), name, ..ObjectRef::default() };
        let mut step = Step {
            line: document.place().line,
            kind: Object::of(&manifest).kind().to_owned(),
            write: Write { object, manifest, seen: None, redefined: false, takeovers: Vec::new() },
            effect: Effect::Create,
            findings: Vec::new(),
            notices: Vec::new(),
            sides: None,
            removed: Vec::new(),
        };
        let addressed = address(&mut step, discovery, &defined, namespace).and_then(|()| {
            let first = *seen.entry(step.write.object.clone()).or_insert(steps.len());
            match steps.get(first).filter(|_| !step.write.object.name.is_empty()) {
                Some(first) => repeat(&mut step, first),
                None => Ok(()),
            }
        });
        if let Err(error) = addressed {
            (step.effect, step.findings) = (Effect::Refused, vec![error]);
        }
        if step.kind == DEFINITION {
            defined.extend(definitions(CustomResourceDefinition::of(&step.write.manifest)));
        }
        steps.push(step);
    }
    steps
}

fn address(step: &mut Step, discovery: &[ApiResource], defined: &[ApiResource], default: &str) -> Result<(), Finding> {
    let Write { object, manifest, .. } = &mut step.write;
    let (api_version, metadata) = (Object::of(manifest).api_version(), Object::of(manifest).metadata());
    let served = match ApiResource::by_kind(discovery, api_version, &step.kind) {
        Some(served) => served,
        None => {
            step.effect = Effect::CreateLater;
            let found = ApiResource::by_kind(defined, api_version, &step.kind);
            found.ok_or_else(|| not_served(discovery, api_version, &step.kind))?
        }
    };
    object.resource.clone_from(&served.resource);
    if let Some(field) = ["metadata.name", "metadata.namespace"]
        .into_iter()
        .find(|field| !matches!(json::at(manifest, field), Value::String(_) | Value::Null))
    {
        return Err(decoding_error::not_a_string(field));
    }
    if object.name.is_empty() && metadata.generate_name().is_empty() {
        return Err(Finding::error("metadata.name", text!("The object needs a name.", "对象必须有名称。")));
    }
    object.namespace = served.namespaced.then(|| metadata.namespace().non_empty().unwrap_or(default).to_owned());
    if let Some(metadata) = manifest["metadata"].as_object_mut() {
        metadata.remove("namespace");
        metadata.extend(object.namespace.clone().map(|namespace| ("namespace".to_owned(), namespace.into())));
    }
    Ok(())
}

/// Joined files often repeat their Namespace. Two different versions of one object would each undo the other.
fn repeat(step: &mut Step, first: &Step) -> Result<(), Finding> {
    let line = first.line;
    if step.write.manifest != first.write.manifest {
        let message = text!(
            "The document at line {line} describes the same object differently. Keep one of the two.",
            "第 {line} 行的文档描述了同一个对象，但内容不同。请只保留其中一个。"
        );
        return Err(Finding::error("metadata.name", message));
    }
    step.effect = Effect::Unchanged;
    step.notices.push(Notice::Info(text!("It repeats the document at line {line}.", "它与第 {line} 行的文档相同。")));
    Ok(())
}

/// What the cluster will serve once it has this CustomResourceDefinition.
fn definitions(definition: CustomResourceDefinition) -> impl Iterator<Item = ApiResource> {
    let spec = definition.spec();
    spec.versions().iter().filter(|version| version.served()).map(move |version| ApiResource {
        resource: definition.metadata().name().to_owned(),
        version: version.name().to_owned(),
        kind: spec.names().kind().to_owned(),
        namespaced: spec.scope() == "Namespaced",
        ..ApiResource::default()
    })
}

fn not_served(discovery: &[ApiResource], api_version: &str, kind: &str) -> Finding {
    match discovery.iter().find(|served| served.kind.eq_ignore_ascii_case(kind)) {
        Some(served) => {
            let (right_version, right_kind) = (served.api_version(), &served.kind);
            let message = text!(
                "This cluster has no {kind} in {api_version}. It serves {right_kind} in {right_version}.",
                "此集群的 {api_version} 中没有 {kind}。它在 {right_version} 中提供 {right_kind}。"
            );
            Finding::error(if right_kind == kind { "apiVersion" } else { "kind" }, message)
        }
        None if kind == gates::SUPPOSED_KIND => {
            let message = text!(
                "Kubernetes has no kind {kind}. A pod's gates are in its own spec.schedulingGates and have no “ready”: the pod is scheduled once they are all removed.",
                "Kubernetes 没有 {kind} 这种类型。调度门写在容器组自己的 spec.schedulingGates 中，也没有 “ready” 字段：所有调度门被移除后，容器组才会被调度。"
            );
            Finding {
                page: Some(Box::new((PageId::Gates.title().into(), Route::Page(PageId::Gates).path()))),
                ..Finding::error("kind", message)
            }
        }
        None => {
            let message = text!(
                "This cluster has no {kind} in {api_version}. Check the spelling, or put its CustomResourceDefinition first.",
                "此集群的 {api_version} 中没有 {kind}。请检查拼写，或把它的 CustomResourceDefinition 放在前面。"
            );
            Finding::error("kind", message)
        }
    }
}
