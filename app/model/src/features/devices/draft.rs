//! How many devices a form's draft matches.

use super::claim::{ClaimRequest, Demand, RequestedDevices};
use super::diagnosis;
use super::matching::Matcher;
use super::obstacle::Obstacle;
use super::reason::{Cause, Reason};
use crate::base::text::Text;
use crate::text;

/// Kubernetes takes no more in one request.
const MAX_SELECTORS: usize = 32;
const MAX_TOLERATIONS: usize = 16;
const MAX_CAPACITIES: usize = 32;
const MAX_NAME_BYTES: usize = 253;

/// No API server has judged a draft, so its limits are checked here.
pub fn check_size(requested: &RequestedDevices) -> Result<(), Text> {
    if requested.selectors.len() > MAX_SELECTORS {
        Err(text!("Use at most {MAX_SELECTORS} selectors.", "最多只能使用 {MAX_SELECTORS} 个选择器。"))
    } else if requested.tolerations.len() > MAX_TOLERATIONS {
        Err(text!("Use at most {MAX_TOLERATIONS} tolerations.", "最多只能使用 {MAX_TOLERATIONS} 个容忍。"))
    } else if requested.capacity.len() > MAX_CAPACITIES {
        Err(text!("A device has at most {MAX_CAPACITIES} capacities.", "一个设备最多有 {MAX_CAPACITIES} 种容量。"))
    } else if requested.class.len() > MAX_NAME_BYTES {
        Err(text!(
            "A class's name has at most {MAX_NAME_BYTES} characters.",
            "设备类的名称最多 {MAX_NAME_BYTES} 个字符。"
        ))
    } else {
        Ok(())
    }
}

pub fn count(requested: RequestedDevices, matcher: &Matcher) -> Vec<Reason> {
    let (snapshot, is_class) = (matcher.snapshot, requested.class.is_empty());
    let items = match if is_class {
        matcher.of_class("", &requested.selectors)
    } else {
        matcher.of_request(&requested, &|_| true)
    } {
        Ok(items) => items,
        Err(reason) => return vec![*reason],
    };
    let usable = items.iter().filter(|item| Obstacle::on_any_node(item, &requested, snapshot).is_none());
    let free = usable.clone().filter(|item| item.holdings.is_empty()).count();
    let shared = usable.filter(|item| item.has_its_counters()).count();
    let (total, devices) = (items.len(), if items.len() == 1 { "device" } else { "devices" });
    let sentence = match &snapshot.unseen {
        None if shared == 0 => {
            text!("Matches {total} {devices}, {free} free", "匹配 {total} 个设备，其中 {free} 个空闲")
        }
        None => text!(
            "Matches {total} {devices}, {free} free, {shared} shared with enough left",
            "匹配 {total} 个设备，其中 {free} 个空闲，{shared} 个已共享且余量足够"
        ),
        Some(Text { en, zh }) => text!("Matches {total} {devices}. {en}", "匹配 {total} 个设备。{zh}"),
    };
    let mut reasons = vec![Reason::new(Cause::Count, sentence)];
    if !is_class {
        let request = ClaimRequest { name: String::new(), alternatives: vec![requested] };
        let found = diagnosis::of_devices(&Demand { requests: vec![request], ..Demand::default() }, None, matcher);
        reasons.extend(found.into_iter().filter(|reason| !matches!(reason.cause, Cause::Enough | Cause::NotRead)));
    }
    reasons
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
