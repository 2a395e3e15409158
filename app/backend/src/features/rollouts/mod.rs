//! Rollouts and node coverage: gathering what `model`'s rules need, and the writes that they lead to.

mod canary;
mod follow;
mod history;
mod sources;
mod wait;

pub use self::canary::advance_canary;
pub use self::follow::forecast;
pub(crate) use self::follow::{follow, follow_coverage};
pub use self::history::{plan_rollback, revision_templates, set_paused};
pub(crate) use self::wait::await_rollout;

use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::Workload;
use kubridge_model::text;

/// Refuses an object that is none of the `allowed` kinds.
fn workload(place: &ObjectRef, allowed: &[Workload]) -> Result<Workload, Error> {
    Workload::of(&place.resource).filter(|found| allowed.contains(found)).ok_or_else(|| {
        let allowed = allowed.iter().map(|workload| workload.resource()).collect::<Vec<_>>().join(", ");
        let resource = &place.resource;
        Error::invalid(text!(
            "This applies to {allowed}, and not to {resource}.",
            "此操作适用于 {allowed}，不适用于 {resource}。"
        ))
    })
}
