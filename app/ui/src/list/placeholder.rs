//! The states of a list that is only a part of a page.

use kubridge_model::list::{Freshness, Page};
use leptos::prelude::*;

use crate::runtime::live::Feed;
use crate::widgets::{Loading, StaleNotice};

#[derive(Clone, PartialEq)]
enum State {
    Loading,
    Troubled(Freshness),
    Empty,
    Rows,
}

/// Says that the list is loading, stale, refused or `empty`; nothing while it has live rows.
pub fn state(feed: Memo<Feed<Page>>, empty: String) -> AnyView {
    let state = Memo::new(move |_| match feed.get() {
        Feed::Loading => State::Loading,
        Feed::Failed(error) => State::Troubled(Freshness::Failed(error)),
        Feed::Ready(page) => match page.sources.iter().find(|source| source.freshness != Freshness::Live) {
            None if page.rows.is_empty() => State::Empty,
            None => State::Rows,
            Some(_) if page.syncing() => State::Loading,
            Some(source) => State::Troubled(source.freshness.clone()),
        },
    });
    let view = move || match state.get() {
        State::Loading => view! { <Loading /> }.into_any(),
        State::Troubled(freshness) => {
            view! { <div class="card-body"><StaleNotice freshness=freshness /></div> }.into_any()
        }
        State::Empty => view! { <p class="card-body muted">{empty.clone()}</p> }.into_any(),
        State::Rows => ().into_any(),
    };
    view.into_any()
}
