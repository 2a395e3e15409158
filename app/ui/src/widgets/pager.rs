//! Turning the pages of a long list.

use leptos::prelude::*;

use super::{Icon, icon};

/// "51–100 of 230", with buttons for the pages beside it. Pages count from 0.
#[component]
pub fn Pager(
    page: Signal<usize>,
    size: Signal<usize>,
    total: Signal<usize>,
    on_turn: Callback<usize>,
) -> impl IntoView {
    let range = move || {
        let (total, before) = (total.get(), page.get() * size.get());
        let (first, last) = ((before + 1).min(total), (before + size.get()).min(total));
        t!("{first}–{last} of {total}", "第 {first}–{last} 项，共 {total} 项")
    };
    let turn = move |shape, label: String, to: Signal<Option<usize>>| {
        let press = move |_| to.get_untracked().into_iter().for_each(|to| on_turn.run(to));
        view! {
            <button type="button" class="icon-button" aria-label=label aria-disabled=move || to.get().is_none().to_string() on:click=press>
                {icon(shape)}
            </button>
        }
    };
    let next = move || Some(page.get() + 1).filter(|next| next * size.get() < total.get());
    view! {
        <div class="pager">
            <span class="muted">{range}</span>
            {turn(Icon::CHEVRON_LEFT, t!("Previous page", "上一页"), Signal::derive(move || page.get().checked_sub(1)))}
            {turn(Icon::CHEVRON_RIGHT, t!("Next page", "下一页"), Signal::derive(next))}
        </div>
    }
}

/// A [`Pager`], while there is more than one page.
pub fn pager_if_long(page: Signal<usize>, size: usize, total: Signal<usize>, on_turn: Callback<usize>) -> AnyView {
    let is_long = Memo::new(move |_| total.get() > size);
    let pager = move || view! { <Pager page=page size=Signal::stored(size) total=total on_turn=on_turn /> };
    (move || is_long.get().then(pager)).into_any()
}
