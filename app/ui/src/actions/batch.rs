//! What the dialogs of actions on one or several objects share.

use kubridge_model::base::resource::Target;
use kubridge_model::kinds::ActionRequest;
use leptos::prelude::*;

use crate::operations::Launch;

/// How many of a dialog's questions are asked at a time. It leaves the browser's other connections to the streams.
pub const AT_ONCE: usize = 3;

/// What a press will send to each target.
pub type Plan = Vec<(Target, ActionRequest)>;

/// The list whose selected rows are an action's targets.
#[derive(Clone, Copy)]
pub struct Selection {
    pub clear: Callback<()>,
    /// Whether they are all on the page that is shown.
    pub is_in_sight: bool,
}

pub fn same_for_each(targets: &[Target], request: &ActionRequest) -> Plan {
    targets.iter().map(|target| (target.clone(), request.clone())).collect()
}

/// It clears the selection once it has started.
pub fn launch(selection: Option<Selection>) -> Launch {
    let launch = Launch::default();
    Effect::new(move |_| selection.filter(|_| launch.is_started()).and_then(|selection| selection.clear.try_run(())));
    launch
}

/// The targets, each with its cluster.
pub fn target_list(targets: &[Target]) -> AnyView {
    let item = |Target { object, .. }: &Target| {
        view! { <li><strong>{object.qualified_name()}</strong><span class="badge">{object.cluster.clone()}</span></li> }
    };
    view! { <ul class="targets" tabindex="0">{targets.iter().map(item).collect_view()}</ul> }.into_any()
}

/// For a dialog's marks. A list can span more clusters than its action touches.
pub fn clusters_of(targets: &[Target]) -> Vec<String> {
    targets.iter().map(|target| target.object.cluster.clone()).collect()
}
