//! A quota that is used up, as evidence of why an object is missing.

use crate::base::text::Text;
use crate::features::problems::context::Context;
use crate::kube::requests::thousandths;
use crate::kube::resources::{QUOTAS, VOLUME_CLAIMS};
use crate::kube::views::ResourceQuota;
use crate::text;

pub fn used_up(context: &Context, resource: &str) -> Option<Text> {
    let counts = |key: &str| {
        key.trim_start_matches("count/") == resource || (resource == VOLUME_CLAIMS && key == "requests.storage")
    };
    context.snapshot.peek(QUOTAS, Some(context.namespace))?.iter().find_map(|row| {
        let (object, name) = (context.object(row), &row.name);
        let status = ResourceQuota::of(&object).status();
        status.hard().iter().filter(|(key, _)| counts(key)).find_map(|(key, limit)| {
            let used = status.used().get(key).filter(|used| thousandths(used) >= thousandths(limit))?;
            Some(text!(
                "The quota {name} admits no more: {used} of {key} is used, of a limit of {limit}.",
                "资源配额 {name} 已用尽：{key} 的上限为 {limit}，已使用 {used}。"
            ))
        })
    })
}
