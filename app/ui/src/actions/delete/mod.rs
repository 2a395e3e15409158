//! Deleting: one object by typing its name, or a selection by typing how many it holds.

mod confirmation;
mod selection;

use kubridge_model::actions::WriteAction;
use kubridge_model::actions::delete::Delete;
use kubridge_model::base::resource::Target;
use kubridge_model::base::route::Route;
use kubridge_model::kinds::deletion_notices;
use leptos::prelude::*;

use self::confirmation::Confirmation;
use self::selection::DeleteSelection;
use super::batch::Batch;
use super::{OnDone, notices};
use crate::runtime::language::Localize;
use crate::runtime::{live, router, scope};
use crate::widgets::{Dialog, toast};

#[component]
pub fn DeleteDialog(targets: Vec<Target>, batch: Option<OnDone>, close: Callback<()>) -> impl IntoView {
    match (batch, targets.first().cloned()) {
        (None, Some(target)) => view! { <DeleteOne target=target close=close /> }.into_any(),
        (done, _) => view! { <DeleteSelection targets=targets done=done close=close /> }.into_any(),
    }
}

#[component]
fn DeleteOne(target: Target, close: Callback<()>) -> impl IntoView {
    let object = target.object.clone();
    let (name, resource) = (object.name.clone(), object.resource.clone());
    let (feed, clusters) = (live::follow_object(object.clone()), vec![object.cluster.clone()]);
    let batch = Batch::new(vec![target]);
    let own = resource.clone();
    let warnings = move || feed.get().ready().map(|state| notices::warnings(&deletion_notices(&own, &state.object)));
    Effect::new(move || {
        if batch.succeeded() {
            let name = object.qualified_name();
            toast::success(t!("Deleted {name}.", "已删除 {name}。"));
            if untrack(router::route) == Route::detail(&object) {
                router::replace(&untrack(scope::current).href(&Route::List(object.resource.clone())));
            }
            close.run(());
        }
    });
    view! {
        <Dialog title=t!("Delete {name}", "删除 {name}") clusters=clusters on_close=close>
            <Confirmation batch=batch resource=resource expected=name done=None close=close>
                {batch.view(Delete::DONE.localize())}
                {warnings}
            </Confirmation>
        </Dialog>
    }
}
