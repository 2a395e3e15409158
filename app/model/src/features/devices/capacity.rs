//! A device's capacity, and how much of it a request takes. Amounts are in thousandths.

use crate::kube::quantity;
use crate::kube::requests::thousandths;
use crate::kube::views::{DeviceCapacity, NonEmpty};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capacity {
    pub name: String,
    /// As the driver wrote it.
    pub text: String,
    pub total: i128,
    policy: Option<Box<RequestPolicy>>,
}

/// The amounts that a shared device hands out.
#[derive(Clone, Debug, PartialEq, Eq)]
struct RequestPolicy {
    default: Option<i128>,
    /// Ascending. If there are any, there is no range.
    values: Vec<i128>,
    min: Option<i128>,
    max: Option<i128>,
    step: Option<i128>,
}

impl Capacity {
    pub fn of(name: &str, capacity: DeviceCapacity) -> Self {
        let (policy, amount) = (capacity.request_policy(), |text: &str| text.non_empty().map(thousandths));
        let read = || RequestPolicy {
            default: amount(policy.default_()),
            values: policy.valid_values().iter().map(thousandths).collect(),
            min: amount(policy.valid_range().min()),
            max: amount(policy.valid_range().max()),
            step: amount(policy.valid_range().step()).filter(|step| *step > 0),
        };
        let text = capacity.quantity().to_owned();
        Self { name: name.to_owned(), total: thousandths(&text), text, policy: policy.exists().then(|| read().into()) }
    }

    /// What a request gets: the next amount that the policy allows, or without one of its own the default or all.
    /// `None` if it asks for more than the policy allows.
    pub fn share(&self, requested: Option<i128>) -> Option<i128> {
        let Some(policy) = &self.policy else { return Some(requested.unwrap_or(self.total)) };
        let Some(requested) = requested else { return Some(policy.default.unwrap_or(self.total)) };
        if !policy.values.is_empty() {
            return policy.values.iter().copied().find(|value| *value >= requested);
        }
        let min = policy.min.unwrap_or_default();
        let above = requested.saturating_sub(min).max(0);
        let short_of_step = policy.step.map_or(0, |step| (-above).rem_euclid(step));
        Some(min.saturating_add(above).saturating_add(short_of_step))
            .filter(|share| policy.max.is_none_or(|max| *share <= max))
    }

    /// In the unit of the total.
    pub fn show(&self, amount: i128) -> String {
        let (_, unit) = quantity::split(&self.text);
        let number = amount as f64 / 1e3 / quantity::factor(unit).unwrap_or(1.0);
        format!("{}{}", (number * 1e3).round() / 1e3, if amount == 0 { "" } else { unit })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_request_is_rounded_up_to_what_the_policy_allows() {
        let shares = |policy, requests: [&str; 4]| {
            let capacity =
                Capacity::of("memory", DeviceCapacity::of(&json!({"value": "80Gi", "requestPolicy": policy})));
            requests.map(|one| {
                capacity.share(one.non_empty().map(thousandths)).map_or("none".into(), |share| capacity.show(share))
            })
        };
        let range = json!({"default": "10Gi", "validRange": {"min": "2Gi", "step": "4Gi", "max": "30Gi"}});
        assert_eq!(shares(range, ["", "1Mi", "7Gi", "31Gi"]), ["10Gi", "2Gi", "10Gi", "none"]);
        let values = json!({"default": "8Gi", "validValues": ["8Gi", "16Gi"]});
        assert_eq!(shares(values, ["", "8Gi", "9Gi", "17Gi"]), ["8Gi", "8Gi", "16Gi", "none"]);
        assert_eq!(shares(json!(null), ["", "512Mi", "0", "100Gi"]), ["80Gi", "0.5Gi", "0", "100Gi"]);
    }
}
