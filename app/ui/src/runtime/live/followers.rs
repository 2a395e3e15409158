//! Which component follows which topic, and the latest answer that each holds.

use std::sync::{Arc, LazyLock};

use kubridge_model::base::error::{Error, ErrorKind};
use kubridge_model::base::live::LiveQuery;
use kubridge_model::base::resource::ObjectRef;
use kubridge_model::list::{ListQuery, Page};
use kubridge_model::topics::{MAX_TOPICS, ObjectQuery, ObjectState, Topic};
use leptos::prelude::*;
use serde::de::DeserializeOwned;

#[derive(Debug, PartialEq)]
pub enum Feed<T> {
    Loading,
    Ready(Arc<T>),
    Failed(Error),
}

impl<T> Feed<T> {
    pub fn ready(&self) -> Option<Arc<T>> {
        if let Self::Ready(value) = self { Some(value.clone()) } else { None }
    }

    pub fn error(&self) -> Option<Error> {
        if let Self::Failed(error) = self { Some(error.clone()) } else { None }
    }
}

impl<T> Clone for Feed<T> {
    fn clone(&self) -> Self {
        match self {
            Self::Loading => Self::Loading,
            Self::Ready(value) => Self::Ready(value.clone()),
            Self::Failed(error) => Self::Failed(error.clone()),
        }
    }
}

/// A topic's value as JSON.
type Answer = Option<Result<Arc<str>, Error>>;

#[derive(Clone)]
struct Follower {
    topic: Memo<Option<Topic>>,
    answer: RwSignal<Answer>,
}

static FOLLOWERS: LazyLock<ArcRwSignal<Vec<Follower>>> = LazyLock::new(ArcRwSignal::default);
/// Restarts the stream for a follower that has no value to take over. The topics alone do not tell: the page before
/// may have followed the very same ones, and the server does not repeat itself.
pub static UNANSWERED: LazyLock<ArcTrigger> = LazyLock::new(ArcTrigger::new);

/// Follows a topic for as long as the calling component lives; `None` follows nothing.
/// When the topic changes, the old value stays until the new one arrives, so that a list does not flash.
pub fn follow<Q: LiveQuery + Into<Topic>>(
    query: impl Fn() -> Option<Q> + Send + Sync + 'static,
) -> Memo<Feed<Q::Answer>> {
    decoded(register(Box::new(move || query().map(Q::into))))
}

/// Apart from [`follow`], so that it is compiled once for each type of answer and not for each caller.
fn decoded<T: DeserializeOwned + Send + Sync + 'static>(answer: RwSignal<Answer>) -> Memo<Feed<T>> {
    let decode = move |_: Option<&Feed<T>>| match answer.get() {
        None => Feed::Loading,
        Some(Err(error)) => Feed::Failed(error),
        Some(Ok(json)) => match serde_json::from_str(&json) {
            Ok(value) => Feed::Ready(Arc::new(value)),
            Err(error) => Feed::Failed(Error::internal(error)),
        },
    };
    Memo::new_with_compare(decode, |_, _| true)
}

pub fn follow_list(query: Signal<Option<ListQuery>>) -> Memo<Feed<Page>> {
    follow(move || query.get())
}

pub fn follow_object(object: ObjectRef) -> Memo<Feed<ObjectState>> {
    follow(move || Some(ObjectQuery(object.clone())))
}

/// How many more topics the stream can carry. One too many would end it for the whole page.
pub fn free_slots() -> usize {
    MAX_TOPICS.saturating_sub(untrack(topics).len())
}

fn register(topic: Box<dyn Fn() -> Option<Topic> + Send + Sync>) -> RwSignal<Answer> {
    let topic = Memo::new(move |_| topic());
    // A topic that is already followed does not restart the stream, so its latest value is taken over.
    let wanted = topic.get_untracked();
    let twin =
        FOLLOWERS.get_untracked().into_iter().find(|other| other.topic.try_get_untracked().as_ref() == Some(&wanted));
    if twin.is_none() && wanted.is_some() {
        UNANSWERED.notify();
    }
    let answer = RwSignal::new(twin.filter(|_| wanted.is_some()).and_then(|twin| twin.answer.try_get_untracked()?));
    FOLLOWERS.update(|all| all.push(Follower { topic, answer }));
    on_cleanup(move || FOLLOWERS.update(|all| all.retain(|follower| follower.answer != answer)));
    answer
}

/// Each topic that is followed, once.
pub fn topics() -> Vec<Topic> {
    let mut topics = Vec::new();
    for topic in FOLLOWERS.get().iter().filter_map(|follower| follower.topic.try_get()?) {
        if !topics.contains(&topic) {
            topics.push(topic);
        }
    }
    topics
}

fn answers(topic: &Topic) -> impl Iterator<Item = RwSignal<Answer>> {
    let follows =
        |follower: &Follower| follower.topic.try_with_untracked(|own| own.as_ref() == Some(topic)) == Some(true);
    FOLLOWERS.get_untracked().into_iter().filter(follows).map(|follower| follower.answer)
}

pub fn is_shown(topic: &Topic) -> bool {
    answers(topic).any(|answer| answer.with_untracked(|answer| matches!(answer, Some(Ok(_)))))
}

/// An outage is not delivered over a value: the page keeps that, as stale.
pub fn deliver(topic: &Topic, value: Result<Arc<str>, Error>) -> bool {
    let outage = matches!(value, Err(Error { kind: ErrorKind::Unreachable | ErrorKind::Credentials, .. }));
    if outage && is_shown(topic) {
        return false;
    }
    let value = Some(value);
    answers(topic)
        .filter(|answer| answer.with_untracked(|old| *old != value))
        .for_each(|answer| answer.set(value.clone()));
    true
}
