//! Pod scheduling readiness: the pods that scheduling gates hold.

use kubridge_model::base::pages::PageId;
use kubridge_model::kinds::GATED_PODS;
use kubridge_model::kube::gates;
use leptos::prelude::*;

use crate::list;
use crate::runtime::language::Localize;
use crate::widgets::{EmptyState, Icon};

pub fn page() -> AnyView {
    list::filtered_page(&GATED_PODS, gates::COLUMN, PageId::Gates.title().localize(), empty)
}

fn empty() -> AnyView {
    view! {
        <EmptyState shape=Icon::CHECK title=t!("No pod is held by a gate", "没有被调度门拦住的容器组")>
            <p>{t!(
                "A pod that is created with scheduling gates waits here until each of them is released.",
                "带调度门创建的容器组会在这里等待，直到每个调度门都被放行。"
            )}</p>
        </EmptyState>
    }
    .into_any()
}
