//! Picking nodes under `OnDelete`, and starting their update.

use kubridge_api::rollouts::pick_nodes;
use kubridge_model::actions::Rights;
use kubridge_model::base::resource::Target;
use kubridge_model::features::rollouts::coverage::canary::{Canary, CanaryNode, NodeChoice};
use kubridge_model::features::rollouts::coverage::grid::{Coverage, NodeState};
use kubridge_model::form::Format;
use kubridge_model::kinds::operations::{LASTING, OperationRequest};
use kubridge_model::kube::access::Verb;
use kubridge_model::kube::resources::PODS;
use kubridge_model::operations::OperationsQuery;
use leptos::ev::SubmitEvent;
use leptos::prelude::*;

use super::state::part;
use crate::operations::Launch;
use crate::runtime::language::Localize;
use crate::runtime::live;
use crate::runtime::live::Feed;
use crate::widgets::{Dialog, GuardedButton, LatestTask, dialog, toast};

#[derive(Clone, Copy)]
pub struct NodePicker {
    target: StoredValue<Target>,
    feed: Memo<Feed<Coverage>>,
    /// Whether nodes can be picked now.
    open: Memo<bool>,
    picks: RwSignal<Vec<CanaryNode>>,
    choosing: LatestTask,
}

impl NodePicker {
    pub fn new(target: Target, feed: Memo<Feed<Coverage>>) -> Self {
        let uid = target.uid.clone();
        let operations = live::follow(move || Some(OperationsQuery::About(uid.clone())));
        let is_running = move || {
            let all = operations.get().ready().unwrap_or_default();
            all.operations.iter().any(|one| one.is_running() && LASTING.contains(&one.kind.as_str()))
        };
        let due = part(feed, |all| {
            let old = all.counts[NodeState::Old as usize] > 0 || all.tiles.iter().any(|tile| tile.pick.is_some());
            old && all.canary_revision.is_some()
        });
        let open = Memo::new(move |_| due.get() == Some(true) && !is_running());
        Self {
            target: StoredValue::new(target),
            feed,
            open,
            picks: RwSignal::default(),
            choosing: LatestTask::default(),
        }
    }

    pub fn checkbox(self, pick: CanaryNode) -> AnyView {
        let (node, own) = (pick.node.clone(), pick.clone());
        let label = t!("Pick {node}", "选择 {node}");
        let checked = move || self.picks.with(|picks| picks.iter().any(|pick| pick.node == node));
        let toggle = move |event| self.set_picked(&own, event_target_checked(&event));
        view! { <input type="checkbox" aria-label=label hidden=move || !self.open.get() prop:checked=checked on:change=toggle /> }.into_any()
    }

    fn set_picked(self, pick: &CanaryNode, picked: bool) {
        self.picks.update(|picks| {
            picks.retain(|other| other.node != pick.node);
            picks.extend(picked.then(|| pick.clone()));
        });
    }

    pub fn view(self) -> AnyView {
        let [at_once, soak] = ["1", "0"].map(|first| RwSignal::new(first.to_owned()));
        let needs = Rights::to(Verb::Delete, &self.target.get_value().object.sibling(PODS, ""));
        let picked = move || match self.picks.with(Vec::len) {
            0 => t!("Pick the nodes to update next.", "请选择接下来要更新的节点。"),
            count => t!("Picked: {count}", "已选择 {count} 个"),
        };
        let start = Callback::new(move |()| self.confirm(&at_once.get_untracked(), &soak.get_untracked()));
        let toolbar = move || {
            view! {
                <div class="canary stack" role="group" aria-label=t!("Node-by-node update", "逐节点更新")>
                    {self.choices()}
                    <div class="row">
                        <strong role="status">{picked}</strong>
                        <span class="spacer"></span>
                        <label class="row">{t!("At a time", "每批数量")}<input inputmode="numeric" bind:value=at_once /></label>
                        <label class="row">{t!("Soak after each batch (s)", "每批后观察（秒）")}<input inputmode="numeric" bind:value=soak /></label>
                        <GuardedButton needs=needs.clone() on_press=start class="button primary">{t!("Update picked nodes", "更新所选节点")}</GuardedButton>
                    </div>
                </div>
            }
        };
        (move || self.open.get().then(|| untrack(&toolbar))).into_any()
    }

    fn choices(self) -> AnyView {
        let (percent, labels) = (RwSignal::new("10".to_owned()), RwSignal::new(String::new()));
        let pick_page = move |_| {
            let coverage = self.feed.get_untracked().ready();
            let picks = coverage.iter().flat_map(|all| &all.tiles).filter_map(|tile| tile.pick.as_ref());
            picks.for_each(|pick| self.set_picked(pick, true));
        };
        let by_percent = move |event: SubmitEvent| {
            event.prevent_default();
            match Format::Range(1, 100).parse(percent.get_untracked().trim().trim_end_matches(['%', '％'])) {
                Ok(share) => self.choose(NodeChoice::Percent(share.as_u64().unwrap_or_default() as u8)),
                Err(why) => toast::failure(why.localize()),
            }
        };
        let by_labels = move |event: SubmitEvent| {
            event.prevent_default();
            self.choose(NodeChoice::Labels(labels.get_untracked()));
        };
        view! {
            <div class="row">
                <button type="button" class="button small" on:click=move |_| self.choose(NodeChoice::First)>{t!("Pick the first node", "选择第一个节点")}</button>
                <form class="row" on:submit=by_percent>
                    <input inputmode="numeric" required aria-label=t!("Percentage", "百分比") bind:value=percent />
                    <button class="button small">{t!("Pick this percentage", "按百分比选择")}</button>
                </form>
                <form class="row" on:submit=by_labels>
                    <input class="selector" required spellcheck="false" placeholder="zone=a" aria-label=t!("Node labels", "节点标签") bind:value=labels />
                    <button class="button small">{t!("Pick by label", "按标签选择")}</button>
                </form>
                <button type="button" class="button small quiet" on:click=pick_page>{t!("Pick all shown", "全选本页")}</button>
                <button type="button" class="button small quiet" on:click=move |_| self.picks.set(Vec::new())>{t!("Clear", "清除")}</button>
            </div>
        }
        .into_any()
    }

    /// It takes the place of the picks so far.
    fn choose(self, choice: NodeChoice) {
        let asked = pick_nodes(self.target.get_value().object, choice);
        self.choosing.spawn(async move {
            match asked.await {
                Ok(picks) if picks.is_empty() => {
                    toast::failure(t!("No such node has an old pod.", "没有符合条件且运行旧容器组的节点。"))
                }
                Ok(picks) => _ = self.picks.try_set(picks),
                Err(error) => toast::failure(error.0.message.localize()),
            }
        });
    }

    fn confirm(self, at_once: &str, soak: &str) {
        // What is no number is refused below, with the field's name.
        let number = |typed| Format::COUNT.parse(typed).map_or(-1, |number| number.as_i64().unwrap_or_default());
        let canary = Canary {
            daemon_set: self.target.get_value(),
            revision: self.feed.get_untracked().ready().and_then(|all| all.canary_revision.clone()).unwrap_or_default(),
            at_once: number(at_once).try_into().unwrap_or_default(),
            soak_seconds: number(soak),
            picks: self.picks.get_untracked(),
        };
        match canary.check() {
            Ok(()) => dialog::open(move |close| self.confirmation(canary.clone(), close)),
            Err(error) => toast::failure(error.message.localize()),
        }
    }

    fn confirmation(self, canary: Canary, close: Callback<()>) -> AnyView {
        let (place, at_once, soak) = (&canary.daemon_set.object, canary.at_once, canary.soak_seconds);
        let (name, cluster) = (place.qualified_name(), &place.cluster);
        let words = t!(
            "These pods of {name} in cluster {cluster} are deleted in this order, {at_once} at a time, and come back with the current revision. Each batch waits until every new pod has been available for {soak} s. The update stops at the first failure.",
            "将按以下顺序删除集群 {cluster} 中 {name} 的这些容器组，每批 {at_once} 个，随后以当前版本重建。所有新容器组持续可用 {soak} 秒后才会开始下一批。遇到首次失败时，更新即停止。"
        );
        let item =
            |pick: &CanaryNode| view! { <li>{pick.node.clone()}<code class="muted">{pick.pod.clone()}</code></li> };
        let form = view! { <p>{words}</p><ol class="targets" tabindex="0">{canary.picks.iter().map(item).collect_view()}</ol> }.into_any();
        let launch = Launch::default();
        Effect::new(move |_| launch.is_started().then(|| self.picks.try_set(Vec::new())).is_some());
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            launch.start(OperationRequest::UpdateNodes(canary.clone()));
        };
        view! {
            <Dialog title=t!("Update node by node", "逐节点更新") class="steady" on_close=close>
                <form on:submit=submit>{launch.body(form)}{launch.footer(t!("Confirm", "确定"), true, Signal::stored(true), close)}</form>
            </Dialog>
        }
        .into_any()
    }
}
