//! Objects as manifests that apply elsewhere, read with the user's own credential.

use std::collections::HashSet;

use futures::{StreamExt, TryStreamExt};
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::base::text_limit::MAX_TEXT_BYTES;
use kubridge_model::features::manifests::portable::{portable, remark};
use kubridge_model::features::manifests::{Export, ExportRequest};
use kubridge_model::list::MAX_PAGE_SIZE;
use kubridge_model::review::sides::hides;
use kubridge_model::review::{Diff, secret};
use kubridge_model::{text, yaml};
use serde_json::Value;

use crate::Connect;
use crate::base::pool::{is_cancelled, run_blocking};

const CONCURRENT_READS: usize = 8;

/// The manifests name their namespaces only if there are several.
pub async fn export(
    ExportRequest { objects, name, reveal }: ExportRequest,
    connect: Connect<'_>,
) -> Result<Export, Error> {
    check(&objects)?;
    let names_namespaces = objects.iter().any(|one| one.namespace != objects[0].namespace);
    let hidden = objects.iter().any(|one| hides(one, reveal));
    let name = &name;
    let documents = futures::stream::iter(objects).map(|object| async move {
        let found = connect(&object.cluster)?.get(&object).await?;
        let name = name.clone();
        run_blocking(move || {
            let namespace = object.namespace.as_deref().filter(|_| names_namespaces);
            let shown = if hides(&object, reveal) { secret::hide(&found) } else { found };
            write(&object.resource, shown, [("name", name.as_deref()), ("namespace", namespace)])
        })
        .await?
    });
    let (mut documents, mut text) = (documents.buffered(CONCURRENT_READS).boxed(), String::new());
    while let Some(document) = documents.try_next().await? {
        text.extend([if text.is_empty() { "" } else { "---\n" }, &document]);
        if text.len() > MAX_TEXT_BYTES {
            let limit = MAX_TEXT_BYTES >> 20;
            return Err(Error::invalid(text!(
                "An export holds at most {limit} MiB. Select fewer objects.",
                "一次导出最多 {limit} MiB。请少选一些对象。"
            )));
        }
    }
    Ok(Export { text, hidden })
}

pub async fn compare([left, right]: [ObjectRef; 2], reveal: bool, connect: Connect<'_>) -> Result<Diff, Error> {
    let (one, other) = (connect(&left.cluster)?, connect(&right.cluster)?);
    let (before, after) = tokio::try_join!(one.get(&left), other.get(&right))?;
    let hidden = hides(&left, reveal) || hides(&right, reveal);
    run_blocking(move || {
        let (before, after) = if hidden { secret::hide_both(&before, &after) } else { (before, after) };
        Ok(Diff { before: write(&left.resource, before, [])?, after: write(&right.resource, after, [])?, hidden })
    })
    .await?
}

/// A Secret is hidden before this, while all its values can still tell which annotations repeat one.
fn write<const N: usize>(resource: &str, object: Value, metadata: [(&str, Option<&str>); N]) -> Result<String, Error> {
    let (remark, mut manifest) = (remark(resource, &object), portable(resource, object));
    for (key, value) in metadata.into_iter().filter_map(|(key, value)| Some((key, value?))) {
        manifest["metadata"][key] = value.into();
    }
    Ok(remark + &yaml::write(&manifest, is_cancelled)?)
}

fn check(objects: &[ObjectRef]) -> Result<(), Error> {
    if objects.len() > MAX_PAGE_SIZE {
        return Err(Error::invalid(text!(
            "An export holds at most {MAX_PAGE_SIZE} objects. Select fewer.",
            "一次最多导出 {MAX_PAGE_SIZE} 个对象。请少选一些。"
        )));
    }
    let mut seen = HashSet::new();
    match objects
        .iter()
        .find(|one| !seen.insert((&one.resource, &one.namespace, &one.name)))
        .map(ObjectRef::qualified_name)
    {
        Some(name) => Err(Error::invalid(text!(
            "{name} is selected in several clusters, and one file can hold it only once. Export one cluster at a time.",
            "{name} 在多个集群中都被选中，而一个文件只能包含它一次。请逐个集群导出。"
        ))),
        None => Ok(()),
    }
}
