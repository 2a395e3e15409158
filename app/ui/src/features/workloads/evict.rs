//! Evicting pods, with a mark on those that nothing will recreate.

use kubridge_model::actions::delete::Presence;
use kubridge_model::actions::{ActionSpec, WriteAction};
use kubridge_model::base::resource::Target;
use kubridge_model::features::workloads::actions::evict::{Evict, unmanaged};
use leptos::prelude::*;

use crate::actions::{Confirmation, Selection, notices, presence, same_for_each, target_list};
use crate::widgets::dialog;

pub fn open(pods: Vec<Target>, selection: Option<Selection>) {
    dialog::open(move |close| {
        let (checked, total) = (presence::check(pods.clone()), pods.len());
        let mark = |(pod, found): &presence::Checked| match found {
            Ok(Presence::InCluster(remarks)) if remarks.contains(&unmanaged()) => notices::about(pod, &[unmanaged()]),
            Ok(_) => ().into_any(),
            Err(error) => {
                let unknown =
                    kubridge_model::text!("Whether it has a controller is not known.", "无法得知它是否有控制器。");
                notices::about(pod, &[unknown.then(error.message.clone())])
            }
        };
        let words = t!(
            "A pod is stopped and deleted, unless a disruption budget forbids it.",
            "除非中断预算不允许，容器组将被停止并删除。"
        );
        let marks = move || checked.with(|all| all.iter().map(mark).collect_view());
        let confirmation = Confirmation {
            title: Evict::LABEL,
            wide: false,
            plan: Signal::stored(Some(same_for_each(&pods, &Evict.into()))),
            ready: Signal::derive(move || checked.with(Vec::len) == total),
            body: view! { <p>{words}</p>{marks}{target_list(&pods)} }.into_any(),
            outcome: Evict::DONE,
        };
        confirmation.show(selection, close)
    });
}
