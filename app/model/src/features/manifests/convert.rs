//! Offering a text again, with its objects of dynamic resource allocation in the version that the cluster serves.

use kubridge_model::base::resource;
use kubridge_model::features::devices::{GROUP, versions};
use kubridge_model::features::manifests::Conversion;
use kubridge_model::kube::json::Fields;
use serde_json::Value;

use crate::base::pool;
use crate::{Discovery, yaml};

pub fn converted(object: &Value, discovery: &Discovery) -> Option<Value> {
    let kind = object.string("kind");
    if discovery.by_kind(object.string("apiVersion"), kind).is_some() {
        return None;
    }
    let served = discovery.all().iter().find(|one| one.kind == kind && resource::split(&one.resource).1 == GROUP)?;
    versions::convert(object, &served.api_version())
}

/// Documents that need no change keep their text, so the diff shows the conversion alone.
pub fn offer(text: &str, discovery: &Discovery) -> Option<Conversion> {
    let mut offer = Conversion::default();
    let mut document = String::new();
    for line in text.split_inclusive('\n') {
        if line.strip_prefix("---").is_some_and(|rest| rest.trim().is_empty() || rest.starts_with(" #")) {
            append(&mut offer, &std::mem::take(&mut document), discovery)?;
            offer.text += line;
        } else {
            document += line;
        }
    }
    append(&mut offer, &document, discovery)?;
    (!offer.version.is_empty()).then_some(offer)
}

fn objects(text: &str) -> Vec<Value> {
    let documents = yaml::read_objects(text).map(|(documents, _)| documents).unwrap_or_default();
    documents.into_iter().map(|document| document.value).collect()
}

fn append(offer: &mut Conversion, text: &str, discovery: &Discovery) -> Option<()> {
    if pool::is_cancelled() {
        return None;
    }
    let before = objects(text);
    let after: Vec<_> = before.iter().map(|one| converted(one, discovery).unwrap_or_else(|| one.clone())).collect();
    let Some((old, new)) = before.iter().zip(&after).find(|(old, new)| old != new) else {
        offer.text += text;
        return Some(());
    };
    new.string("apiVersion").clone_into(&mut offer.version);
    // Often only the version's name differs.
    let renamed = text.replace(old.string("apiVersion"), &offer.version);
    if objects(&renamed) == after {
        offer.text += &renamed;
    } else {
        let is_remark = |line: &&str| line.trim().is_empty() || line.starts_with('#');
        offer.text.extend(text.split_inclusive('\n').take_while(is_remark));
        offer.text += &after.iter().map(|one| yaml::write(one).ok()).collect::<Option<Vec<_>>>()?.join("---\n");
    }
    Some(())
}
