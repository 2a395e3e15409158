//! Deleting: one object by typing its name, or a selection by typing how many it holds.

mod confirmation;
mod selection;

use kubridge_model::base::resource::Target;
use kubridge_model::base::route::Route;
use kubridge_model::kinds::deletion_notices;
use leptos::prelude::*;

use self::confirmation::Confirmation;
use self::selection::DeleteSelection;
use super::{Selection, notices, target_list};
use crate::operations::Launch;
use crate::runtime::{live, router, scope};
use crate::widgets::{Dialog, toast};

#[component]
pub fn DeleteDialog(targets: Vec<Target>, batch: Option<Selection>, close: Callback<()>) -> impl IntoView {
    match (batch, targets.first().cloned()) {
        (None, Some(target)) => view! { <DeleteOne target=target close=close /> }.into_any(),
        (selection, _) => view! { <DeleteSelection targets=targets selection=selection close=close /> }.into_any(),
    }
}

#[component]
fn DeleteOne(target: Target, close: Callback<()>) -> impl IntoView {
    let object = target.object.clone();
    let (name, resource) = (object.name.clone(), object.resource.clone());
    let (feed, clusters) = (live::follow_object(object.clone()), vec![object.cluster.clone()]);
    let (launch, targets) = (Launch::default(), vec![target]);
    let listed = target_list(&targets);
    let warnings =
        move || feed.get().ready().map(|state| notices::warnings(&deletion_notices(&resource, &state.object)));
    Effect::new(move || {
        if launch.has_succeeded() {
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
            <Confirmation launch=launch targets=targets is_batch=false expected=name close=close>
                {listed}
                {warnings}
            </Confirmation>
        </Dialog>
    }
}
