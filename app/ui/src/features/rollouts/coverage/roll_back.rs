//! Rolling back the nodes of a node-by-node update that has not ended well.

use kubridge_api::rollouts::{compare_revisions, plan_node_rollback};
use kubridge_model::actions::Rights;
use kubridge_model::base::error::Error;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::features::rollouts::coverage::canary::NodeRollback;
use kubridge_model::kinds::Action;
use kubridge_model::kinds::operations::OperationRequest;
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::PODS;
use kubridge_model::operations::{ItemState, OperationDetail};
use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::operations::Launch;
use crate::widgets::editor::DiffEditor;
use crate::widgets::{Dialog, ErrorNotice, GuardedButton, Icon, Loading, dialog, icon};

/// With the pod templates before and after, as YAML.
type Plan = (NodeRollback, [String; 2]);

pub fn follow_ups(OperationDetail { operation, options, .. }: &OperationDetail) -> AnyView {
    let undone = serde_json::from_value::<NodeRollback>(options.clone()).ok().map(|rollback| rollback.update);
    if operation.has_succeeded() || (undone.is_none() && operation.count(ItemState::NotSent) == operation.total()) {
        return ().into_any();
    }
    let (id, place) = (undone.unwrap_or_else(|| operation.id.clone()), operation.object.clone());
    let needs = Action::Edit.rights(&place, false).and(Rights::to(Verb::Delete, &place.sibling(PODS, "")));
    let press = Callback::new(move |()| {
        let (id, place) = (id.clone(), place.clone());
        dialog::open(move |close| confirmation(id.clone(), place.clone(), close));
    });
    view! { <GuardedButton needs=needs on_press=press>{icon(Icon::RESTART)}{t!("Roll back these nodes", "回滚这些节点")}</GuardedButton> }.into_any()
}

async fn plan(id: String, place: ObjectRef) -> Result<Plan, Error> {
    let rollback = plan_node_rollback(id).await?;
    let templates = compare_revisions(place, [rollback.from.name.clone(), rollback.to.name.clone()]).await?;
    Ok((rollback, templates))
}

fn confirmation(id: String, place: ObjectRef, close: Callback<()>) -> AnyView {
    let (launch, planned, clusters) = (Launch::default(), RwSignal::new(None), vec![place.cluster.clone()]);
    spawn_local(async move { _ = planned.try_set(Some(plan(id, place).await)) });
    let form = move || match planned.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(error)) => view! { <ErrorNotice error=error /> }.into_any(),
        Some(Ok((NodeRollback { daemon_set, from, to, at_once, nodes, .. }, [before, after]))) => {
            let (name, from, to, nodes) =
                (daemon_set.object.qualified_name(), from.number, to.number, nodes.join(", "));
            let words = t!(
                "The template of {name} goes back from revision {from} to {to}. Then the pods of these nodes are replaced, {at_once} at a time: {nodes}. Other nodes keep their pods.",
                "{name} 的模板将从版本 {from} 恢复为版本 {to}。随后替换这些节点上的容器组，每批 {at_once} 个：{nodes}。其他节点的容器组保持不变。"
            );
            let label = t!("Pod templates", "容器组模板");
            untrack(|| {
                view! { <p>{words}</p><DiffEditor before=before after=RwSignal::new(after) read_only=true label=label /> }.into_any()
            })
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if let Some(Ok((rollback, _))) = planned.get_untracked() {
            launch.start(OperationRequest::RollBackNodes(rollback));
        }
    };
    let is_ready = Signal::derive(move || planned.with(|plan| matches!(plan, Some(Ok(_)))));
    view! {
        <Dialog title=t!("Roll back nodes", "回滚节点") class="wide steady" clusters=clusters on_close=close>
            <form on:submit=submit>{launch.body(form.into_any())}{launch.footer(t!("Confirm", "确定"), true, is_ready, close)}</form>
        </Dialog>
    }
    .into_any()
}
