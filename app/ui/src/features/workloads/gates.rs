//! Pod scheduling readiness: the pods that scheduling gates hold.

use kubridge_model::base::pages::PageId;
use kubridge_model::base::text::Label;
use kubridge_model::form::Draft;
use kubridge_model::kinds::GATED_PODS;
use kubridge_model::kube::gates;
use leptos::prelude::*;

use crate::form::CreatePreset;
use crate::list;
use crate::runtime::language::Localize;
use crate::runtime::router;
use crate::widgets::{EmptyState, Icon};

const PARAMETER: &str = "gate";
const GATED_POD: CreatePreset = CreatePreset {
    button: Label("Create a gated pod", "创建带调度门的容器组"),
    parameter: (PARAMETER, gates::SAMPLE),
};

pub fn page() -> AnyView {
    list::filtered_page(&GATED_PODS, gates::COLUMN, PageId::Gates.title().localize(), GATED_POD, empty)
}

/// Starts a new pod with the gate that the URL names.
pub fn prefill(draft: Draft) -> (Draft, Option<String>) {
    let query = untrack(router::query);
    let Some(gate) = query.get(PARAMETER) else { return (draft, None) };
    let draft = draft.starting_with("spec.schedulingGates", serde_json::json!([{"name": gate}]));
    let words = t!(
        "The pod starts with the scheduling gate “{gate}”. Rename it or add others under Settings.",
        "此容器组带有调度门 “{gate}”。可在“容器组设置”中改名或添加更多。"
    );
    (draft, Some(words))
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
