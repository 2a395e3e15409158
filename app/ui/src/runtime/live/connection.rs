//! The tab's one stream: opened for the topics being followed, released while the tab is hidden, reopened when lost.

use std::sync::{LazyLock, OnceLock};

use futures::StreamExt;
use futures::future::{AbortHandle, Either, abortable, select};
use gloo_net::eventsource::State;
use gloo_net::eventsource::futures::EventSource;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use kubridge_model::base::error::ErrorKind;
use kubridge_model::base::route::Query;
use kubridge_model::topics::{Frame, HEARTBEAT_SECONDS, POLL_SECONDS, Topic};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::wasm_bindgen;

use super::lag::Lag;
use super::{followers, lag};
use crate::runtime::retry::{Backoff, Next, retry};
use crate::runtime::router;

/// A page mounts its components in several steps; one stream serves them all.
const GATHER_MS: u32 = 10;
const CHECK_MS: u32 = 250;
const SILENCE_MS: f64 = HEARTBEAT_SECONDS as f64 * 2500.0;
/// How long the console may take to answer.
const TIMEOUT_MS: u32 = 5000;
/// A stream that lasted longer is reopened after the shortest pause.
const STABLE_MS: f64 = 5000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ConnectionState {
    #[default]
    Connecting,
    Live,
    Polling,
    Offline,
    SignedOut,
}

impl ConnectionState {
    fn lost(self) -> bool {
        matches!(self, Self::Offline | Self::SignedOut)
    }
}

static STATE: LazyLock<ArcRwSignal<ConnectionState>> = LazyLock::new(ArcRwSignal::default);
static OUTDATED: LazyLock<ArcRwSignal<bool>> = LazyLock::new(ArcRwSignal::default);

pub fn connection_state() -> ConnectionState {
    STATE.get()
}

/// Since when, as an RFC 3339 time, some of the page has not been kept current.
pub fn stale_since() -> Option<String> {
    (connection_state().lost() || lag::behind()).then(lag::current_at)
}

/// Whether the server has been replaced by another build since this page loaded.
pub fn outdated() -> bool {
    OUTDATED.get()
}

/// Opens the stream anew without waiting, as after a new sign-in.
pub fn reconnect() {
    followers::UNANSWERED.notify();
}

pub fn start() {
    let hidden = RwSignal::new(document().hidden());
    window_event_listener_untyped("visibilitychange", move |_| hidden.set(document().hidden()));
    window_event_listener_untyped("offline", |_| {
        set_state(ConnectionState::Offline);
        // A late heartbeat of the old stream would say that the tab is live.
        reconnect();
    });
    window_event_listener_untyped("online", |_| reconnect());
    let wanted = Memo::new(move |_| (!hidden.get()).then(followers::topics));
    Effect::new(move |running: Option<Option<AbortHandle>>| {
        if let Some(running) = running.flatten() {
            running.abort();
        }
        followers::UNANSWERED.track();
        let (task, handle) = abortable(stay_connected(wanted.get()?));
        spawn_local(async move { task.await.unwrap_or_default() });
        Some(handle)
    });
}

async fn stay_connected(topics: Vec<Topic>) {
    let query = Query::default().with("topics", &serde_json::to_string(&topics).unwrap_or_default());
    let query = if multiplexed() { query.with("multiplexed", "1") } else { query };
    let attempt = async move || {
        let (began, mut last_message) = (Date::now(), None);
        let url = router::server_url("/api/stream", query.clone());
        if receive(&url, &topics, &mut last_message).await.is_some() {
            set_state(ConnectionState::Polling);
            return Next::After(POLL_SECONDS * 1000);
        }
        // A stream that breaks right after its first words is no reason to hurry.
        let lasted = last_message.is_some_and(|last_message| last_message - began > STABLE_MS);
        if !STATE.get_untracked().lost() {
            set_state(ConnectionState::Offline);
        }
        // An EventSource never says why it failed. This question may go down a connection that is dead too.
        let asked = Box::pin(kubridge_api::shell::describe_console());
        if let Either::Left((Err(error), _)) = select(asked, TimeoutFuture::new(TIMEOUT_MS)).await
            && error.0.kind == ErrorKind::SignedOut
        {
            set_state(ConnectionState::SignedOut);
        }
        if lasted { Next::After(Backoff::CONSOLE.min_ms) } else { Next::BackOff }
    };
    TimeoutFuture::new(GATHER_MS).await;
    retry(Backoff::CONSOLE, attempt).await;
}

/// Whether this page came over HTTP/2 or HTTP/3, where a stream does not take up one of a few connections.
fn multiplexed() -> bool {
    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = performance, js_name = getEntriesByType)]
        fn timings(kind: &str) -> js_sys::Array;
    }
    let protocol = js_sys::Reflect::get(&timings("navigation").get(0), &"nextHopProtocol".into());
    matches!(protocol.ok().and_then(|name| name.as_string()).as_deref(), Some("h2" | "h3"))
}

/// Delivers one stream's answers until it ends: `Some` if the server ended it by asking the tab to poll.
async fn receive(url: &str, topics: &[Topic], last_message: &mut Option<f64>) -> Option<()> {
    static FIRST_BUILD: OnceLock<String> = OnceLock::new();
    let mut source = EventSource::new(url).ok()?;
    let mut messages = source.subscribe("message").ok()?;
    let mut lag = Lag::new(topics.iter().map(followers::is_shown).collect());
    let (mut deadline, mut heartbeats) = (Date::now() + f64::from(TIMEOUT_MS), 0);
    loop {
        let Either::Left((message, _)) = select(messages.next(), TimeoutFuture::new(CHECK_MS)).await else {
            // gloo keeps quiet while the browser retries by itself, so the state is looked at.
            let broken = last_message.is_some() && source.state() != State::Open;
            if broken || Date::now() > deadline {
                return None;
            }
            last_message.inspect(|last_message| lag.publish(*last_message, false));
            continue;
        };
        let frame = serde_json::from_str(&message?.ok()?.1.data().as_string()?).ok()?;
        let now = *last_message.insert(Date::now());
        deadline = now + SILENCE_MS;
        match frame {
            Frame::Answer(index, value) => {
                let delivered = followers::deliver(topics.get(index)?, value.map(|json| json.get().into()));
                lag.unconfirmed[index] = !delivered;
                lag.publish(now, !delivered);
            }
            Frame::Poll => {
                lag.publish(now, true);
                return Some(());
            }
            Frame::Heartbeat(build) => {
                // Only a second heartbeat shows that a polling tab has been given a lasting stream.
                heartbeats += 1;
                if heartbeats > 1 || STATE.get_untracked() != ConnectionState::Polling {
                    set_state(ConnectionState::Live);
                }
                if *FIRST_BUILD.get_or_init(|| build.clone()) != build {
                    OUTDATED.set(true);
                }
            }
        }
    }
}

fn set_state(connection_state: ConnectionState) {
    if STATE.get_untracked() != connection_state {
        STATE.set(connection_state);
    }
}
