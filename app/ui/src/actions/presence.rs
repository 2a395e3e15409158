//! Checking a dialog's targets against the cluster, since a row can outlive its object.

use futures::StreamExt;
use kubridge_api::actions;
use kubridge_model::actions::delete::Presence;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::Target;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::batch::AT_ONCE;

pub type Checked = (Target, Result<Presence, Error>);

/// It grows with each answer, in the order of the targets.
pub fn check(targets: Vec<Target>) -> RwSignal<Vec<Checked>> {
    let checked = RwSignal::new(Vec::new());
    let checks = futures::stream::iter(targets).take_while(move |_| std::future::ready(!checked.is_disposed()));
    let checks =
        checks.map(async |target: Target| (target.clone(), actions::check_presence(target).await.map_err(Error::from)));
    spawn_local(checks.buffered(AT_ONCE).for_each(move |one| {
        checked.try_update(|all| all.push(one));
        std::future::ready(())
    }));
    checked
}
