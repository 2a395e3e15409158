//! The write of one step of an import, and the guards that hold it to the plan.

use std::collections::{BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use serde_json::{Map, Value, json};

use super::apply::managed_fields;
use super::{ObjectVersion, Write};
use crate::base::error::{Error, ErrorKind};
use crate::kube::views::Object;
use crate::review::editable;
use crate::review::target::version;
use crate::text;

/// How long a new CustomResourceDefinition may take to be served, or a new Namespace to get its ServiceAccount.
const SETTLING: Duration = Duration::from_secs(15);
/// How long the API server may go on judging by a definition that was just changed.
const REDEFINING: Duration = Duration::from_secs(3);

pub fn fingerprint(live: &Value) -> ObjectVersion {
    let mut hasher = DefaultHasher::new();
    editable(live).hash(&mut hasher);
    ObjectVersion {
        uid: Object::of(live).metadata().uid().to_owned(),
        resource_version: Object::of(live).metadata().resource_version().to_owned(),
        version: version(live).to_owned(),
        digest: format!("{:x}", hasher.finish()),
    }
}

/// Replaces the top-level fields that differ, which a merge patch could not do with their nulls. It holds only
/// at the resourceVersion of `live`.
pub fn json_patch(live: &Value, next: &Value) -> Value {
    let keys: BTreeSet<_> = [live, next].into_iter().filter_map(Value::as_object).flat_map(Map::keys).collect();
    let step = |key: &String| {
        let path = format!("/{}", key.replace('~', "~0").replace('/', "~1"));
        match next.get(key) {
            Some(value) => json!({"op": "add", "path": path, "value": value}),
            None => json!({"op": "remove", "path": path}),
        }
    };
    let changed = keys.into_iter().filter(|key| live.get(key) != next.get(key));
    let guard = json!({"op": "add", "path": "/metadata/resourceVersion", "value": Object::of(live).metadata().resource_version()});
    changed.map(step).chain([guard]).collect()
}

pub fn require_consent(write: &Write, live: &Value, result: &Value) -> Result<(), Error> {
    let agreed: HashSet<_> = write.takeovers.iter().collect();
    if managed_fields::takeovers(live, result).iter().all(|takeover| agreed.contains(takeover)) {
        return Ok(());
    }
    let name = write.object.qualified_name();
    let message = text!(
        "Other managers own fields of {name} that the preview could not show, so it was left alone. Import again to see them.",
        "{name} 的部分字段由其他管理者管理，而预览未能显示，因此未被改动。请重新导入以查看这些字段。"
    );
    Err(Error::new(ErrorKind::Conflict, message))
}

/// For how long a refusal may only mean that an earlier document has not taken effect yet.
pub fn retry_window(write: &Write, error: &Error) -> Duration {
    let said = error.detail.as_deref().unwrap_or_default();
    if error.kind == ErrorKind::NotServed
        || said.contains("could not find the requested resource")
        || said.contains("404 page not found")
        || said.ends_with("serviceaccount \"default\" not found")
    {
        SETTLING
    } else if write.redefined && error.kind == ErrorKind::Invalid {
        REDEFINING
    } else {
        Duration::ZERO
    }
}
