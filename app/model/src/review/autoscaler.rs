//! Whether an autoscaler will overrule a number of replicas.

use crate::base::text::Text;
use crate::kube::views::HorizontalPodAutoscaler;
use crate::text;

/// The warning for scaling by hand, if `autoscaler` sets the count of the workload with this kind and name.
pub fn autoscaler_notice(autoscaler: HorizontalPodAutoscaler, kind: &str, name: &str) -> Option<Text> {
    let target = autoscaler.spec().scale_target_ref();
    let (owner, max) = (autoscaler.metadata().name(), autoscaler.spec().max_replicas());
    let min = autoscaler.spec().min_replicas().unwrap_or(1);
    (target.kind() == kind && target.name() == name).then(|| {
        text!(
            "The autoscaler {owner} owns the count, between {min} and {max}, and will overrule yours. A count of 0 switches it off.",
            "副本数由自动伸缩 {owner} 在 {min} 到 {max} 之间控制，它会覆盖您设置的值。设为 0 则会停用它。"
        )
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_autoscaler_of_a_namesake_of_another_kind_is_no_reason_to_warn() {
        let autoscaler = json!({"spec": {"scaleTargetRef": {"kind": "Deployment", "name": "web"}, "maxReplicas": 5}});
        let autoscaler = HorizontalPodAutoscaler::of(&autoscaler);
        assert!(autoscaler_notice(autoscaler, "Deployment", "web").unwrap().en.contains("between 1 and 5"));
        assert_eq!(autoscaler_notice(autoscaler, "StatefulSet", "web"), None);
    }
}
