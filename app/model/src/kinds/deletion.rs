//! What to say before one object is deleted. It stands apart from the kinds' entries, which are in the first download.

use serde_json::Value;

use crate::base::text::Text;
use crate::features::devices;
use crate::features::workloads::actions::evict;
use crate::kube::dra;
use crate::kube::resources::PODS;
use crate::kube::views::{Object, ResourceClaim};
use crate::review;

/// Who holds the object, and who will make it again.
pub fn deletion_notices(resource: &str, object: &Value) -> Vec<Text> {
    let held = match resource {
        dra::CLAIMS => devices::in_use_warning(ResourceClaim::of(object)),
        PODS if !Object::of(object).metadata().controller().exists() => Some(evict::unmanaged()),
        _ => None,
    };
    held.into_iter().chain(review::managers(Object::of(object))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_held_claim_is_warned_of_as_an_item_of_a_list_too_which_has_no_api_version() {
        let item = json!({"status": {"reservedFor": [{"name": "web-0"}]}});
        assert!(deletion_notices(dra::CLAIMS, &item)[0].en.contains("held by web-0"));
        assert_eq!(deletion_notices("widgets.example.test", &item), []);
    }
}
