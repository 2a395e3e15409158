//! Offering a text again, with its objects of dynamic resource allocation in the version that the cluster serves.

use serde_json::Value;

use crate::base::resource;
use crate::base::resource::ApiResource;
use crate::features::devices::versions;
use crate::features::manifests::Conversion;
use crate::kube::dra::GROUP;
use crate::kube::views::Object;
use crate::yaml;
use crate::yaml::IsCancelled;

pub fn converted(object: &Value, discovery: &[ApiResource]) -> Option<Value> {
    let kind = Object::of(object).kind();
    if ApiResource::by_kind(discovery, Object::of(object).api_version(), kind).is_some() {
        return None;
    }
    let served = discovery.iter().find(|one| one.kind == kind && resource::split(&one.resource).1 == GROUP)?;
    versions::convert(object, &served.api_version())
}

/// Documents that need no change keep their text, so the diff shows the conversion alone.
pub fn offer(text: &str, discovery: &[ApiResource], is_cancelled: IsCancelled) -> Option<Conversion> {
    let mut offer = Conversion::default();
    let mut document = String::new();
    for line in text.split_inclusive('\n') {
        if line.strip_prefix("---").is_some_and(|rest| rest.trim().is_empty() || rest.starts_with(" #")) {
            append(&mut offer, &std::mem::take(&mut document), discovery, is_cancelled)?;
            offer.text += line;
        } else {
            document += line;
        }
    }
    append(&mut offer, &document, discovery, is_cancelled)?;
    (!offer.version.is_empty()).then_some(offer)
}

fn objects(text: &str, is_cancelled: IsCancelled) -> Vec<Value> {
    let documents = yaml::read_objects(text, is_cancelled).map(|(documents, _)| documents).unwrap_or_default();
    documents.into_iter().map(|document| document.value).collect()
}

fn append(offer: &mut Conversion, text: &str, discovery: &[ApiResource], is_cancelled: IsCancelled) -> Option<()> {
    if is_cancelled() {
        return None;
    }
    let before = objects(text, is_cancelled);
    let after: Vec<_> = before.iter().map(|one| converted(one, discovery).unwrap_or_else(|| one.clone())).collect();
    let Some((old, new)) = before.iter().zip(&after).find(|(old, new)| old != new) else {
        offer.text += text;
        return Some(());
    };
    Object::of(new).api_version().clone_into(&mut offer.version);
    // Often only the version's name differs.
    let renamed = text.replace(Object::of(old).api_version(), &offer.version);
    if objects(&renamed, is_cancelled) == after {
        offer.text += &renamed;
    } else {
        let is_remark = |line: &&str| line.trim().is_empty() || line.starts_with('#');
        offer.text.extend(text.split_inclusive('\n').take_while(is_remark));
        offer.text +=
            &after.iter().map(|one| yaml::write(one, is_cancelled).ok()).collect::<Option<Vec<_>>>()?.join("---\n");
    }
    Some(())
}
