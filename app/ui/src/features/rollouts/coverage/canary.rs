//! Picking nodes under `OnDelete`, and driving their update. The server judges each step; the page only asks for it.

use gloo_timers::future::TimeoutFuture;
use kubridge_model::actions::Rights;
use kubridge_model::base::resource::Target;
use kubridge_model::base::text::half_width;
use kubridge_model::features::rollouts::coverage::canary::{Canary, CanaryNode};
use kubridge_model::features::rollouts::coverage::grid::{Coverage, NodeState};
use kubridge_model::kube::access::{Permission, Verb};
use kubridge_model::text;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::state::part;
use crate::runtime::language::Localize;
use crate::runtime::live::Feed;
use crate::runtime::router;
use crate::widgets::{Dialog, GuardedButton, Notice, Tone, dialog, toast};

const STEP_MILLISECONDS: u32 = 1000;

#[derive(Clone, Copy)]
pub struct NodePicker {
    target: StoredValue<Target>,
    feed: Memo<Feed<Coverage>>,
    /// Whether nodes can be picked now.
    open: Memo<bool>,
    picks: RwSignal<Vec<CanaryNode>>,
    run: RwSignal<Option<Canary>>,
    stopping: RwSignal<bool>,
}

impl NodePicker {
    pub fn new(target: Target, feed: Memo<Feed<Coverage>>) -> Self {
        let run = RwSignal::new(None::<Canary>);
        let running = Signal::derive(move || run.with(|run| run.as_ref().is_some_and(Canary::running)));
        router::guard_leaving(running);
        let due = part(feed, |all| {
            let old = all.counts[NodeState::Old as usize] > 0 || all.tiles.iter().any(|tile| tile.pick.is_some());
            old && all.canary_revision.is_some()
        });
        let open = Memo::new(move |_| due.get() == Some(true) && !running.get());
        Self {
            target: StoredValue::new(target),
            feed,
            open,
            picks: RwSignal::default(),
            run,
            stopping: RwSignal::new(false),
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
        let at_once = RwSignal::new("1".to_owned());
        let toolbar = move || self.open.get().then(|| untrack(|| self.toolbar(at_once)));
        let run = Memo::new(move |_| self.run.get());
        (move || run.get().map(|run| self.progress(&run)), toolbar).into_any()
    }

    fn toolbar(self, at_once: RwSignal<String>) -> AnyView {
        let needs = vec![Permission::new(Verb::Delete, self.target.get_value().object.sibling("pods", ""))];
        let pick_page = move |_| {
            let coverage = self.feed.get_untracked().ready();
            let picks = coverage.iter().flat_map(|all| &all.tiles).filter_map(|tile| tile.pick.as_ref());
            picks.for_each(|pick| self.set_picked(pick, true));
        };
        let picked = move || match self.picks.with(Vec::len) {
            0 => t!("Pick the nodes to update next.", "请选择接下来要更新的节点。"),
            count => t!("Picked: {count}", "已选择 {count} 个"),
        };
        let start = Callback::new(move |()| self.confirm(&at_once.get_untracked()));
        view! {
            <div class="row canary" role="group" aria-label=t!("Node-by-node update", "逐节点更新")>
                <strong>{picked}</strong>
                <button type="button" class="button small quiet" on:click=pick_page>{t!("Pick all shown", "全选本页")}</button>
                <button type="button" class="button small quiet" on:click=move |_| self.picks.set(Vec::new())>{t!("Clear", "清除")}</button>
                <span class="spacer"></span>
                <label class="row">
                    {t!("At a time", "每批数量")}
                    <input inputmode="numeric" size="3" value=at_once.get_untracked() on:input=move |event| at_once.set(event_target_value(&event)) />
                </label>
                <GuardedButton needs=Rights::any_of(needs) on_press=start class="button primary">{t!("Update picked nodes", "更新所选节点")}</GuardedButton>
            </div>
        }
        .into_any()
    }

    fn confirm(self, at_once: &str) {
        let at_once = at_once.chars().map(half_width).collect::<String>().trim().parse().unwrap_or_default();
        let revision =
            self.feed.get_untracked().ready().and_then(|all| all.canary_revision.clone()).unwrap_or_default();
        let canary = Canary::new(self.target.get_value(), revision, self.picks.get_untracked(), at_once);
        match canary.check() {
            Ok(()) => dialog::open(move |close| self.confirmation(canary.clone(), close)),
            Err(error) => toast::failure(error.message.localize()),
        }
    }

    fn confirmation(self, canary: Canary, close: Callback<()>) -> AnyView {
        let (place, at_once) = (&canary.daemon_set.object, canary.at_once);
        let (name, cluster) = (place.qualified_name(), &place.cluster);
        let words = t!(
            "These pods of {name} in cluster {cluster} are deleted in this order, {at_once} at a time, and come back with the current revision. Each batch waits until the one before is available. The update stops at the first failure, and when you leave this page.",
            "将按以下顺序删除集群 {cluster} 中 {name} 的这些容器组，每批 {at_once} 个，随后以当前版本重建。上一批可用之后才会开始下一批。遇到首次失败或离开此页面时，更新即停止。"
        );
        let item =
            |pick: &CanaryNode| view! { <li>{pick.node.clone()}<code class="muted">{pick.pod.clone()}</code></li> };
        let picks: Vec<_> = canary.picks.iter().map(item).collect();
        let start = move |_| {
            spawn_local(self.drive(canary.clone()));
            close.run(());
        };
        view! {
            <Dialog title=t!("Update node by node", "逐节点更新") on_close=close>
                <div class="dialog-body"><p>{words}</p><ol class="targets" tabindex="0">{picks}</ol></div>
                <footer>
                    <button type="button" class="button" autofocus on:click=move |_| close.run(())>{t!("Cancel", "取消")}</button>
                    <button type="button" class="button primary" on:click=start>{t!("Confirm", "确定")}</button>
                </footer>
            </Dialog>
        }
        .into_any()
    }

    /// Ends with the panel, whose signals are then disposed.
    async fn drive(self, mut canary: Canary) {
        self.stopping.try_set(false);
        self.picks.try_set(Vec::new());
        self.run.try_set(Some(canary.clone()));
        while let Some(stopping) = self.stopping.try_get_untracked().filter(|_| canary.running()) {
            if stopping {
                canary.failure = Some(text!("You stopped it.", "您已将其停止。"));
            } else {
                match kubridge_api::rollouts::advance_canary(canary.clone()).await {
                    Ok(next) => canary = next,
                    Err(error) => canary.failure = Some(error.0.message),
                }
            }
            self.run.try_set(Some(canary.clone()));
            if canary.running() {
                TimeoutFuture::new(STEP_MILLISECONDS).await;
            }
        }
    }

    fn progress(self, run: &Canary) -> AnyView {
        let (done, total, untouched) = (run.done, run.picks.len(), run.picks.len() - run.begun);
        let counted = t!("Nodes updated: {done} of {total}.", "已更新 {done}/{total} 个节点。");
        let (tone, words) = match &run.failure {
            Some(failure) => {
                let failure = failure.localize();
                (
                    Tone::Error,
                    t!(
                        "Stopped. {failure} Nodes not begun: {untouched}.",
                        "已停止。{failure}还有 {untouched} 个节点未开始。"
                    ),
                )
            }
            None if run.running() => {
                let nodes =
                    run.picks[done..run.begun].iter().map(|pick| pick.node.as_str()).collect::<Vec<_>>().join(", ");
                (
                    Tone::Info,
                    if nodes.is_empty() {
                        t!("Starting…", "正在开始…")
                    } else {
                        t!("Waiting for {nodes}…", "正在等待 {nodes}…")
                    },
                )
            }
            None => (Tone::Success, t!("Their new pods are available.", "它们的新容器组均已可用。")),
        };
        let running = run.running();
        let press = move |_| if running { self.stopping.set(true) } else { self.run.set(None) };
        view! {
            <div role="status" aria-label=t!("Update progress", "更新进度")>
                <Notice tone=tone>
                    <div class="canary-run">
                        <p><strong>{counted}</strong>" "{words}</p>
                        <button type="button" class="button small" on:click=press>{if running { t!("Stop", "停止") } else { t!("Dismiss", "知道了") }}</button>
                    </div>
                </Notice>
            </div>
        }
        .into_any()
    }
}
