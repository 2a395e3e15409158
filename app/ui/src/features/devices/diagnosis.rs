//! At the top of a claim's page: why it is not allocated, or why its pods cannot use it.

use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::devices::report::DiagnosisQuery;
use leptos::prelude::*;

use super::reasons::reason_list;
use crate::runtime::live;
use crate::widgets::{Card, StaleNotice};

/// A failure to read the claim is the whole page's, so it is not told again here.
pub fn diagnosis(claim: ObjectRef) -> AnyView {
    let query = DiagnosisQuery(claim.clone());
    let feed = live::follow(move || Some(query.clone()));
    let card = move || {
        let found = feed.get().ready().filter(|found| !found.reasons.is_empty())?;
        let title = match found.allocated {
            true => t!("Can its pods use the devices?", "容器组能否使用这些设备？"),
            false => t!("Why is this claim not allocated?", "此声明为什么还未分配？"),
        };
        let stale = found.stale.clone().map(|freshness| view! { <StaleNotice freshness=freshness /> });
        let reasons = reason_list(&found.reasons, &claim);
        Some(view! { <Card title=title><div class="card-body stack">{stale}{reasons}</div></Card> })
    };
    card.into_any()
}
