//! On a DaemonSet's first tab: a line for each reason that keeps its pod off some nodes.

use kubridge_model::features::rollouts::WorkloadRef;
use kubridge_model::features::rollouts::coverage::grid::{CoverageQuery, NodeState};
use kubridge_model::kube::views::RollingWorkload;
use leptos::prelude::*;

use super::reasons::reason_list;
use super::state::{TAB, part};
use crate::detail::Subject;
use crate::runtime::{live, router};
use crate::widgets::Notice;

pub fn exclusions(Subject { target, object }: Subject) -> AnyView {
    let daemon_set = WorkloadRef::of(&target.object, RollingWorkload::of(&object.get_untracked()));
    let query = CoverageQuery { daemon_set, only: Some(NodeState::Excluded), search: String::new(), page: 0 };
    let reasons = part(live::follow(move || Some(query.clone())), |all| all.reasons.clone());
    let view = move || {
        let reasons = reasons.get().filter(|reasons| !reasons.is_empty())?;
        let link = view! { <a href=|| TAB.href(router::query())>{t!("Show the nodes", "查看节点")}</a> };
        Some(view! { <div class="excluded"><Notice>{reason_list(&reasons)}{link}</Notice></div> })
    };
    view.into_any()
}
