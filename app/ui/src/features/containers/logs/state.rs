//! What the log window knows of its stream.

use futures::channel::oneshot;
use kubridge_model::base::error::Error;
use kubridge_model::features::containers::logs::messages::ServerMessage;
use kubridge_model::features::containers::logs::{FollowStatus, MAX_PODS};
use kubridge_model::kube::health::Health;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped_with_cancellation;
use serde::Deserialize;

use crate::features::containers::glue_view::GlueView;
use crate::runtime::language::Localize;
use crate::runtime::retry::{Backoff, Next, retry};
use crate::widgets::{ErrorNotice, Notice, Tone};

/// How many containers' reasons for silence are spelt out.
const SHOWN_REASONS: usize = 3;
const BACKOFF: Backoff = Backoff { min_ms: 500, max_ms: 10_000 };

/// What the script reports.
#[derive(Deserialize)]
enum LogEvent {
    Message(ServerMessage),
    /// Lines held, lines dropped, lines that match, the place of the current match, and whether the end is in sight.
    Counts((usize, usize, usize, usize, bool)),
    Lost,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub following: RwSignal<FollowStatus>,
    /// `None` until the first answer.
    connected: RwSignal<Option<bool>>,
    pub counts: RwSignal<(usize, usize, usize, usize, bool)>,
    pub failure: RwSignal<Option<Error>>,
    pub paused: RwSignal<bool>,
    /// Tells the retry loop that the socket was lost, and when to open the next.
    on_lost: StoredValue<Option<oneshot::Sender<Next>>>,
}

impl State {
    pub fn handle_event(self, event: &str) {
        match serde_json::from_str(event) {
            Ok(LogEvent::Message(ServerMessage::Following(following))) => {
                self.following.set(following);
                self.connected.set(Some(true));
            }
            Ok(LogEvent::Counts(counts)) => self.counts.set(counts),
            Ok(LogEvent::Message(ServerMessage::Failed(error))) => self.failure.set(Some(error)),
            Ok(LogEvent::Message(ServerMessage::Batch(_))) => {}
            Ok(LogEvent::Lost) => self.lost(),
            Err(cause) => self.failure.set(Some(Error::internal(cause))),
        }
    }

    /// Opens a socket at each mount, and another whenever it is lost. One that failed is closed and never lost.
    pub fn keep_connected(self, glue_view: GlueView) {
        Effect::new(move || {
            if glue_view.is_mounted() {
                spawn_local_scoped_with_cancellation(retry(BACKOFF, async move || {
                    let (on_lost, lost) = oneshot::channel();
                    self.on_lost.set_value(Some(on_lost));
                    untrack(|| glue_view.send("connect"));
                    lost.await.unwrap_or(Next::Stop)
                }));
            }
        });
    }

    fn lost(self) {
        let answered = self.connected.get_untracked() == Some(true);
        self.connected.set(Some(false));
        if let Some(on_lost) = self.on_lost.write_value().take() {
            let _ = on_lost.send(if answered { Next::After(BACKOFF.min_ms) } else { Next::BackOff });
        }
    }

    pub fn restart(self) {
        self.connected.set(None);
        self.failure.set(None);
        self.paused.set(false);
    }

    pub fn notices(self) -> AnyView {
        let FollowStatus { sources, wanted_pods, error, pods, .. } = self.following.get();
        if let Some(error) = self.failure.get().or(error) {
            return view! { <ErrorNotice error=error /> }.into_any();
        }
        let mut notices = Vec::new();
        if wanted_pods > MAX_PODS {
            notices.push((
                Tone::Warning,
                t!(
                    "Only {MAX_PODS} of the {wanted_pods} pods are followed. Choose which with the pods button.",
                    "共 {wanted_pods} 个容器组，只追踪其中 {MAX_PODS} 个。可通过容器组按钮选择。"
                ),
            ));
        }
        if sources.is_empty() {
            notices.push((
                Tone::Info,
                match pods.len() {
                    0 => t!(
                        "There are no pods at the moment. New ones will show here.",
                        "当前没有容器组。新的容器组出现后会显示在这里。"
                    ),
                    _ => t!("No pod has the chosen name and container.", "没有符合所选名称和容器的容器组。"),
                },
            ));
        }
        let reasons = sources
            .iter()
            .filter_map(|one| Some(format!("{} / {}: {}", one.pod, one.container, one.idle.as_ref()?.localize())));
        let mut reasons: Vec<_> = reasons.collect();
        if let more @ 1.. = reasons.len().saturating_sub(SHOWN_REASONS) {
            reasons.truncate(SHOWN_REASONS);
            reasons.push(t!("… and {more} more", "……另有 {more} 个"));
        }
        notices.extend((!reasons.is_empty()).then(|| (Tone::Info, reasons.join("\n"))));
        notices.retain(|_| self.connected.get().is_some());
        notices.into_iter().map(|(tone, words)| view! { <Notice tone=tone>{words}</Notice> }).collect_view().into_any()
    }

    pub fn connection(self) -> (Health, String) {
        let following = self.following.read();
        match self.connected.get() {
            _ if self.failure.read().is_some() => (Health::Failing, t!("Stopped", "已停止")),
            None => (Health::Converging, t!("Connecting…", "正在连接…")),
            Some(live) if !live || following.error.is_some() => (Health::Warning, t!("Reconnecting…", "正在重新连接…")),
            _ if self.paused.get() => (Health::Neutral, t!("Paused", "已暂停")),
            _ if following.sources.iter().all(|source| source.idle.is_some()) => {
                (Health::Neutral, t!("Waiting", "等待中"))
            }
            _ => (Health::Healthy, t!("Following", "追踪中")),
        }
    }
}
