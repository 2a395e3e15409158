//! Rows that are no resource's, such as changes or releases.

use leptos::prelude::*;

use super::error_screen;
use crate::runtime::live::Feed;
use crate::widgets::Loading;

/// A card with the rows of a live answer, or with the reason why there are none.
pub fn rows_card<T: PartialEq + Send + Sync + 'static>(
    feed: Memo<Feed<T>>,
    is_syncing_and_empty: fn(&T) -> (bool, bool),
    empty: impl Fn() -> AnyView + Send + 'static,
    rows: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    let state = Memo::new(move |_| match feed.get() {
        Feed::Failed(error) => Err(error),
        Feed::Loading => Ok(None),
        Feed::Ready(all) => {
            Ok(Some(is_syncing_and_empty(&all)).filter(|both| *both != (true, true)).map(|(_, is_empty)| is_empty))
        }
    });
    let content = move || match state.get() {
        Err(error) => error_screen(error),
        Ok(None) => view! { <Loading /> }.into_any(),
        Ok(Some(true)) => empty(),
        Ok(Some(false)) => rows(),
    };
    view! { <div class="card">{content}</div> }.into_any()
}
