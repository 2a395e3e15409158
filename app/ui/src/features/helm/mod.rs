//! Helm's releases: their list, a release's page, and the link from an object to its release.

mod drift;
mod history;
mod list;
mod release;
mod texts;

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::helm;
use kubridge_model::kube::views::Object;
use kubridge_model::list::row::Cell;

pub use self::list::page;
pub use self::release::release_page;

/// For the summary on an object's page.
pub fn managed_by(place: &ObjectRef, object: Object) -> Option<(String, Cell)> {
    Some((t!("Managed by", "管理者"), helm::link(&helm::release_of(&place.cluster, object)?)))
}
