//! How an object fares.

use serde::{Deserialize, Serialize};

use crate::base::text::Label;

/// In the order of "unhealthy first".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Health {
    Failing,
    Warning,
    Converging,
    Healthy,
    /// The kind has no notion of health, or the object has finished its work.
    #[default]
    Neutral,
}

impl Health {
    /// The health of `ready` pods out of `desired`. Nothing desired comes first, or 0/0 would pass for healthy.
    pub fn of_ratio(ready: i64, desired: i64) -> Self {
        match (ready, desired) {
            (_, 0) => Self::Warning,
            (0, _) => Self::Failing,
            _ if ready == desired => Self::Healthy,
            _ => Self::Converging,
        }
    }

    pub const fn label(self) -> Label {
        match self {
            Self::Failing => Label("Failing", "异常"),
            Self::Warning => Label("Needs attention", "需关注"),
            Self::Converging => Label("Converging", "收敛中"),
            Self::Healthy => Label("Healthy", "健康"),
            Self::Neutral => Label("Idle", "空闲"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readiness_has_four_colours_and_nothing_desired_is_not_green() {
        let cases =
            [(3, 3, Health::Healthy), (0, 3, Health::Failing), (0, 0, Health::Warning), (2, 3, Health::Converging)];
        for (ready, desired, health) in cases {
            assert_eq!(Health::of_ratio(ready, desired), health, "{ready}/{desired}");
        }
    }
}
