//! A workload's rollout: how far it is, why it is stuck, and how to go back. The server works all of it out.

mod compare;
pub mod coverage;
mod description;
mod gaps;
mod history;
mod obstacles;
mod picture;
mod progress;
mod rollback;
mod timeline;

use kubridge_model::base::route::{Query, Route};
use kubridge_model::features::rollouts::WorkloadRef;
use kubridge_model::features::rollouts::panel::Rollout;
use kubridge_model::features::rollouts::scene::Link;
use kubridge_model::topics::Topic;
use leptos::prelude::*;

pub use self::description::DescriptionPanel;
pub(crate) use self::gaps::{gap_notices, gaps_badge};
pub use self::history::HistoryPanel;
pub use self::progress::RolloutPanel;
use crate::detail::Subject;
use crate::runtime::language::Say;
use crate::runtime::live::Feed;
use crate::runtime::{live, router};

/// The panels of one page follow the same topic, which travels once.
#[derive(Clone, Copy)]
struct Followed(Memo<Feed<Rollout>>);

impl Followed {
    fn new(subject: &Subject) -> Self {
        let workload = WorkloadRef::of(&subject.target.object, &subject.object.get_untracked());
        Self(live::follow(move || Some(Topic::Rollout(workload.clone()))))
    }

    /// One part of the rollout. What is drawn from it stays as it is, focus and all, while other parts change.
    fn part<T: PartialEq + Send + Sync + 'static>(self, pick: fn(&Rollout) -> T) -> Memo<Option<T>> {
        Memo::new(move |_| self.0.with(Feed::ready).map(|rollout| pick(&rollout)))
    }
}

fn link_view(link: &Link) -> AnyView {
    if link.path.is_empty() {
        return link.label.say().into_any();
    }
    let (path, query) = link.path.split_once('?').unwrap_or((&link.path, ""));
    view! { <a href=router::href(&Route::parse(path), Query::parse(query))>{link.label.say()}</a> }.into_any()
}
