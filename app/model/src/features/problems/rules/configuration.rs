//! A ConfigMap, a Secret or a key that a pod needs and that does not exist.

use serde_json::Value;

use super::troubled_pod::TroubledPod;
use crate::base::text::Label;
use crate::features::problems::Code;
use crate::features::problems::context::{Lookup, suggest_or_list};
use crate::features::problems::diagnosis::Diagnosis;
use crate::features::problems::remedy::Remedy;
use crate::kube::resources::{CONFIG_MAPS, SECRETS};
use crate::kube::views::{ConfigMap, NonEmpty};
use crate::text;

/// `None` once it exists, although the kubelet has not tried again yet.
pub fn diagnose(pod: &TroubledPod, resource: &str, name: &str, key: Option<&str>) -> Option<Diagnosis> {
    let (kind, code) =
        if resource == SECRETS { ("Secret", Code::SecretMissing) } else { ("ConfigMap", Code::ConfigMapMissing) };
    let absent = text!("{kind} {name} does not exist.", "{kind} {name} 不存在。");
    let lacking = |key| text!("{kind} {name} has no key {key}.", "{kind} {name} 中没有键 {key}。");
    let found = match (pod.context.find(resource, name), key) {
        (Lookup::Absent(suggestion), _) => pod.diagnose(code, absent.then(suggestion)),
        (Lookup::Unreadable, None) => pod.diagnose(code, absent),
        (Lookup::Unreadable, Some(key)) => pod.diagnose(Code::KeyMissing, lacking(key)),
        (Lookup::Found(_), None) => return None,
        (Lookup::Found(row), Some(key)) => {
            let whole = pod.context.snapshot.whole(&row);
            let keys = whole.as_deref().map(keys);
            if keys.as_ref().is_some_and(|keys| keys.contains(&key)) {
                return None;
            }
            let sentence = lacking(key).then(keys.map(|keys| suggest_or_list(key, keys.into_iter())));
            let add = Remedy::edit(&row, "data", Label("Add the key", "添加该键"));
            pod.diagnose(Code::KeyMissing, sentence).linking([pod.context.link(&row)]).step(add)
        }
    };
    Some(found.step(pod.edit_reference(resource, name)))
}

/// Of a ConfigMap or a Secret, which has its keys under `data` too.
pub fn keys(object: &Value) -> Vec<&str> {
    let object = ConfigMap::of(object);
    object.data().iter().chain(object.binary_data().iter()).map(|(key, _)| key).collect()
}

/// Of the kubelet's `MountVolume.SetUp failed for volume "v" : configmap references non-existent config key: k`.
pub fn of_volume_key(pod: &TroubledPod, message: &str, key: &str) -> Option<Diagnosis> {
    let name = message.split('"').nth(1)?;
    let volume = pod.spec().volumes().iter().find(|volume| volume.name() == name)?;
    match (volume.config_map().name().non_empty(), volume.secret().secret_name().non_empty()) {
        (Some(name), _) => diagnose(pod, CONFIG_MAPS, name, Some(key)),
        (_, Some(name)) => diagnose(pod, SECRETS, name, Some(key)),
        _ => Some(pod.diagnose(
            Code::KeyMissing,
            text!("A source of volume {name} has no key {key}.", "数据卷 {name} 的某个来源中没有键 {key}。"),
        )),
    }
}
