//! Following a workload's rollout.

use kubridge_model::features::rollouts::WorkloadRef;
use kubridge_model::features::rollouts::panel::{Rollout, RolloutQuery};
use kubridge_model::kube::views::RollingWorkload;
use leptos::prelude::*;

use crate::detail::Subject;
use crate::runtime::live;
use crate::runtime::live::Feed;

/// The panels of one page follow the same topic, which travels once.
#[derive(Clone, Copy)]
pub struct RolloutFeed(pub Memo<Feed<Rollout>>);

impl RolloutFeed {
    pub fn new(subject: &Subject) -> Self {
        let workload = WorkloadRef::of(&subject.target.object, RollingWorkload::of(&subject.object.get_untracked()));
        Self(live::follow(move || Some(RolloutQuery(workload.clone()))))
    }

    /// One part of the rollout. What is drawn from it stays as it is, focus and all, while other parts change.
    pub fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&Rollout) -> T) -> Memo<Option<T>> {
        Memo::new(move |_| self.0.with(Feed::ready).map(|rollout| pick(&rollout)))
    }
}
