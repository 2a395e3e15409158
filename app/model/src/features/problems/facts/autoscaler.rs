//! What is kept of an autoscaler. Its measurements, which change all the time, are not.

use crate::base::resource::split_api_version;
use crate::kube::conditions::KeptCondition;
use crate::kube::views::HorizontalPodAutoscaler;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AutoscalerFacts {
    /// The API group, the kind and the name of what it scales.
    pub target: [String; 3],
    /// The resources that it measures as a share of the pods' requests.
    pub shares: Vec<String>,
    /// The condition that says why it does not scale.
    pub fault: Option<KeptCondition>,
}

impl AutoscalerFacts {
    pub fn of(autoscaler: HorizontalPodAutoscaler) -> Self {
        let target = autoscaler.spec().scale_target_ref();
        let group = split_api_version(target.api_version()).0;
        let resources = autoscaler.spec().metrics().iter().map(|metric| metric.resource());
        let shares = resources.filter(|resource| resource.target().average_utilization().is_some());
        let conditions = ["AbleToScale", "ScalingActive"].map(|name| autoscaler.condition(name));
        // Scaling its target to zero is how one switches an autoscaler off.
        let fault = conditions.into_iter().find(|one| one.is_false() && one.reason() != "ScalingDisabled");
        Self {
            target: [group, target.kind(), target.name()].map(str::to_owned),
            shares: shares.map(|resource| resource.name().to_owned()).collect(),
            fault: fault.map(KeptCondition::of),
        }
    }
}
