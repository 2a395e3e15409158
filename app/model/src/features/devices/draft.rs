//! How many devices a form's draft matches.

use super::claim::RequestedDevices;
use super::inventory;
use super::matching::SelectorCache;
use super::report::{Cause, Reason};
use super::snapshot::DeviceSnapshot;
use super::supply::{self, Supply};
use crate::base::text::Text;
use crate::text;

/// Kubernetes takes no more in one request.
const MAX_SELECTORS: usize = 32;
const MAX_TOLERATIONS: usize = 16;
const MAX_NAME_BYTES: usize = 253;

/// No API server has judged a draft, so its limits are checked here.
pub fn check_size(requested: &RequestedDevices) -> Result<(), Text> {
    if requested.selectors.len() > MAX_SELECTORS {
        Err(text!("Use at most {MAX_SELECTORS} selectors.", "最多只能使用 {MAX_SELECTORS} 个选择器。"))
    } else if requested.tolerations.len() > MAX_TOLERATIONS {
        Err(text!("Use at most {MAX_TOLERATIONS} tolerations.", "最多只能使用 {MAX_TOLERATIONS} 个容忍。"))
    } else if requested.class.len() > MAX_NAME_BYTES {
        Err(text!(
            "A class's name has at most {MAX_NAME_BYTES} characters.",
            "设备类的名称最多 {MAX_NAME_BYTES} 个字符。"
        ))
    } else {
        Ok(())
    }
}

pub fn count(requested: &RequestedDevices, snapshot: &DeviceSnapshot, cache: &mut SelectorCache) -> Vec<Reason> {
    let is_class = requested.class.is_empty();
    let items = match if is_class {
        cache.of_class(snapshot, "", &requested.selectors)
    } else {
        cache.of_request(snapshot, requested)
    } {
        Ok(items) => items,
        Err(reason) => return vec![*reason],
    };
    let (total, free) = (items.len(), items.iter().filter(|item| supply::is_free(item, requested)).count());
    let devices = if total == 1 { "device" } else { "devices" };
    let sentence = match inventory::unseen_claims(snapshot) {
        None => text!("Matches {total} {devices}, {free} free", "匹配 {total} 个设备，其中 {free} 个空闲"),
        Some(Text { en, zh }) => text!("Matches {total} {devices}. {en}", "匹配 {total} 个设备。{zh}"),
    };
    let shortage = Supply::new(requested, items).shortage().filter(|_| !is_class);
    [Reason::new(Cause::Count, sentence)].into_iter().chain(shortage).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::kube::views::ExactDeviceRequest;

    #[test]
    fn a_draft_larger_than_kubernetes_takes_is_refused() {
        let refusal =
            |draft| check_size(&RequestedDevices::of(String::new(), ExactDeviceRequest::of(&draft))).unwrap_err().en;
        assert!(refusal(json!({"tolerations": vec![json!({}); 17]})).contains("16 tolerations"));
        assert!(refusal(json!({"deviceClassName": "a".repeat(254)})).contains("253 characters"));
    }
}
