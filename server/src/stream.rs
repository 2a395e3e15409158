//! The live stream of a tab: Server-Sent Events for the topics in its URL, starting from a snapshot.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{RawQuery, State};
use axum::http::header::RETRY_AFTER;
use axum::http::{StatusCode, Version};
use axum::response::sse::Event;
use axum::response::{IntoResponse, Response, Sse};
use futures::stream::{self, BoxStream};
use futures::{Stream, StreamExt};
use kubridge_api::Caller;
use kubridge_backend::topics;
use kubridge_model::base::error::Error;
use kubridge_model::base::route::Query;
use kubridge_model::text;
use kubridge_model::topics::{Frame, HEARTBEAT_SECONDS, MAX_TOPICS, POLL_SECONDS, Topic};
use serde_json::Value;

use crate::assets::BUILD;
use crate::identity::Session;
use crate::limits::quotas::{Permit, Quota};
use crate::limits::stall;
use crate::refusal::Refusal;
use crate::state::AppState;

/// How long a snapshot waits for a slow topic.
const SNAPSHOT_TIMEOUT: Duration = Duration::from_secs(3);

pub async fn stream(
    State(state): State<Arc<AppState>>,
    Extension(session): Extension<Session>,
    Extension(caller): Extension<Caller>,
    RawQuery(query): RawQuery,
    version: Version,
) -> Result<Response, Refusal> {
    let query = Query::parse(&query.unwrap_or_default());
    // Behind a proxy, only the page knows which protocol the browser speaks.
    let multiplexed = version >= Version::HTTP_2 || query.get("multiplexed").is_some();
    let topics = topics(&query)?;
    let count = topics.len();
    let answers = stream::select_all(topics.into_iter().enumerate().map(|(index, topic)| {
        let answers = match serde_json::from_value::<Topic>(topic) {
            Ok(topic) => topics::follow(&caller.console, &caller.principal, topic),
            Err(cause) => stream::iter([Err(unknown_topic().with_detail(cause))]).boxed(),
        };
        answers.map(move |answer| Frame::Answer(index, answer))
    }));
    let of_user = state.quotas.acquire(Quota::Stream, &caller.principal).ok();
    let permits = of_user.and_then(|user| Some((user, state.browser_streams.acquire(&session.browser, multiplexed)?)));
    let frames: BoxStream<Frame> = match permits {
        Some(permits) => stream::select(answers, heartbeats(permits)).boxed(),
        None => match state.quotas.acquire(Quota::Snapshot, &caller.principal) {
            Ok(permit) => snapshot(answers, count, permit).boxed(),
            Err(error) => {
                let later = [(RETRY_AFTER, POLL_SECONDS.to_string())];
                return Ok((StatusCode::TOO_MANY_REQUESTS, later, Refusal(error)).into_response());
            }
        },
    };
    let events = stream::iter([heartbeat()]).chain(frames).map(|frame| {
        let event = Event::default();
        if matches!(frame, Frame::Poll) { event.retry(Duration::from_secs(POLL_SECONDS.into())) } else { event }
            .json_data(frame)
    });
    let events = events.take_until(state.stopping.clone().cancelled_owned()).take_until(session.ended());
    let events = stall::while_read(events);
    // nginx would otherwise hold events back.
    Ok(([("x-accel-buffering", "no"), ("cache-control", "no-store, no-transform")], Sse::new(events)).into_response())
}

fn topics(query: &Query) -> Result<Vec<Value>, Error> {
    let refusal = || {
        Error::invalid(text!(
            "A stream takes a JSON list of at most {MAX_TOPICS} topics.",
            "实时流的参数必须是最多包含 {MAX_TOPICS} 个主题的 JSON 列表。"
        ))
    };
    let topics = serde_json::from_str::<Vec<Value>>(query.get("topics").unwrap_or("[]"));
    Some(topics.map_err(|cause| refusal().with_detail(cause))?)
        .filter(|all| all.len() <= MAX_TOPICS)
        .ok_or_else(refusal)
}

/// The stream goes on, because its heartbeat is what tells a tab of an upgrade.
fn unknown_topic() -> Error {
    Error::invalid(text!(
        "Kubridge does not know what this page asks for, perhaps since an upgrade. Reload the page.",
        "Kubridge 无法识别此页面的请求，可能是因为它已升级。请刷新页面。"
    ))
}

fn heartbeat() -> Frame {
    Frame::Heartbeat(BUILD.to_owned())
}

/// The permits are held for as long as the stream is.
fn heartbeats(permits: impl Send) -> impl Stream<Item = Frame> {
    stream::unfold(permits, |permits| async {
        tokio::time::sleep(Duration::from_secs(HEARTBEAT_SECONDS.into())).await;
        Some((heartbeat(), permits))
    })
}

fn snapshot(
    answers: impl Stream<Item = Frame> + Send + 'static,
    topics: usize,
    permit: Permit,
) -> impl Stream<Item = Frame> {
    let answers = answers.take_until(tokio::time::sleep(SNAPSHOT_TIMEOUT)).boxed();
    let until_all_answered = stream::unfold((answers, HashSet::new()), move |(mut answers, mut answered)| async move {
        let frame = if answered.len() < topics { answers.next().await? } else { return None };
        if let Frame::Answer(index, _) = frame {
            answered.insert(index);
        }
        Some((frame, (answers, answered)))
    });
    until_all_answered.chain(stream::once(async move {
        drop(permit);
        Frame::Poll
    }))
}
